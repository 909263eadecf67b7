package berth.load;

import berth.diagnostic.Source;
import berth.load.ReleaseSpec.ReadValues;
import berth.load.charts.ChartSource;
import berth.load.charts.ChartSource.Published;
import berth.load.charts.GitRevision;
import berth.load.charts.GitTree;
import berth.load.charts.RegionCharts;
import berth.model.policy.App;
import berth.render.Manifest;
import berth.render.ObjectData;
import berth.render.helm.Assignment;
import berth.render.helm.Chart;
import berth.render.helm.Installation;
import berth.render.helm.ValueLayers;
import berth.render.helm.ValueLayers.ValueFile;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/** Reads a Flux HelmRelease. */
final class FluxRelease {

  private static final int LONGEST_NAME = 53;
  private static final Pointer VALUES = Pointer.of("spec", "values");

  private final Manifest manifest;
  private final App app;
  private final Node spec;
  private final String namespace;
  private final RegionObjects region;
  private final RegionCharts charts;

  /** The spec of the HelmChart that Flux makes or refers to; missing with an OCIRepository. */
  private final Node chart;

  FluxRelease(Manifest manifest, App app, RegionObjects region, RegionCharts charts) {
    this.manifest = manifest;
    this.app = app;
    this.spec = manifest.node().get("spec");
    this.namespace = manifest.node().get("metadata", "namespace").textOr(app.namespace());
    this.region = region;
    this.charts = charts;
    Node reference = spec.get("chartRef");
    this.chart =
        reference.get("kind").text().equals("HelmChart")
            ? specOf(reference, namespace)
            : spec.get("chart", "spec");
  }

  ReleaseSpec read() {
    String target = spec.get("targetNamespace").text();
    ChartSource source = source();
    List<Pointer> unset =
        List.of(Pointer.of("spec", "valuesFrom"), Pointer.parse("spec.chart.spec.valuesFiles"));
    return new ReleaseSpec(
        manifest,
        "",
        source,
        source instanceof Published published ? published.version() : chart.get("version").text(),
        new Installation(
            shortened(
                spec.get("releaseName")
                    .textOr((target.isEmpty() ? "" : target + "-") + manifest.name())),
            target.isEmpty() ? namespace : target,
            "",
            List.of(),
            spec.get("test", "enable").isTrue(),
            true,
            postRenderers()),
        new ValuesField(Optional.of(VALUES), Optional.empty(), ValuesField.absent(manifest, unset)),
        !chart.get("valuesFiles").items().isEmpty(),
        fetched -> values(source, fetched));
  }

  private static String shortened(String name) {
    return name.length() <= LONGEST_NAME
        ? name
        : name.substring(0, 40) + "-" + DigestUtils.sha256Hex(name).substring(0, 12);
  }

  private Node specOf(Node reference, String near) {
    return region
        .find(
            FluxSources.GROUP,
            reference.get("kind").text(),
            reference.get("name").text(),
            reference.get("namespace").textOr(near),
            app)
        .map(source -> source.get("spec"))
        .orElse(new Node.Missing(reference.position()));
  }

  private ChartSource source() {
    Node reference = chart.isPresent() ? chart.get("sourceRef") : spec.get("chartRef");
    String kind = reference.get("kind").text();
    Node source = specOf(reference, spec.get("chartRef", "namespace").textOr(namespace));
    String url = source.get("url").text();
    String name = chart.get("chart").text();
    Node ref = source.get("ref");
    if (kind.equals("GitRepository")) {
      Optional<GitRevision> revision =
          FluxSources.revisionOf(
              reference.get("name").text(), reference.get("namespace").textOr(namespace), source);
      if (revision.isPresent()) {
        return new ChartSource.InGit(revision.get(), name);
      }
    } else if (kind.equals("HelmRepository") && !url.isEmpty()) {
      return new Published(url, name, chart.get("version").text(), source.get("insecure").isTrue());
    } else if (kind.equals("OCIRepository") && !url.isEmpty()) {
      String version =
          ref.get("digest").textOr(ref.get("semver").textOr(ref.get("tag").textOr("latest")));
      return Published.at(url, version.replace('_', '+'), source.get("insecure").isTrue());
    }
    String title = "its " + kind + " `" + reference.get("name").text() + "`";
    String called = ChartSource.lastSegment(name.isEmpty() ? reference.get("name").text() : name);
    boolean published =
        chart.isPresent()
            && !List.of("GitRepository", "Bucket").contains(kind)
            && !reference.get("name").text().contains("bitnami");
    return new ChartSource.Unknown(
        called,
        published ? called : "",
        kind.equals("HelmRepository") ? chart.get("version").text() : "",
        title
            + (source.isNull()
                ? " is in none of the region's bases"
                : " is no source that berth reads"));
  }

