package berth.compile.platform.nidhogg;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Differences;
import berth.testing.Kustomize;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NidhoggIT {
  private static final JsonNode WATCHED =
      Yaml.parse("[{name: continuous-image-puller, namespace: jhub}]");

  @TempDir Path root;

  private Map<String, JsonNode> build(Workspace project, String base) {
    String pools =
        "pools: {core: {labels: {pool: core}}, users: {labels: {pool: users}, gated: true}}";
    project.region(
        "eu",
        "apps: {hub: {base: bases/jupyterhub, namespace: jhub}, gate: {base: "
            + base
            + "}}\nprePuller: {gate: nidhogg}\n"
            + pools);
    project.compile().succeeds();
    return Kustomize.build(root.resolve("overlays/eu/gate"));
  }

  @Test
  void nidhoggsOwnManifestsGetTheConfigurationAndNothingElse() {
    Workspace project =
        Samples.withExampleBases(root)
            .copy(Workspace.corpusFolder().resolve("nidhogg"), "bases/upstream");

    Map<String, JsonNode> built = build(project, "bases/upstream");

    assertThat(Differences.between(Kustomize.build(root.resolve("bases/upstream")), built))
        .containsOnlyKeys(
            "ConfigMap/nidhogg-system/nidhogg-config /data/config.json",
            "StatefulSet/nidhogg-system/nidhogg-controller-manager"
                + " /spec/template/metadata/annotations");
    JsonNode config =
        Yaml.json(
            built.get("ConfigMap/nidhogg-system/nidhogg-config").at("/data/config.json").asText());
    assertThat(config.get("daemonsets")).isEqualTo(WATCHED);
    assertThat(config.get("taintNamePrefix").asText()).isEqualTo("nidhogg.uswitch.com");
  }

  @Test
  void aGeneratedConfigMapIsPatchedUnderItsUnhashedName() {
    Workspace project = Samples.withExampleBases(root);
    project
        .write(
            "bases/nidhogg/nidhogg.yaml",
            project.read("bases/nidhogg/nidhogg.yaml").split("---", -1)[0])
        .write("bases/nidhogg/config.json", "{\n\t\"taintRemovalDelayInSeconds\": 5\n}\n")
        .write(
            "bases/nidhogg/kustomization.yaml",
            "{resources: [nidhogg.yaml], configMapGenerator: [{name: nidhogg, files:"
                + " [config.json]}]}");

    Map<String, JsonNode> built = build(project, "bases/nidhogg");

    String mounted =
        built
            .get("StatefulSet/nidhogg")
            .at("/spec/template/spec/volumes/0/configMap/name")
            .asText();
    assertThat(
            Yaml.json(built.get("ConfigMap/" + mounted).at("/data/config.json").asText())
                .get("daemonsets"))
        .isEqualTo(WATCHED);
  }

  @Test
  void aReleaseGetsItAsValues() {
    String release =
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: nidhogg},"
            + " spec: {chart: {spec: {chart: nidhogg}}, values: {replicaCount: 2}}}";

    JsonNode values =
        build(Samples.withExampleBases(root).base("release", release), "bases/release")
            .get("HelmRelease/nidhogg")
            .at("/spec/values");

    assertThat(values.at("/configuration/daemonsets")).isEqualTo(WATCHED);
    assertThat(values.fieldNames())
        .toIterable()
        .containsExactly("configuration", "podAnnotations", "replicaCount");
  }
}
