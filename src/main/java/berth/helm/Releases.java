package berth.helm;

import berth.base.Base;
import berth.base.Manifest;
import berth.diagnostic.Source;
import berth.helm.Release.OtherValues;
import berth.policy.App;
import berth.policy.ReleaseHints;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the Helm releases of a base. */
public final class Releases {
  /** The kinds whose values berth patches. */
  public static final Set<String> KINDS = Set.of("HelmRelease", "Application");

  private Releases() {}

  public static boolean installs(Manifest manifest) {
    return isFlux(manifest) || manifest.is("argoproj.io", "Application");
  }

  private static boolean isFlux(Manifest manifest) {
    return manifest.is("helm.toolkit.fluxcd.io", "HelmRelease");
  }

  public static List<Release> in(Base base, App app) {
    List<Release> releases = new ArrayList<>();
    for (Manifest manifest : base.manifests()) {
      if (installs(manifest)) {
        releases.addAll(
            isFlux(manifest) ? List.of(flux(manifest, base, app)) : argo(manifest, app));
      }
    }
    return releases;
  }

  private static ReleaseHints hintsFor(Manifest manifest, String part, App app) {
    return app.releases()
        .getOrDefault(Release.key(manifest, part), ReleaseHints.none(manifest.node().position()));
  }

  private static Release flux(Manifest manifest, Base base, App app) {
    Node spec = manifest.node().get("spec");
    List<OtherValues> others = new ArrayList<>();
    for (Node source : spec.get("valuesFrom").items()) {
      String what = "`valuesFrom` " + source.get("kind").text() + " " + source.get("name").text();
      others.add(new OtherValues(what, setPath(source.get("targetPath")), source.position()));
    }
    addFiles(spec.get("chart", "spec", "valuesFiles"), others);
    Nodes.walk(
        spec.get("postRenderers"),
        (path, node) -> {
          if (node.text().matches("(?s).*(tolerations|nodeSelector|nodeAffinity).*")) {
            others.add(new OtherValues("a post-renderer", Pointer.ROOT, node.position()));
          }
        });
    String chart = spec.get("chart", "spec", "chart").text();
    for (Manifest source : base.manifests()) {
      if (source.kind().equals(spec.get("chartRef", "kind").text())
          && source.name().equals(spec.get("chartRef", "name").text())) {
        chart = source.node().get("spec", "url").textOr(source.node().get("spec", "chart").text());
      }
    }
    String target = spec.get("targetNamespace").text();
    ReleaseHints hints = hintsFor(manifest, "", app);
    return new Release(
        manifest,
        chartName(
            chart,
            !spec.get("chart", "spec", "sourceRef", "kind").text().equals("GitRepository"),
            hints),
        spec.get("releaseName").textOr((target.isEmpty() ? "" : target + "-") + manifest.name()),
        target.isEmpty()
            ? manifest.node().get("metadata", "namespace").textOr(app.namespace())
            : target,
        "",
        Pointer.of("spec", "values"),
        Optional.empty(),
        others,
        List.of(Pointer.of("spec", "valuesFrom")),
        hints);
  }

  private static List<Release> argo(Manifest manifest, App app) {
    List<Node> sources = manifest.node().get("spec", "sources").items();
    List<Pointer> charts = new ArrayList<>();
    List<Pointer> folders = new ArrayList<>();
    for (int i = 0; i < Math.max(1, sources.size()); i++) {
      Pointer at =
          sources.isEmpty()
              ? Pointer.of("spec", "source")
              : Pointer.of("spec", "sources", Integer.toString(i));
      Node source = manifest.node().at(at);
      if (source.get("chart").isPresent() || source.get("helm").isPresent()) {
        charts.add(at);
      } else if (source.get("path").isPresent()) {
        folders.add(at);
      }
    }
    // A folder in Git may be a chart, and runs pods either way.
    List<Pointer> chosen = charts.isEmpty() ? folders : charts;
    return chosen.stream().map(at -> argoSource(manifest, at, chosen.size() > 1, app)).toList();
  }

  private static Release argoSource(Manifest manifest, Pointer at, boolean oneOfSeveral, App app) {
    Node source = manifest.node().at(at);
    Node helm = source.get("helm");
    List<OtherValues> others = new ArrayList<>();
    addFiles(helm.get("valueFiles"), others);
    for (String field : List.of("parameters", "fileParameters")) {
      for (Node parameter : helm.get(field).items()) {
        Node name = parameter.get("name");
        others.add(new OtherValues("the parameter " + name.text(), setPath(name), name.position()));
      }
    }
    // Argo CD ignores the string when there is an object.
    boolean inString = helm.get("valuesObject").isNull() && !helm.get("values").text().isBlank();
    String used = inString ? "values" : "valuesObject";
    List<Pointer> guards =
        new ArrayList<>(List.of(at.then("chart"), at.then("helm", "valueFiles")));
    if (helm.get("valuesObject").isNull()) {
      guards.add(at.then("helm", inString ? "valuesObject" : "values"));
    }
    String url = source.get("repoURL").text();
    boolean published = source.get("chart").isPresent() || url.startsWith("oci://");
    String part = oneOfSeveral ? "source-" + at.segments().get(2) : "";
    ReleaseHints hints = hintsFor(manifest, part, app);
    return new Release(
        manifest,
        chartName(source.get("chart").textOr(url), published, hints),
        helm.get("releaseName").textOr(manifest.name()),
        manifest.node().get("spec", "destination", "namespace").textOr(app.namespace()),
        part,
        at.then("helm", used),
        inString ? Optional.of(parse(helm.get("values"))) : Optional.empty(),
        others,
        guards,
        hints);
  }

  private static Node parse(Node string) {
    return YamlReader.document(Source.derivedFrom(string.position().file(), string.text()));
  }

  private static void addFiles(Node files, List<OtherValues> others) {
    for (Node file : files.items()) {
      others.add(new OtherValues("the value file " + file.text(), Pointer.ROOT, file.position()));
    }
  }

  /** The value that {@code helm --set} with this name sets, up to its first list. */
  private static Pointer setPath(Node name) {
    String path = name.text().replaceFirst("\\[.*", "");
    return path.isEmpty() ? Pointer.ROOT : Pointer.of(path.split("\\.", -1));
  }

  /** A chart in Git that is named after a known one is usually a wrapper, with other values. */
  private static String chartName(String reference, boolean published, ReleaseHints hints) {
    boolean known = published && hints.chart().isEmpty();
    return known ? reference.substring(reference.lastIndexOf('/') + 1) : hints.chart();
  }
}
