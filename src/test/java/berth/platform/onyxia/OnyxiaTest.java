package berth.platform.onyxia;

import static org.assertj.core.api.Assertions.assertThat;

import berth.platform.Route;
import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OnyxiaTest {
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]";
  private static final String API =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api}
      spec:
        template:
          spec:
            containers:
              - name: api
                image: inseefrlab/onyxia-api:v4.0.0
      """;

  private final Workspace project;

  OnyxiaTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Workspace release(String values, String region) {
    return Route.FLUX.install(project, "onyxia", values).region("eu", Route.APP + region);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "api: {image: {tag: v2.8.0}} | cannot-place | Onyxia 9",
        "api: {schemas: {files: [{relativePath: a.json}]}} | cannot-place | turn on",
        "api: {schemas: {enabled: true, files: [{relativePath: tolerations.json, content: '{'}]}}"
            + " | invalid-base | not JSON"
      })
  void refusesAnInstanceThatCannotTakeSchemas(String values, String code, String reason) {
    release(values, SPOT).compile().isRefused(code).says(reason);
  }

  @Test
  void tellsAnOldInstanceByItsChart() {
    String manifests = "bases/demo/manifests.yaml";
    release("{}", SPOT).edit(manifests, "chart: onyxia", "chart: onyxia, version: 8.27.0");
    project.compile().isRefused("cannot-place");

    project.edit(manifests, "8.27.0", "10.1.0").compile().succeeds();
  }

  @Test
  void severalPoolsNeedAChoice() {
    String region =
        """
        pools: {a: {labels: {pool: a}}, b: {labels: {pool: b}}}
        rules: [{name: users, match: {roles: [user]}, pools: [a, b]}]
        """;

    release("{}", region).compile().isRefused("cannot-place").says("mode: choice");
    release("{}", region + "onyxia: {mode: choice}").compile().succeeds();
  }

  @Test
  void bothSortsOfServiceShareTheirTolerations() {
    release("{}", "rules: [{name: gpu, match: {names: [gpu]}, " + SPOT + "}]")
        .compile()
        .isRefused("cannot-place")
        .says("tolerations.json");
  }

  @Test
  void refusesSchemasFromAVolumeThatItCannotSeeInto() {
    String api =
        API
            + """
                      volumeMounts: [{name: schemas, mountPath: /external-schemas}]
                  volumes: [{name: schemas, persistentVolumeClaim: {claimName: schemas}}]
            """;

    project.base("demo", api).region("eu", Route.APP + SPOT).compile().isRefused("hidden-values");
  }

  @Test
  void anInstanceWithNothingToPlaceKeepsItsForms() {
    release("{}", "").compile().succeeds();

    assertThat(project.files("overlays")).containsOnlyKeys("eu/demo/kustomization.yaml");
  }

  @Test
  void rolesWhoseNamesAreNoConfigMapKeysKeepTheirOwnSchemas() {
    String api =
        API
            + """
                      volumeMounts:
                        - {name: own, mountPath: /role-schemas/a b/tolerations.json, subPath: one}
                        - {name: own, mountPath: "/role-schemas/a:b/tolerations.json", subPath: two}
                  volumes: [{name: own, configMap: {name: own}}]
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: own}
            data: {one: '{"default": [{"key": "for-one"}]}', two: '{"default": [{"key": "for-two"}]}'}
            """;

    project.base("demo", api).region("eu", Route.APP + SPOT).compile().succeeds();

    assertThat(project.read("overlays/eu/demo/kustomization.yaml")).contains("for-one", "for-two");
  }
}
