package berth.compile.helm;

import berth.compile.helm.Release.OtherValues;
import berth.model.policy.App;
import berth.model.policy.ReleaseHints;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a Flux HelmRelease. */
final class FluxRelease {
  private FluxRelease() {}

  static Release read(Manifest manifest, Base base, App app) {
    Node spec = manifest.node().get("spec");
    List<OtherValues> others = new ArrayList<>();
    for (Node source : spec.get("valuesFrom").items()) {
      String what = "`valuesFrom` " + source.get("kind").text() + " " + source.get("name").text();
      others.add(
          new OtherValues(what, Releases.setPath(source.get("targetPath")), source.position()));
    }
    Nodes.walk(
        spec.get("postRenderers"),
        (path, node) -> {
          if (node.text().matches("(?s).*(tolerations|nodeSelector|[aA]ffinity).*")) {
            others.add(new OtherValues("a post-renderer", Pointer.ROOT, node.position()));
          }
        });
    // Either a HelmChart's spec, or an OCIRepository's.
    Node chart =
        spec.get("chartRef").isPresent()
            ? specOf(spec.get("chartRef"), manifest, base)
            : spec.get("chart", "spec");
    Releases.addFiles(chart.get("valuesFiles"), others);
    Node source = chart.get("sourceRef");
    String repository =
        chart
            .get("url")
            .textOr(specOf(source, manifest, base).get("url").textOr(source.get("name").text()));
    String target = spec.get("targetNamespace").text();
    ReleaseHints hints = Releases.hintsFor(manifest, "", app);
    return new Release(
        manifest,
        Releases.chartName(
            chart.get("chart").textOr(repository),
            repository,
            List.of("GitRepository", "Bucket").contains(source.get("kind").text()),
            hints),
        chart
            .get("version")
            .textOr(chart.get("ref", "semver").textOr(chart.get("ref", "tag").text())),
        spec.get("releaseName").textOr((target.isEmpty() ? "" : target + "-") + manifest.name()),
        target.isEmpty()
            ? manifest.node().get("metadata", "namespace").textOr(app.namespace())
            : target,
        "",
        new ValuesField(
            Optional.of(Pointer.of("spec", "values")),
            Optional.empty(),
            Releases.absent(
                manifest,
                List.of(
                    Pointer.of("spec", "valuesFrom"),
                    Pointer.parse("spec.chart.spec.valuesFiles")))),
        new ValueLayers(List.of(), spec.get("values"), List.of()),
        others,
        hints);
  }

  private static Node specOf(Node reference, Manifest release, Base base) {
    String namespace = reference.get("namespace").textOr(release.namespace());
    for (Manifest source : base.manifests()) {
      if (source.is("source.toolkit.fluxcd.io", reference.get("kind").text())
          && source.name().equals(reference.get("name").text())
          && (namespace.isEmpty()
              || source.namespace().isEmpty()
              || source.namespace().equals(namespace))) {
        return source.node().get("spec");
      }
    }
    return new Node.Missing(reference.position());
  }
}
