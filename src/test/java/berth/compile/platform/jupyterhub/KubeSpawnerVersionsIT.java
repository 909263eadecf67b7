package berth.compile.platform.jupyterhub;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each release of KubeSpawner, and each shape of its configuration, spawns the plan's pods. */
class KubeSpawnerVersionsIT {
  private static final String USER = "UserServer/singleuser";
  private static final String REGION =
      Route.APP
          + """
          tolerations: [{key: spot, operator: Exists}]
          rules:
            - {name: users, match: {roles: [user]}, nodeSelector: {region: eu}}
            - {name: gpu, match: {profiles: [gpu]}, nodeSelector: {pool: gpu}}
            - {name: l4, match: {profiles: [gpu/card=l4]}, nodeSelector: {fast: "true"}}
          """;
  private static final String PROFILES =
      """
      singleuser:
        nodeSelector: {tier: own}
        profileList:
          - {display_name: CPU, default: true}
          - display_name: GPU
            default: true
            kubespawner_override: {node_selector: {disk: ssd}}
            profile_options:
              card:
                unlisted_choice: {enabled: true, kubespawner_override: {node_selector: {card: any}}}
                choices:
                  l4: {default: true, kubespawner_override: {node_selector: {card: l4}}}
                  t4: {default: true, kubespawner_override: {node_selector: {card: t4, disk: null}}}
      """;

  private final Workspace project;

