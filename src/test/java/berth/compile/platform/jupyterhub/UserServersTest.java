package berth.compile.platform.jupyterhub;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserServersTest {
  private static final String USER = "UserServer/singleuser";
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";
  private static final String GATE =
      "prePuller: {extraTolerations: [{key: gate, operator: Exists}]}\n";
  private static final String GPU_PROFILE =
      """
      singleuser:
        profileList:
          - slug: gpu
            kubespawner_override:
              tolerations: [{key: gpu, operator: Exists}]
              node_selector: {pool: gpu}
      """;

  private final Workspace project;

  UserServersTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Workspace rendered(String values, String region) {
    String secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: hub}\nstringData:\n";
    return project
        .copy(Path.of("examples/bases/jupyterhub"), "bases/demo")
        .write("bases/demo/values.yaml", secret + "  values.yaml: |\n" + values.indent(4))
        .region("eu", Route.APP + region);
  }

  private Workspace released(String values, String region) {
    return Route.FLUX.install(project, "jupyterhub", values).region("eu", Route.APP + region);
  }

  @Test
  void aProfileThatOverridesTolerationsStillGetsTheRegions() {
    rendered(GPU_PROFILE, SPOT + "nodeSelector: {pool: users}");

    Where gpu = Where.planned(project).get(USER + "/gpu");

    assertThat(gpu.tolerated()).containsExactlyInAnyOrder("gpu", "spot");
    assertThat(gpu.selector()).isEqualTo(Map.of("pool", "gpu"));
  }

  @Test
  void warnsOfAKeyThatKubeSpawnerIgnores() {
    Workspace.Run run =
        rendered(GPU_PROFILE.replace("node_selector", "nodeSelector"), SPOT).compile().succeeds();

    assertThat(run.says("`nodeSelector`", "node_selector").codes())
        .containsExactly("ignored-override");
    assertThat(Where.planned(project).get(USER + "/gpu").selector()).isEmpty();
  }

  @Test
  void pullersMissAPoolThatOnlyAProfileTolerates() {
    String pools =
        """
        pools:
          core: {labels: {pool: core}}
          gpu: {labels: {pool: gpu}, taints: [{key: gpu, effect: NoSchedule}], gated: %s}
        """;

    assertThat(rendered(GPU_PROFILE, pools.formatted(false)).compile().succeeds().codes())
        .containsExactly("pool-not-prepulled");
    rendered(GPU_PROFILE, pools.formatted(true) + GATE).compile().isRefused("gate-never-opens");
  }

  @Test
  void refusesAProfileThatToleratesTheGate() {
    rendered(GPU_PROFILE.replace("key: gpu, ", ""), GATE)
        .compile()
        .isRefused("not-exclusive")
        .says(USER + "/gpu");
  }

  @Test
  void onlyChoicesThatMatterAreWorkloads() {
    String values =
        """
        singleuser:
          profileList:
            - display_name: "Café: 1,000 cores"
              profile_options:
                image: {choices: {r: {kubespawner_override: {image: r}}, py: {}}}
                size: {choices: {s: {}, l: {kubespawner_override: {node_selector: {size: l}}}}}
        """;

    assertThat(Where.planned(rendered(values, SPOT)).keySet())
        .filteredOn(name -> name.startsWith(USER))
        .containsExactly(USER, USER + "/cafe-1000-cores", USER + "/cafe-1000-cores/size=l");
  }

  @Test
  void nothingElseOfTheSecretGetsOut() {
    String values =
        """
        hub:
          config: {Authenticator: {client_secret: hunter2}}
          extraConfig: {hunter2: "c.KubeSpawner.tolerations = load('hunter2')"}
        singleuser:
          extraLabels: {token: hunter2}
          profileList:
            - slug: gpu
              description: hunter2
              kubespawner_override: {environment: {KEY: hunter2}, nodeSelector: {a: hunter2}}
        """;

    Workspace.Run run = rendered(values, SPOT).compile().succeeds();

    assertThat(run.says("`hub.extraConfig` mentions `tolerations`").codes())
        .containsExactlyInAnyOrder("unseen-placement", "ignored-override");
    assertThat(run + "" + project.files("overlays") + project.explain("eu", "demo", USER + "/gpu"))
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2: [", "ENC[hunter2]", "hub: {existingSecret: hunter2}"})
  void valuesThatCannotBeSeenGetAWarningAndTheHookAllTheSame(String values) {
    Workspace.Run run = rendered(values, SPOT).compile().succeeds();

    assertThat(run.codes()).containsExactly("unseen-placement");
    assertThat(run.err()).doesNotContain("hunter2");
    assertThat(project.read("overlays/eu/demo/user-servers.py")).contains("\"spot\"");
  }

  @Test
  void refusesAHubThatWouldNotLoadTheHook() {
    rendered("{}", SPOT)
        .edit("bases/demo/core.yaml", "/usr/local/etc/jupyterhub/jupyterhub_config.py", "/own.py")
        .compile()
        .isRefused("cannot-place");
    released("hub: {args: [jupyterhub, -f, /own.py]}", SPOT).compile().isRefused("cannot-place");
  }

  @Test
  void aHubWithNothingToPlaceGetsNoHook() {
    rendered(GPU_PROFILE, "").compile().succeeds();

    assertThat(project.files("overlays")).containsOnlyKeys("eu/demo/kustomization.yaml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{} | {roles: [prePuller]} | the chart's shared value",
        "{scheduling: {userPlaceholder: {extraPodSpec: {nodeSelector: {a: b}}}}} | {roles: [user]}"
            + " | extraPodSpec"
      })
  void refusesWhatTheChartsValuesCannotExpress(String values, String match, String reason) {
    Workspace.Run run =
        released(values, "rules: [{name: r, match: " + match + ", nodeSelector: {pool: x}}]")
            .compile();

    assertThat(run.says(reason).codes()).containsOnly("cannot-place");
    assertThat(project.files("overlays")).isEmpty();
  }

  @Test
  void aReleaseHasTheWorkloadsThatItsValuesTurnOn() {
    String values =
        """
        fullnameOverride: lab
        proxy: {https: {enabled: true, hosts: [example.org]}}
        prePuller: {hook: {enabled: false}}
        scheduling: {userScheduler: {enabled: false}, userPlaceholder: {enabled: false}}
        """;

    assertThat(Where.planned(released(values, SPOT)))
        .containsOnlyKeys(
            "Deployment/lab-hub",
            "Deployment/lab-proxy",
            "Deployment/lab-autohttps",
            "DaemonSet/lab-continuous-image-puller",
            "UserServer/lab-singleuser");
  }

  @Test
  void aDictOfTolerationsMergesIntoAnEarlierDict() {
    String values =
        """
        hub: {config: {KubeSpawner: {tolerations: {a: {key: kept}, b: {key: dropped}}}}}
        singleuser:
          profileList:
            - {slug: dict, kubespawner_override: {tolerations: {b: null, c: {key: added}}}}
            - {slug: list, kubespawner_override: {tolerations: [{key: only}]}}
        """;

    Map<String, Where> pods = Where.planned(rendered(values, ""));

    assertThat(pods.get(USER + "/dict").tolerated()).containsExactlyInAnyOrder("kept", "added");
    assertThat(pods.get(USER + "/list").tolerated()).containsExactly("only");
  }

  @Test
  void aSelectorThatTheUserTypesIsNotCheckedAgainstThePools() {
    String values =
        """
        singleuser:
          profileList:
            - slug: any
              profile_options:
                size:
                  unlisted_choice:
                    enabled: true
                    kubespawner_override: {node_selector: {size: "{value}"}}
        """;

    rendered(values, "pools: {small: {labels: {size: s}}}").compile().succeeds();
  }

  @Test
  void aSelectorThatNamesTheUserIsNotCheckedAgainstThePools() {
    String values = "singleuser: {extraPodConfig: {nodeSelector: {owner: '{username}'}}}";

    rendered(values, "pools: {own: {labels: {owner: ada}}}").compile().succeeds();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "4.1.0 | extra_resource_limits: {nvidia.com/gpu: null}",
        "2.0.0 | extra_resource_limits: {}",
        "4.1.0 | extra_container_config: {resources: {limits: {cpu: 1}}}"
      })
  void aChoiceCanTakeAwayTheGpuThatOpensAPool(String chart, String override) {
    String values =
        """
        singleuser:
          nodeSelector: {pool: gpu}
          extraResource: {limits: {nvidia.com/gpu: "1"}}
          profileList:
            - slug: p
              profile_options: {gpu: {choices: {one: {}, none: {kubespawner_override: {%s}}}}}
        prePuller: {hook: {enabled: false}, continuous: {enabled: false}}
        """;
    String pools =
        """
        extendedResourceToleration: true
        pools:
          core: {labels: {pool: core}}
          gpu: {labels: {pool: gpu}, taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
        """;

    Charts.release(project, chart, values.formatted(override))
        .region("eu", Route.APP + pools)
        .compile()
        .isRefused("no-pool")
        .says(USER + "/p/gpu=none of app demo: no pool");
  }

  @Test
  void podsThatCannotExistNeedNoPool() {
    String values =
        """
        singleuser:
          nodeSelector: {pool: gone}
          profileList: [{slug: cpu, kubespawner_override: {node_selector: {pool: users}}}]
        prePuller: {hook: {enabled: false}, continuous: {enabled: false}}
        """;
    String pools = "pools: {users: {labels: {pool: users}}}";
    String code = "hub: {extraConfig: {own: 'c.KubeSpawner.profile_list = lambda s: []'}}";

    assertThat(released(values, pools).compile().succeeds().codes()).isEmpty();
    released(values + "scheduling: {userPlaceholder: {replicas: 1}}", pools)
        .compile()
        .isRefused("no-pool")
        .says("StatefulSet/user-placeholder");
    assertThat(released(values + code, pools).compile().says(USER + " of app").codes())
        .containsExactly("no-pool");
  }

  @Test
  void warnsOfADefaultProfileThatAnEarlierSlugHides() {
    String values = "singleuser: {profileList: [{slug: a}, {display_name: A, default: true}]}";

    assertThat(rendered(values, SPOT).compile().succeeds().codes())
        .containsExactly("unseen-placement");
  }

  @Test
  void warnsOfPlacementForAnotherSpawnerClass() {
    String values = "hub: {config: {OwnSpawner: {node_selector: {a: b}}}}";

    assertThat(rendered(values, SPOT).compile().succeeds().says("`node_selector`").codes())
        .containsExactly("unseen-placement");
  }
}