  private Installation.PostRenderers postRenderers() {
    List<Map<String, Object>> kustomizations = new ArrayList<>();
    for (Node renderer : spec.get("postRenderers").items()) {
      Node kustomize = renderer.get("kustomize");
      // Only the fields that Flux passes on: others would let Kustomize read files and URLs.
      List<Object> patches = new ArrayList<>();
      kustomize
          .get("patches")
          .items()
          .forEach(one -> patches.add(patch(one.get("patch").text(), one)));
      kustomize
          .get("patchesStrategicMerge")
          .items()
          .forEach(one -> patches.add(patch(yaml(one), kustomize)));
      kustomize
          .get("patchesJson6902")
          .items()
          .forEach(one -> patches.add(patch(yaml(one.get("patch")), one)));
      kustomizations.add(
          Nodes.map(
              "patches",
              patches,
              "images",
              Objects.requireNonNullElse(kustomize.get("images").value(), List.of())));
    }
    return new Installation.PostRenderers(kustomizations, spec.get("postRenderStrategy").text());
  }

  private static String yaml(Node node) {
    return YamlWriter.write(Objects.requireNonNullElse(node.value(), ""));
  }

  private static Map<String, Object> patch(String text, Node entry) {
    Map<String, Object> patch = Nodes.map("patch", text);
    if (entry.get("target").isPresent()) {
      patch.put("target", entry.get("target").textsByKey());
    }
    return patch;
  }

  private ReadValues values(ChartSource source, Optional<Chart> fetched) {
    List<UnreadValues> unread = new ArrayList<>();
    List<ValueFile> files = new ArrayList<>();
    List<Assignment> intoLists = new ArrayList<>();
    for (Node reference : spec.get("valuesFrom").items()) {
      String title =
          "`valuesFrom` " + reference.get("kind").text() + " " + reference.get("name").text();
      Optional<String> text = textOf(reference);
      String target = reference.get("targetPath").text();
      if (target.isEmpty()) {
        text.ifPresentOrElse(
            found ->
                files.add(
                    ValueFile.read(title, Source.derivedFrom(reference.position().file(), found))),
            () -> unread.add(new UnreadValues(title, Pointer.ROOT, reference.position())));
        continue;
      }
      // Some text stands in for what cannot be read, since a chart may require the value.
      Assignment assignment = assignment(target, text.orElse("unread"), reference);
      if (text.isEmpty()) {
        unread.add(new UnreadValues(title, assignment.path(), reference.position()));
      }
      if (text.isEmpty() && ValueRole.bearsOnPods(assignment.path())) {
        continue;
      }
      if (assignment.reachesIntoList()) {
        intoLists.add(assignment);
      } else {
        Node one = assignment.applyTo(new Node.Missing(reference.position()));
        files.add(new ValueFile(title, yaml(one), one));
      }
    }
    Optional<Chart> used = withValuesFiles(source, fetched, unread);
    return new ReadValues(new ValueLayers(files, spec.get("values"), intoLists), unread, used);
  }

  private static Assignment assignment(String target, String text, Node reference) {
    if (reference.get("literal").isTrue()) {
      return new Assignment(target, Assignment.escaped(text), true, reference.position());
    }
    boolean quoted = text.matches("(?s)'.*'|\".*\"");
    return new Assignment(
        target, quoted ? StringUtils.strip(text, "'\"") : text, quoted, reference.position());
  }

  private Optional<String> textOf(Node reference) {
    String key = reference.get("valuesKey").textOr("values.yaml");
    Optional<Node> object =
        region
            .find("", reference.get("kind").text(), reference.get("name").text(), namespace, app)
            .filter(found -> found.get("sops").isNull());
    return object.flatMap(
        found ->
            ObjectData.text(found, key)
                .or(() -> reference.get("optional").isTrue() ? Optional.of("") : Optional.empty()));
  }

  /** {@code valuesFiles} replace the chart's values.yaml. */
  private Optional<Chart> withValuesFiles(
      ChartSource source, Optional<Chart> fetched, List<UnreadValues> unread) {
    List<Node> names = chart.get("valuesFiles").items();
    List<String> texts = new ArrayList<>();
    for (Node name : names) {
      Optional<GitTree> tree =
          source instanceof ChartSource.InGit git && fetched.isPresent()
              ? charts.tree(git.revision(), name.position())
              : Optional.empty();
      Optional<String> text =
          tree.isPresent()
              ? tree.get().source(name.text(), name.position()).map(Source::text)
              : fetched.flatMap(one -> one.text(name.text().replaceFirst("^\\./", "")));
      if (text.isPresent()) {
        texts.add(text.get());
      } else if (fetched.isEmpty() || !chart.get("ignoreMissingValuesFiles").isTrue()) {
        unread.add(
            new UnreadValues("the value file " + name.text(), Pointer.ROOT, name.position()));
      }
    }
    // Helm merges the documents of a values.yaml.
    return texts.isEmpty()
        ? fetched
        : fetched.map(one -> one.withFile(Chart.VALUES, String.join("\n---\n", texts)));
  }
}
