package berth.compile.helm;

import berth.compile.helm.Release.OtherValues;
import berth.diagnostic.Source;
import berth.model.policy.App;
import berth.model.policy.ReleaseHints;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the sources of an Argo CD Application. */
final class ArgoSources {
  private ArgoSources() {}

  static List<Release> read(Manifest manifest, App app) {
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
    List<Release> releases = new ArrayList<>();
    charts.forEach(at -> releases.add(argoSource(manifest, at, charts.size() > 1, app)));
    // A folder in Git may be a chart, and may run pods either way.
    boolean several = charts.size() + folders.size() > 1;
    folders.forEach(at -> releases.add(argoSource(manifest, at, several, app)));
    return releases;
  }

  private static Release argoSource(Manifest manifest, Pointer at, boolean oneOfSeveral, App app) {
    Node source = manifest.node().at(at);
    Node helm = source.get("helm");
    List<OtherValues> others = new ArrayList<>();
    Releases.addFiles(helm.get("valueFiles"), others);
    for (Node parameter : helm.get("fileParameters").items()) {
      Node name = parameter.get("name");
      others.add(
          new OtherValues("the parameter " + name.text(), Releases.setPath(name), name.position()));
    }
    // Argo CD ignores the string when there is an object.
    boolean inString = helm.get("valuesObject").isNull() && !helm.get("values").text().isBlank();
    List<Pointer> unset = new ArrayList<>(List.of(at.then("helm", "valueFiles")));
    if (helm.get("valuesObject").isNull()) {
      unset.add(at.then("helm", inString ? "valuesObject" : "values"));
    }
    List<Pointer> guards = new ArrayList<>(List.of(at.then("chart")));
    guards.addAll(Releases.absent(manifest, unset));
    String url = source.get("repoURL").text();
    boolean published = source.get("chart").isPresent() || url.startsWith("oci://");
    String part = oneOfSeveral ? "source-" + at.segments().get(2) : "";
    ReleaseHints hints = Releases.hintsFor(manifest, part, app);
    return new Release(
        manifest,
        Releases.chartName(source.get("chart").textOr(url), url, !published, hints),
        source.get("targetRevision").text(),
        helm.get("releaseName").textOr(manifest.name()),
        manifest.node().get("spec", "destination", "namespace").textOr(app.namespace()),
        part,
        new ValuesField(
            inString ? Optional.empty() : Optional.of(at.then("helm", "valuesObject")),
            Optional.of(at.then("helm", "parameters")),
            guards),
        new ValueLayers(
            inString ? List.of(parse(helm.get("values"))) : List.of(),
            helm.get("valuesObject"),
            helm.get("parameters").items().stream().map(ArgoSources::assignment).toList()),
        others,
        hints);
  }

  private static ValueLayers.ValueFile parse(Node string) {
    return ValueLayers.ValueFile.read(
        "`helm.values`", Source.derivedFrom(string.position().file(), string.text()));
  }

  /** Argo CD escapes the commas of a value that is no list. */
  private static Assignment assignment(Node parameter) {
    String text = parameter.get("value").text().replace("$$", "$");
    boolean list = text.startsWith("{") && text.endsWith("}");
    return new Assignment(
        parameter.get("name").text(),
        list ? text : text.replaceAll("(?<!\\\\),", "\\\\,"),
        parameter.get("forceString").isTrue(),
        parameter.position());
  }
}
