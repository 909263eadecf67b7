package berth.compile.platform.jupyterhub;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.MountedFiles;
import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testbed.Programs;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The pods that a hub spawns under an overlay are those of the plan. */
class SpawnIT {
  private static final String GATE = "nidhogg.uswitch.com/demo.continuous-image-puller";
  private static final String USER = "UserServer/singleuser";
  private static final String REGION =
      Route.APP
          + """
          nodeSelector: {region: eu}
          tolerations: [{key: spot, operator: Exists}]
          prePuller:
            extraTolerations:
              - {key: nidhogg.uswitch.com/demo.continuous-image-puller, operator: Exists}
          rules:
            - name: users
              match: {roles: [user]}
              nodeSelector: {pool: users}
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]
          """;
  private static final String PROFILES =
      """
      singleuser:
        extraTolerations: [{key: own, operator: Exists}]
        nodeSelector: {tier: "010"}
        extraNodeAffinity:
          required:
            - matchExpressions: [{key: zone, operator: In, values: [a]}]
            - matchExpressions: [{key: zone, operator: In, values: [b]}]
        profileList:
          - display_name: Plain, small
          - display_name: GPU
            default: true
            kubespawner_override:
              tolerations: [{key: gpu, operator: Exists, effect: NoExecute, toleration_seconds: 5}]
              node_selector: {pool: gpu, tier: null}
            profile_options:
              card:
                unlisted_choice:
                  enabled: true
                  kubespawner_override: {node_selector: {card: other}}
                choices:
                  t4: {kubespawner_override: {node_selector: {card: t4}}}
                  a100: {default: true, kubespawner_override: {node_selector: {card: a100}}}
                  any: {display_name: Any}
          - slug: raw
            kubespawner_override:
              extra_pod_config:
                tolerations: [{key: raw, operator: Exists}]
                nodeSelector: {raw: "true"}
                affinity:
                  nodeAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution:
                      nodeSelectorTerms: [{matchExpressions: [{key: raw, operator: Exists}]}]
      """;

  private final Workspace project;

