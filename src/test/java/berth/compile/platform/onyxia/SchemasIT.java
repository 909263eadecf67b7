package berth.compile.platform.onyxia;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemasIT {
  private static final String TOLERATIONS = "tolerations.json";
  private static final String SELECTOR = "nodeSelector.json";
  private static final String GPU = "nodeSelector-gpu.json";
  private static final String REGION =
      Route.APP
          + """
          nodeSelector: {region: eu}
          tolerations: [{key: spot, operator: Exists}]
          """;
  private static final String POOLS =
      """
      pools:
        core: {labels: {region: eu, pool: core}}
        a: {labels: {region: eu, pool: a, disk: hdd}, taints: [{key: a, effect: NoSchedule}]}
        b: {labels: {region: eu, pool: b, disk: ssd}}
      rules: [{name: users, match: {roles: [user]}, pools: [a, b]}]
      onyxia: {mode: choice}
      """;
  private static final String OWN =
      """
      api:
        schemas:
          enabled: true
          files:
            - {relativePath: ide/resources.json, content: '{"title": "ours"}'}
            - relativePath: tolerations.json
              content: '{"default": [{"key": "own", "operator": "Exists"}]}'
            - relativePath: nodeSelector-gpu.json
              content: '{"properties": {"card": {"enum": ["t4", "h100"], "default": "t4"}}}'
          roles:
            - roleName: staff
              files: [{relativePath: nodeSelector.json, content: '{"const": {"staff": "yes"}}'}]
      """;

  private final Workspace project;

  SchemasIT(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Instance deploy(Route route, String values, String region) {
    route.install(project, "onyxia", values).region("eu", region).compile().succeeds();
    return new Instance(route.deploy(project, "onyxia"));
  }

  @ParameterizedTest
  @EnumSource
  void everyPodIsAsPlannedAndTheOperatorsSchemasStay(Route route) {
    String rules =
        """
        onyxia: {roles: {vip: {mode: default}}}
        rules:
          - {name: gpu, match: {names: [gpu]}, nodeSelector: {pool: gpu}}
          - {name: vip, match: {profiles: [vip]}, tolerations: [{key: vip, operator: Exists}]}
        """;

    Instance api = deploy(route, OWN, REGION + rules);

    Map<String, Where> pods = new TreeMap<>();
    for (String role : List.of("", "staff", "vip")) {
      String part = role.isEmpty() ? "" : "/" + role;
      pods.put("OnyxiaService/cpu" + part, api.launch(role + "/", SELECTOR));
      pods.put("OnyxiaService/gpu" + part, api.launch(role + "/", GPU));
    }
    for (String name : List.of("Deployment/demo-onyxia-api", "Deployment/demo-onyxia-web")) {
      pods.put(name, Where.ofObject(api.objects().get(name)));
    }
    assertThat(pods).containsExactlyInAnyOrderEntriesOf(Where.planned(project));
    assertThat(pods.get("OnyxiaService/gpu/vip").tolerated())
        .containsExactlyInAnyOrder("own", "spot", "vip");
    assertThat(api.files()).containsEntry("ide/resources.json", "{\"title\": \"ours\"}");
    assertThat(api.accepts(GPU, "{region: eu, pool: gpu, card: h100}")).isTrue();
    assertThat(api.accepts(GPU, "{region: eu, pool: gpu, card: other}")).isFalse();
    assertThat(api.accepts("staff/" + SELECTOR, "{region: eu, staff: other}")).isFalse();
    assertThat(api.accepts("vip/" + SELECTOR, "{region: us}")).isTrue();
    assertThat(api.accepts(SELECTOR, "{region: us}")).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"RENDERED", "FLUX"})
  void lockedSchemasTakeNothingElse(Route route) {
    Instance api = deploy(route, "{}", REGION);

    assertThat(api.launch("", GPU)).isEqualTo(Where.planned(project).get("OnyxiaService/gpu"));
    assertThat(List.of("[]", "[{operator: Exists}]", "[{key: spot, operator: Exists}, {key: x}]"))
        .noneMatch(value -> api.accepts(TOLERATIONS, value));
    assertThat(List.of("{}", "{region: us}", "{region: eu, pool: gpu}"))
        .noneMatch(value -> api.accepts(SELECTOR, value) || api.accepts(GPU, value));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"default\": {\"disk\": \"ssd\"}}",
        "{\"x-onyxia\": {\"hidden\": true}, \"properties\": {\"disk\": {\"default\": \"ssd\"}}}"
      })
  void lockingBindsTheOperatorsValuesToo(String own) {
    Instance api = deploy(Route.FLUX, Instance.withOwnSelector(own), REGION);

    assertThat(api.launch("", SELECTOR).selector())
        .isEqualTo(Map.of("region", "eu", "disk", "ssd"));
    assertThat(api.schema(SELECTOR).at("/x-onyxia/hidden").asBoolean()).isTrue();
    assertThat(List.of("{region: eu}", "{region: eu, disk: hdd}", "{region: eu, disk: ssd, a: b}"))
        .noneMatch(value -> api.accepts(SELECTOR, value));
  }

  @ParameterizedTest
  @ValueSource(strings = {"locked", "default", "choice"})
  void theFormOpensWithTolerationsOfEveryShape(String mode) {
    String region =
        """
        onyxia: {mode: %s}
        tolerations:
          - {key: a}
          - {key: b, operator: Equal, value: "1", effect: NoSchedule}
          - {operator: Exists, effect: NoExecute, tolerationSeconds: 30}
        """;

    Instance api = deploy(Route.FLUX, "{}", Route.APP + region.formatted(mode));

    assertThat(api.launch("", SELECTOR)).isEqualTo(Where.planned(project).get("OnyxiaService/cpu"));
    assertThat(api.launch("", SELECTOR).tolerations()).hasSize(3);
  }

  @Test
  void usersMayAddAFirstToleration() {
    Instance api =
        deploy(Route.FLUX, "{}", Route.APP + "nodeSelector: {a: b}\nonyxia: {mode: default}");

    assertThat(api.accepts(TOLERATIONS, List.of(LaunchForm.addedItem(api.schema(TOLERATIONS)))))
        .isTrue();
  }

  @Test
  void usersMayChangeADefaultButNotPassTheGate() {
    project.copy(Path.of("examples/bases/jupyterhub"), "bases/hub");
    String region =
        REGION.replace("apps: {", "apps: {hub: {base: bases/hub}, ")
            + "onyxia: {mode: default}\n"
            + "prePuller: {extraTolerations: [{key: gate, operator: Exists}]}";

    Instance api = deploy(Route.FLUX, "{}", region);

    assertThat(api.launch("", SELECTOR)).isEqualTo(Where.planned(project).get("OnyxiaService/cpu"));
    assertThat(api.schema(SELECTOR).at("/x-onyxia/hidden").asBoolean(true)).isFalse();
    assertThat(api.accepts(SELECTOR, "{region: us, disk: ssd}")).isTrue();
    assertThat(api.accepts(TOLERATIONS, "[{key: other, operator: Exists}]")).isTrue();
    assertThat(List.of("[{key: gate}]", "[{operator: Exists}]", "[{key: '', operator: Exists}]"))
        .noneMatch(value -> api.accepts(TOLERATIONS, value));
  }

  @Test
  void aChoiceTakesEachPoolAndNoMixture() {
    Instance api = deploy(Route.FLUX, "{}", REGION + POOLS);

    assertThat(api.launch("", SELECTOR).selector()).containsEntry("pool", "a");
    assertThat(api.launch("", SELECTOR).tolerated()).containsExactlyInAnyOrder("a", "spot");
    assertThat(api.accepts(SELECTOR, "{region: eu, pool: b, disk: ssd}")).isTrue();
    assertThat(
            List.of("{region: eu}", "{region: eu, pool: core}", "{region: eu, pool: a, disk: ssd}"))
        .noneMatch(value -> api.accepts(SELECTOR, value));
  }

  @ParameterizedTest
  @ValueSource(strings = {"default", "const"})
  void aChoiceStartsAtAPoolThatSuitsTheOperatorsSelector(String keyword) {
    String values = Instance.withOwnSelector("{\"%s\": {\"disk\": \"ssd\"}}".formatted(keyword));

    Instance api = deploy(Route.FLUX, values, REGION + POOLS);

    assertThat(api.launch("", SELECTOR).selector())
        .isEqualTo(Map.of("region", "eu", "pool", "b", "disk", "ssd"));
  }

  @ParameterizedTest
  @EnumSource(names = {"RENDERED", "FLUX"})
  void aChangeRestartsTheApi(Route route) {
    String region = Route.APP + "rules: [{name: r, match: {roles: [user]}, nodeSelector: {a: %s}}]";
    JsonNode first = deploy(route, OWN, region.formatted("b")).pod();

    assertThat(deploy(route, OWN, region.formatted("b")).pod()).isEqualTo(first);
    assertThat(deploy(route, OWN, region.formatted("c")).pod()).isNotEqualTo(first);
  }

  @ParameterizedTest
  @CsvSource({
    "RENDERED, ide/resources.json, nodeSelector.json",
    "RENDERED, \"own\", \"new\"",
    "RENDERED, '    roles:', '      - {relativePath: nodeSelector.json, content: x}\n    roles:'",
    "FLUX, '    roles:', '      - {relativePath: nodeSelector.json, content: x}\n    roles:'",
    "FLUX, ide/resources.json, nodeSelector.json",
    "FLUX, \"own\", \"new\""
  })
  void aSchemaThatTheBaseChangesLaterFailsTheBuild(Route route, String from, String to) {
    deploy(route, OWN, REGION);

    route.install(project, "onyxia", OWN.replace(from, to));

    assertThat(Kustomize.command(Route.overlay(project)).run().stderr()).contains("test failed");
  }
}