  KubeSpawnerVersionsIT(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Hub deploy(Route route, String chart, String kubeSpawner, String values, String region) {
    (route == Route.FLUX
            ? Charts.release(project, chart, values)
            : Charts.rendered(project, chart, values))
        .region("eu", region)
        .compile()
        .succeeds();
    return new Hub(route.deploy(project, "jupyterhub"), kubeSpawner);
  }

  private Hub deployWithCode(String chart, String kubeSpawner, String code) {
    String values = PROFILES + "hub:\n  extraConfig:\n    own: |\n" + code.indent(6);
    return deploy(Route.FLUX, chart, kubeSpawner, values, REGION);
  }

  /** Spawns with each of the options, and compares the pod with the workload that is its key. */
  private Map<String, Where> asPlanned(Hub hub, Map<String, String> options) {
    Map<String, Where> pods = hub.spawnEach(options);
    assertThat(Where.planned(project)).containsAllEntriesOf(pods);
    return pods;
  }

  @ParameterizedTest
  @CsvSource({
    "RENDERED, 2.0.0, 4.2",
    "FLUX, 2.0.0, 4.2",
    "RENDERED, 3.3.8, 6.2",
    "FLUX, 4.3.3, 7.0"
  })
  void aProfilesSelectorReplacesTheChartsOnlyOnChart2(Route route, String chart, String spawner) {
    Hub hub = deploy(route, chart, spawner, PROFILES, REGION);

    Map<String, Where> pods =
        asPlanned(
            hub,
            Map.of(
                USER + "/cpu", "{profile: cpu}",
                USER + "/gpu/card=l4", "{profile: gpu, card: l4}",
                USER + "/gpu/card=t4", "{profile: gpu, card: t4}"));

    boolean old = chart.equals("2.0.0");
    assertThat(pods.get(USER + "/gpu/card=t4").selector())
        .containsAllEntriesOf(Map.of("region", "eu", "pool", "gpu", "card", "t4"))
        .containsEntry(old ? "disk" : "tier", old ? "" : "own")
        .hasSize(4);
    assertThat(Where.planned(project).containsKey(USER + "/gpu/card=unlisted_choice"))
        .isEqualTo(!old);
  }

  @Test
  void ofSeveralDefaultsKubeSpawner60TakesTheLastAndLaterOnesTheFirst() {
    asPlanned(
        deploy(Route.FLUX, "3.0.3", "6.0", PROFILES, REGION), Map.of(USER + "/gpu/card=t4", "{}"));
    asPlanned(
        deploy(Route.FLUX, "3.1.0", "6.1", PROFILES, REGION),
        Map.of(USER + "/cpu", "{}", USER + "/gpu/card=l4", "{profile: gpu}"));
  }

  @Test
  void readsAProfileListThatIsADict() {
    String values =
        """
        hub:
          config:
            KubeSpawner:
              profile_list:
                b: {display_name: CPU}
                a: {display_name: GPU, profile_options: {card: {choices: {l4: {}}}}}
        """;

    asPlanned(
        deploy(Route.RENDERED, "4.3.3", "7.1", values, REGION),
        Map.of(USER + "/gpu/card=l4", "{}", USER + "/cpu", "{profile: cpu}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{str(-i): profile for i, profile in enumerate(offered)}",
        "lambda spawner, offered=offered: offered[1:]",
        "once"
      })
  void codeMayReshapeTheProfiles(String profileList) {
    String code =
        """
        offered = c.KubeSpawner.profile_list
        async def once(spawner):
            assert not hasattr(spawner, "asked")
            spawner.asked = True
            return offered[::-1]
        c.KubeSpawner.profile_list = %s
        """;
    Hub hub = deployWithCode("4.3.3", "7.1", code.formatted(profileList));

    Map<String, Where> pods = asPlanned(hub, Map.of(USER + "/gpu/card=l4", "{}"));

    assertThat(pods.get(USER + "/gpu/card=l4").selector()).containsEntry("fast", "true");
  }

  @Test
  void aSavedProfileThatTheHubNoLongerOffersCountsForNothing() {
    Hub hub = deployWithCode("4.3.3", "7.1", "c.KubeSpawner.profile_list = lambda spawner: []");

    asPlanned(hub, Map.of(USER, "{profile: gpu, card: l4}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pod.spec.tolerations = ['odd'] | /nodeSelector/region | eu",
        "pod.spec.node_selector = None | /nodeSelector/region | eu",
        "pod.spec = {'containers': []} | /tolerations/0/key | spot"
      })
  void anOddPodFailsNoSpawnAndGetsWhatItCan(String edit, String field, String value) {
    String code =
        """
        def own(spawner, pod):
            %s
            return pod
        c.KubeSpawner.modify_pod_hook = own
        """;

    JsonNode pod =
        deployWithCode("2.0.0", "4.2", code.formatted(edit)).spawnInTurn("{profile: cpu}").get(0);

    assertThat(pod.at(field).asText()).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"entries", "lambda spawner, entries=entries: entries"})
  void aUsersGroupsComeBeforeTheProfile(String groupOverrides) {
    String values =
        """
        singleuser: {profileList: [{slug: cpu}, {slug: gpu, profile_options: {card: {choices: {l4: {}}}}}]}
        hub:
          extraConfig:
            own: |
              entries = c.KubeSpawner.group_overrides
              c.KubeSpawner.group_overrides = %s
          config:
            KubeSpawner:
              group_overrides:
                a: {groups: [one], spawner_override: {node_selector: {region: us}}}
                b: {groups: [two], spawner_override: {node_selector: {region: asia}}}
                c: {groups: [three], spawner_override: {tolerations: [{key: own}]}}
                d: {groups: [four], spawner_override: {cmd: [other]}}
        """;
    String rule = "  - {name: d, match: {profiles: [group=d]}, nodeSelector: {course: d}}";
    Hub hub = deploy(Route.FLUX, "4.3.3", "7.0", values.formatted(groupOverrides), REGION + rule);

    Map<String, Where> pods =
        asPlanned(
            hub,
            Map.of(
                USER + "/cpu", "{groups: [other]}",
                USER + "/group=a/cpu", "{groups: [one]}",
                USER + "/group=d/cpu", "{groups: [four]}",
                USER + "/group=b/group=c/gpu/card=l4",
                    "{groups: [one, two, three], profile: gpu}"));

    assertThat(pods.get(USER + "/group=a/cpu").selector()).isEqualTo(Map.of("region", "us"));
    assertThat(pods.get(USER + "/group=d/cpu").selector()).containsEntry("course", "d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "c.KubeSpawner.modify_pod_hook = lambda s, pod: asyncio.ensure_future(asyncio.sleep(0,"
            + " pod))",
        "c.KubeSpawner.profile_list[0]['kubespawner_override'] = {'modify_pod_hook': around}"
      })
  void theOperatorsHookMayReturnAFutureOrCallTheOneBeforeIt(String install) {
    String code =
        """
        import asyncio
        def around(spawner):
            before = spawner.modify_pod_hook or (lambda spawner, pod: pod)
            return lambda spawner, pod: type(pod)(spec=before(spawner, pod).spec)
        """;

    asPlanned(
        deployWithCode("2.0.0", "4.2", code + install), Map.of(USER + "/cpu", "{profile: cpu}"));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyMembershipGetsAPlannedPod(long seed) {
    Random random = new Random(seed);
    List<String> overrides =
        List.of(
            "node_selector: {region: r%d}",
            "node_selector: {region: null, disk: d%d}",
            "tolerations: [{key: t%d}]",
            "tolerations: {a: {key: t%d}}",
            "extra_pod_config: {nodeSelector: {raw: r%d}}");
    StringBuilder values = new StringBuilder("hub: {config: {KubeSpawner: {group_overrides: {");
    for (int i = 0; i < 6; i++) {
      String override = overrides.get(random.nextInt(overrides.size())).formatted(i);
      values.append("e%d: {groups: [g%d], spawner_override: {%s}}, ".formatted(i, i % 4, override));
    }
    Map<String, String> memberships = new TreeMap<>();
    for (long bits = 0; bits < 16; bits++) {
      List<String> groups =
          BitSet.valueOf(new long[] {bits}).stream().mapToObj(i -> "g" + i).toList();
      memberships.put(groups.toString(), "{groups: " + groups + "}");
    }

    Hub hub =
        deploy(Route.FLUX, "4.3.3", "7.1", values + "}}}}", REGION.replaceAll(".*gpu.*\n", ""));

    Map<String, Where> planned = Where.planned(project);
    planned.keySet().removeIf(name -> !name.startsWith(USER));
    assertThat(hub.spawnEach(memberships).values()).hasSameElementsAs(planned.values());
  }

  @Test
  void optionsApplyInHelmsOrderOfKeys() {
    String values =
        """
        singleuser:
          profileList:
            - slug: gpu
              profile_options:
                card: {choices: {l4: {}}}
                oB: {choices: {x: {kubespawner_override: {node_selector: {a: letter}}}}}
                o_a: {choices: {x: {kubespawner_override: {node_selector: {a: mark, b: mark}}}}}
                o10: {choices: {x: {kubespawner_override: {node_selector: {b: ten}}}}}
                o2: {choices: {x: {kubespawner_override: {node_selector: {b: two}}}}}
        """;

    asPlanned(
        deploy(Route.FLUX, "4.3.3", "7.0", values, REGION),
        Map.of(USER + "/gpu/card=l4/o_a=x/o2=x/o10=x/oB=x", "{}"));
  }
}
