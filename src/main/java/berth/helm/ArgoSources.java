package berth.helm;

import berth.base.Manifest;
import berth.diagnostic.Source;
import berth.helm.Release.OtherValues;
import berth.policy.App;
import berth.policy.ReleaseHints;
import berth.yaml.Node;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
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
    for (String field : List.of("parameters", "fileParameters")) {
      for (Node parameter : helm.get(field).items()) {
        Node name = parameter.get("name");
        others.add(
            new OtherValues(
                "the parameter " + name.text(), Releases.setPath(name), name.position()));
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
    ReleaseHints hints = Releases.hintsFor(manifest, part, app);
    return new Release(
        manifest,
        Releases.chartName(source.get("chart").textOr(url), url, !published, hints),
        source.get("targetRevision").text(),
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
}
