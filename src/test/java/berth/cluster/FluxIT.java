package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ControlPlane;
import berth.testbed.Programs;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flux's own program and definitions. Its controllers do not run here. */
class FluxIT {
  private static final String POLICY =
      """
      apps:
        hub: {base: bases/z2jh-profiles, namespace: jhub}
        podinfo: {base: bases/podinfo}
      nodeSelector: {example.com/region: "010"}
      tolerations: [{key: spot, operator: Exists}]
      prePuller: {extraTolerations: [{key: example.com/pulling, operator: Exists}]}
      sync: {flux: %s}
      """;
  private static final String ALL_OPTIONS =
      "{sourceRef: {kind: OCIRepository, name: fleet, namespace: sources}, path: a/b, namespace:"
          + " default, interval: 1h30m, prune: true}";

  @TempDir Path root;

  @Test
  void buildsTheSameObjectsAsKustomize() {
    Workspace project = project();
    for (JsonNode kustomization : compile(project, "{}")) {
      Path overlay = root.resolve(kustomization.at("/spec/path").asText());
      project.write("sync.yaml", kustomization.toString());
      String built =
          Programs.command(
                  "flux",
                  "build",
                  "kustomization",
                  Manifests.name(kustomization),
                  "--dry-run",
                  "--path",
                  overlay,
                  "--kustomization-file",
                  root.resolve("sync.yaml"))
              .env("KUBECONFIG", root.resolve("none"))
              .output();

      assertThat(built).contains("example.com/region");
      assertThat(Kustomize.byName(built).values())
          .containsExactlyInAnyOrderElementsOf(asFluxLabelsThem(project, kustomization));
    }
  }

  @Test
  void itsDefinitionsAcceptTheKustomizations() {
    try (ControlPlane cluster = ControlPlane.start()) {
      List<JsonNode> installation =
          Yaml.documents(Programs.command("flux", "install", "--export").output());
      cluster.define(
          Manifests.stream(
              installation.stream()
                  .filter(object -> object.get("kind").asText().equals("CustomResourceDefinition"))
                  .toList()));
      cluster.createNamespace("flux-system");
      Programs apply =
          cluster.kubectl(
              "apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f", "-");
      Workspace project = project();

      for (String options : List.of("{}", ALL_OPTIONS)) {
        String generated = Manifests.stream(compile(project, options));
        assertThat(apply.stdin(generated).output().lines()).hasSize(2);
        assertThat(apply.stdin(generated.replace("\"path\"", "\"paht\"")).run().stderr())
            .contains("unknown field \"spec.paht\"");
      }
    }
  }

  private Workspace project() {
    return new Workspace(root).corpus("z2jh-profiles").corpus("podinfo");
  }

  private List<JsonNode> compile(Workspace project, String options) {
    project.region("test", POLICY.formatted(options)).compile().succeeds();
    List<JsonNode> kustomizations =
        Yaml.documents(Kustomize.command(root.resolve("overlays/test/_sync")).output());
    assertThat(kustomizations).hasSize(2);
    return kustomizations;
  }

  private static List<JsonNode> asFluxLabelsThem(Workspace project, JsonNode kustomization) {
    // Flux's targetNamespace is Kustomize's namespace.
    project.write(
        "moved/kustomization.yaml",
        "resources: [../%s]\nnamespace: '%s'\n"
            .formatted(
                kustomization.at("/spec/path").asText(),
                kustomization.at("/spec/targetNamespace").asText()));
    List<JsonNode> objects =
        Yaml.documents(Kustomize.command(project.root().resolve("moved")).output());
    for (JsonNode object : objects) {
      ObjectNode labels = object.withObject("/metadata/labels");
      labels.set("kustomize.toolkit.fluxcd.io/name", kustomization.at("/metadata/name"));
      labels.set("kustomize.toolkit.fluxcd.io/namespace", kustomization.at("/metadata/namespace"));
    }
    return objects;
  }
}