  SpawnIT(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Hub deploy(Route route, String values, String region) {
    route.install(project, "jupyterhub", values).region("eu", region).compile().succeeds();
    return new Hub(route.deploy(project, "jupyterhub"));
  }

  @ParameterizedTest
  @EnumSource
  void everyPodIsAsPlanned(Route route) {
    String more =
        """
          - name: a100
            match: {profiles: [gpu/card=a100]}
            tolerations: [{key: a100, operator: Exists}]
          - name: placeholders-and-pullers
            match: {kinds: [StatefulSet, DaemonSet]}
            tolerations: [{key: spare, operator: Exists}]
            nodeSelector: {spare: "true"}
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms: [{matchExpressions: [{key: spare, operator: Exists}]}]
          - name: cheap
            match: {names: [user-placeholder]}
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - {weight: 5, preference: {matchExpressions: [{key: cheap, operator: Exists}]}}
        """;
    Hub hub = deploy(route, PROFILES, REGION + more);
    Map<String, Where> pods =
        hub.spawnEach(
            Map.of(
                USER + "/plain-small", "{profile: plain-small}",
                USER + "/gpu", "{profile: gpu, card: any}",
                USER + "/gpu/card=t4", "{profile: gpu, card: t4}",
                USER + "/gpu/card=a100", "{}",
                USER + "/gpu/card=unlisted_choice", "{profile: gpu, card--unlisted-choice: x}",
                USER + "/raw", "{profile: raw}"));
    pods.put(USER, pods.get(USER + "/plain-small"));
    hub.objects().entrySet().stream()
        .filter(object -> object.getValue().has("spec"))
        .forEach(object -> pods.put(object.getKey(), Where.ofObject(object.getValue())));

    assertThat(pods).containsExactlyInAnyOrderEntriesOf(Where.planned(project));
    Where a100 = pods.get(USER + "/gpu/card=a100");
    assertThat(a100.tolerated()).containsExactlyInAnyOrder("gpu", "spot", "a100");
    assertThat(a100.selector()).isEqualTo(Map.of("region", "eu", "pool", "gpu", "card", "a100"));
    assertThat(pods.keySet().stream().filter(name -> pods.get(name).tolerated().contains(GATE)))
        .containsExactly("DaemonSet/continuous-image-puller", "DaemonSet/hook-image-puller");
  }

  @ParameterizedTest
  @EnumSource(names = {"RENDERED", "FLUX", "ARGO_STRING"})
  void optionsAndTheirDefaultsFollowHelmsOrder(Route route) {
    String values =
        """
        singleuser:
          profileList:
            - display_name: Groß
              profile_options:
                size:
                  choices:
                    small: {}
                    large: {kubespawner_override: {node_selector: {disk: ssd}}}
                disk: {choices: {hdd: {kubespawner_override: {node_selector: {disk: hdd}}}}}
        """;
    String rule = "  - {name: large, match: {profiles: ['*=large']}, nodeSelector: {size: large}}";

    Where pod = Where.ofPod(deploy(route, values, REGION + rule).spawnInTurn("{}").get(0));

    assertThat(pod.selector()).containsEntry("size", "large").containsEntry("disk", "ssd");
    assertThat(pod).isEqualTo(Where.planned(project).get(USER + "/groß/disk=hdd/size=large"));
  }

  @Test
  void withoutAPlaceholderUsersGetNothingOfThePullers() {
    String region =
        REGION.substring(0, REGION.indexOf("rules:"))
            + """
            pools: {a: {labels: {region: eu, pool: a}}, b: {labels: {region: eu, pool: b}}}
            rules:
              - {name: users, match: {roles: [user]}, pools: [a]}
              - {name: pullers, match: {roles: [prePuller]}, pools: [a, b], priority: 1}
            """;
    Hub hub = deploy(Route.FLUX, "scheduling: {userPlaceholder: {enabled: false}}", region);

    Where user = Where.ofPod(hub.spawnInTurn("{}").get(0));

    assertThat(user).isEqualTo(Where.planned(project).get(USER));
    assertThat(user.tolerated()).contains("spot").doesNotContain(GATE);
    assertThat(Where.ofObject(hub.objects().get("DaemonSet/hook-image-puller")).tolerated())
        .contains("spot", GATE);
  }

  @ParameterizedTest
  @CsvSource({
    "RENDERED, def, c.KubeSpawner.modify_pod_hook = own",
    "RENDERED, async def, c.KubeSpawner.modify_pod_hook = own",
    "RENDERED, def, 'c.Spawner.pre_spawn_hook = lambda s: setattr(s, \"modify_pod_hook\", own)'",
    "FLUX, async def, c.KubeSpawner.modify_pod_hook = own",
    "FLUX, def, 'c.KubeSpawner.profile_list = [dict(slug=\"x\","
        + " kubespawner_override=dict(modify_pod_hook=lambda s: own))]'"
  })
  void runsAfterTheOperatorsHookOnceASpawn(Route route, String def, String install) {
    String values =
        """
        hub:
          extraConfig:
            zz-own: |
              from kubernetes.client import V1Toleration
              from kubespawner import KubeSpawner

              class Own(KubeSpawner):
                  async def start(self):
                      return await super().start()

              %s own(spawner, pod):
                  pod.spec.hostname = (pod.spec.hostname or "") + "x"
                  pod.spec.node_selector = None
                  pod.spec.tolerations = [
                      V1Toleration(key="own", operator="Exists"),
                      V1Toleration(operator="Exists"),
                      {"key": "%s", "effect": "NoSchedule"},
                  ]
                  return pod

              c.JupyterHub.spawner_class = Own
              %s
        """
            .formatted(def, GATE, install);

    List<JsonNode> pods = deploy(route, values, REGION).spawnInTurn("{}", "{}");

    assertThat(pods.get(1)).isEqualTo(pods.get(0));
    assertThat(pods.get(0).get("hostname").asText()).isEqualTo("x");
    assertThat(Where.ofPod(pods.get(0)).tolerated()).containsExactlyInAnyOrder("own", "spot");
    assertThat(Where.ofPod(pods.get(0)).selector())
        .isEqualTo(Map.of("region", "eu", "pool", "users"));
  }

  @ParameterizedTest
  @EnumSource(names = {"RENDERED", "FLUX", "ARGO_STRING"})
  void namesStayTextEvenUnderFluxSubstitution(Route route) {
    String name = "it's '''\"${x}\" \\ é\n{{ y }}";
    String text = Yaml.tree(name).toString();
    String values =
        """
        singleuser:
          profileList:
            - slug: first
            - slug: %1$s
              profile_options: {%1$s: {choices: {other: {}, %1$s: {}}}}
        """
            .formatted(text);
    String rule =
        "  - {name: \"'''${x}\", match: {profiles: [\"*=it's*\"]}, nodeSelector: {odd: \"on\"}}";

    Hub hub = deploy(route, values, REGION + rule);
    Map<String, Where> pods =
        hub.spawnEach(
            Map.of(
                "chosen", "{profile: %1$s, %1$s: %1$s}".formatted(text),
                "other", "{profile: %1$s, %1$s: other}".formatted(text)));

    assertThat(pods.get("chosen").selector()).containsEntry("odd", "on");
    assertThat(pods.get("other").selector()).doesNotContainKey("odd").containsKey("region");
    String hook =
        Stream.concat(
                MountedFiles.under("/usr/local/etc/jupyterhub/j", "hub", hub.objects())
                    .values()
                    .stream(),
                Stream.of(hub.values().at("/hub/extraConfig/berth-placement").asText()))
            .reduce("", String::concat);
    assertThat(hook).contains("_berth_install");
    assertThat(Programs.command("flux", "envsubst").stdin(hook).output().strip())
        .isEqualTo(hook.strip());
  }

  @Test
  void aProfileAddedAfterTheCompileKeepsItsOwnPlacementButNotTheGatesToleration() {
    deploy(Route.RENDERED, "{}", REGION);
    String values =
        """
        singleuser:
          profileList:
            - slug: new
              kubespawner_override:
                node_selector: {pool: new}
                tolerations: [{key: new, operator: Exists}, {operator: Exists}]
        """;
    Route.RENDERED.install(project, "jupyterhub", values);

    Where pod =
        Where.ofPod(new Hub(Route.RENDERED.deploy(project, "jupyterhub")).spawnInTurn("{}").get(0));

    assertThat(pod.selector()).isEqualTo(Map.of("region", "eu", "pool", "new"));
    assertThat(pod.tolerated()).containsExactlyInAnyOrder("new", "spot");
    project.run("check").isRefused("not-exclusive");
  }

  @Test
  void extraPodSpecHasTheLastWordOnACorePod() {
    String values = "hub: {extraPodSpec: {tolerations: [{key: own, operator: Exists}]}}";

    Where pod = Where.ofObject(deploy(Route.FLUX, values, REGION).objects().get("Deployment/hub"));

    assertThat(pod).isEqualTo(Where.planned(project).get("Deployment/hub"));
    assertThat(pod.tolerated()).containsExactlyInAnyOrder("own", "spot");
  }

  @Test
  void aNullInExtraPodSpecErasesTheChartsField() {
    String values =
        "hub: {nodeSelector: {own: x}, extraPodSpec: {nodeSelector: null, affinity: null}}";

    Where pod = Where.ofObject(deploy(Route.FLUX, values, REGION).objects().get("Deployment/hub"));

    assertThat(pod).isEqualTo(Where.planned(project).get("Deployment/hub"));
    assertThat(pod.selector()).isEqualTo(Map.of("region", "eu"));
  }

  @Test
  void aNullInTheUsersSelectorIsAnEmptyValue() {
    Hub hub = deploy(Route.FLUX, "singleuser: {nodeSelector: {tier: null}}", REGION);

    Where user = Where.ofPod(hub.spawnInTurn("{}").get(0));

    assertThat(user.selector()).containsEntry("tier", "");
    assertThat(Where.planned(project).get(USER)).isEqualTo(user);
    assertThat(Where.planned(project).get("DaemonSet/hook-image-puller").selector())
        .isEqualTo(user.selector());
  }

  @Test
  void severalRulesNarrowTheAffinityInThePlansOrder() {
    String rule =
        """
          - name: %1$s
            match: {roles: [user]}
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: %1$s, operator: Exists}]
                  - matchExpressions: [{key: raw, operator: Exists}]
        """;
    Hub hub = deploy(Route.RENDERED, PROFILES, REGION + rule.formatted("a") + rule.formatted("b"));

    Where pod = Where.ofPod(hub.spawnInTurn("{profile: raw}").get(0));

    assertThat(pod).isEqualTo(Where.planned(project).get(USER + "/raw"));
    assertThat(pod.required()).hasSize(1);
  }

  @Test
  void aChartRenderedAgainNeedsNoNewOverlay() {
    deploy(Route.RENDERED, PROFILES, REGION);
    String before = project.read("bases/demo/manifests.yaml");

    Route.RENDERED.install(project, "jupyterhub", PROFILES);

    assertThat(project.read("bases/demo/manifests.yaml")).isNotEqualTo(before);
    project.run("check").succeeds();
  }

  @Test
  void theRealChartsProfilesAreAsPlanned() {
    project.copy(Workspace.corpusFolder().resolve("z2jh-profiles"), "bases/demo");
    project.region("eu", REGION).compile().succeeds();

    Map<String, Where> pods =
        new Hub(Kustomize.build(Route.overlay(project)))
            .spawnEach(Map.of(USER + "/cpu", "{}", USER + "/gpu", "{profile: gpu}"));

    assertThat(Where.planned(project)).containsAllEntriesOf(pods);
    assertThat(pods.get(USER + "/gpu").tolerated())
        .containsExactlyInAnyOrder("nvidia.com/gpu", "spot");
  }
}
