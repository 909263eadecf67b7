package berth.compile.platform.onyxia;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.check.Remedies;
import berth.compile.platform.Route;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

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
        "api: {image: {tag: v2.8.0}} | unsupported-version | API v2.8.0",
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
    project.compile().isRefused("unsupported-version").says("chart 8.27.0", "Onyxia 9");

    project.edit(manifests, "8.27.0", "10.1.0").compile().succeeds();
  }

  @Test
  void rolesNeedOnyxia10() {
    String roles = SPOT + "\nonyxia: {roles: {vip: {}}}";
    project.base("demo", API.replace("v4.0.0", "v3.1.1")).region("eu", Route.APP + SPOT);
    project.compile().succeeds();

    project
        .region("eu", Route.APP + roles)
        .compile()
        .isRefused("unsupported-version")
        .says("API v3.1.1");
    release("{}", roles)
        .edit("bases/demo/manifests.yaml", "chart: onyxia", "chart: onyxia, version: 9.x")
        .compile()
        .isRefused("unsupported-version")
        .says("Onyxia 10");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"roles: [user] | ''", "profiles: [vip] | 'onyxia: {roles: {vip: {mode: locked}}}'"})
  void severalPoolsNeedThePrintedChoice(String match, String forms) {
    String region =
        """
        pools: {a: {labels: {pool: a}}, b: {labels: {pool: b}}}
        rules: [{name: users, match: {%s}, pools: [a, b]}]
        """
            .formatted(match);

    Run run = release("{}", region + forms).compile().isRefused("cannot-place");

    release("{}", region + Remedies.field(run, "onyxia")).compile().succeeds();
  }

  @Test
  void thePrintedExclusionSparesTheServicesAnAffinity() {
    String rule =
        """
        rules:
          - name: zones
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
        """;

    Run run = release("{}", rule).compile().isRefused("cannot-place");

    release("{}", rule + "    " + Remedies.field(run, "exclude")).compile().succeeds();
  }

  @Test
  void deploymentsHaveTheNamesThatTheChartGivesThem() {
    String values = "{api: {name: backend}, web: {name: " + "w".repeat(50) + "-more}}";

    String plan = release(values, SPOT).run("explain", "eu", "--format", "json").succeeds().out();

    assertThat(plan)
        .contains("Deployment/demo-onyxia-backend", "demo-onyxia-" + "w".repeat(50) + "\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"$ref": "other.json"}                                             | hidden-values    | 1
          {"enum": [{"disk": "ssd"}]}                                        | cannot-place     | 1
          {"properties": {"a": {"x-onyxia": {"overwriteDefaultWith": "x"}}}} | unseen-placement | 0
          """)
  void saysWhatItCannotReadInTheOperatorsSelector(String json, String code, int status) {
    Run run = release(Instance.withOwnSelector(json), SPOT).compile();

    assertThat(run.codes()).containsExactly(code);
    assertThat(run.status()).isEqualTo(status);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLUX", "ARGO_OBJECT"})
  void copiesNoOtherSchema(Route route) {
    String values =
        """
        api:
          schemas:
            enabled: true
            files: [{relativePath: s3.json, content: '{"default": "hunter2"}'}]
            roles:
              - {roleName: vip, files: [{relativePath: s3.json, content: '{"default": "hunter2"}'}]}
        """;

    route.install(project, "onyxia", values);
    project.region("eu", Route.APP + SPOT + "\nonyxia: {roles: {vip: {}}}").compile().succeeds();

    assertThat(project.files("overlays").toString()).contains("spot").doesNotContain("hunter2");
  }

  @Test
  void copiesNoOtherMount() {
    String api = API + "          volumeMounts: [{name: hunter2, mountPath: /hunter2}]\n";

    project.base("demo", api).region("eu", Route.APP + SPOT).compile().succeeds();

    assertThat(project.files("overlays").toString()).contains("spot").doesNotContain("hunter2");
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
