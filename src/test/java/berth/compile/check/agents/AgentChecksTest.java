package berth.compile.check.agents;

import static berth.testing.CapacitySamples.CILIUM;
import static berth.testing.CapacitySamples.CILIUM_TAINT;
import static berth.testing.CapacitySamples.CSI_PLUGIN;
import static berth.testing.CapacitySamples.DEVICE_PLUGIN;
import static berth.testing.CapacitySamples.PLAIN;
import static berth.testing.CapacitySamples.asking;
import static berth.testing.CapacitySamples.pods;
import static berth.testing.CapacitySamples.project;
import static berth.testing.CapacitySamples.withPrintedRules;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgentChecksTest {
  private static final String POOLS =
      "core: {labels: {pool: core}}, data: {labels: {pool: data}, taints: [{key: data, value:"
          + " \"true\", effect: NoSchedule}]}";
  private static final String ON_DATA =
      "nodeSelector: {pool: data}, tolerations: [{key: data, operator: Exists}], ";
  private static final String CLAIMING =
      PLAIN + ", volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
  private static final String STORAGE =
      """
      {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: disk.example.com,
       metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}
      ---
      {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {csi: {driver: disk.example.com}}}
      """;

  @TempDir private Path root;

  private static String agent(String podFields) {
    return pods("DaemonSet", "agent", podFields);
  }

  private static String db(String podFields) {
    return pods("StatefulSet", "db", ON_DATA + podFields);
  }

  private static void isCured(Workspace project, String code) {
    Workspace.Run run = project.compile();
    assertThat(run.codes()).as(run.err()).containsExactly(code);
    assertThat(withPrintedRules(project, run).compile().succeeds().err()).isEmpty();
  }

  @Test
  void aTaintThatKeepsAnAgentFromOtherPodsIsAWarning() {
    isCured(project(root, POOLS, agent(PLAIN), db(PLAIN)), "agent-misses-pool");
  }

  @Test
  void anUnusedPoolAndASelectorsChoiceAreNoFinding() {
    assertThat(project(root, POOLS, agent(PLAIN)).compile().err()).isEmpty();
    assertThat(
            project(root, POOLS, agent("nodeSelector: {pool: core}, " + PLAIN), db(PLAIN))
                .compile()
                .err())
        .isEmpty();
    assertThat(project(root, POOLS, agent(DEVICE_PLUGIN), db(PLAIN)).compile().err()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"storageClassName: fast", "volumeName: disk", "accessModes: [ReadWriteOnce]"})
  void aClaimNeedsItsPlugin(String claim) {
    String object =
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {"
            + claim
            + "}}";
    String db = db(CLAIMING);

    isCured(project(root, POOLS, STORAGE, object, agent(CSI_PLUGIN), db), "agent-needed");
  }

  @Test
  void aStatefulSetsClaimsNeedTheirOwnDriverAlone() {
    String db = db(PLAIN) + "  volumeClaimTemplates: [{spec: {storageClassName: fast}}]\n";
    Workspace project =
        project(root, POOLS, STORAGE, agent("nodeSelector: {pool: core}, " + CSI_PLUGIN), db);

    project
        .compile()
        .isRefused("agent-needed")
        .says("to mount volumes of disk.example.com", "Widen");
    project
        .edit("bases/app/manifests.yaml", "storageClassName: fast", "storageClassName: other")
        .compile()
        .succeeds();
  }

  private static String claim(String metadata, String spec) {
    return "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, %s}, spec: {%s}}"
        .formatted(metadata, spec);
  }

  @Test
  void aClaimThatGetsAnotherVolumeNeedsNoPlugin() {
    String plugin = agent("nodeSelector: {pool: core}, " + CSI_PLUGIN);
    String reserved =
        "{apiVersion: v1, kind: PersistentVolume, metadata: {name: share}, spec: {nfs: {path: /},"
            + " claimRef: {name: data, namespace: shop}}}";
    String annotated = "annotations: {volume.beta.kubernetes.io/storage-class: nfs}";

    project(root, POOLS, STORAGE, claim("", ""), plugin, db(CLAIMING))
        .compile()
        .isRefused("agent-needed");
    project(root, POOLS, STORAGE, reserved, claim("", ""), plugin, db(CLAIMING))
        .compile()
        .succeeds();
    project(root, POOLS, STORAGE, claim(annotated, ""), plugin, db(CLAIMING)).compile().succeeds();
  }

  @Test
  void aBuiltInProvisionerNeedsTheDriverThatReplacedIt() {
    String storage =
        STORAGE.replace("provisioner: disk.example.com", "provisioner: kubernetes.io/aws-ebs");
    String plugin = agent(CSI_PLUGIN.replace("disk.example.com", "ebs.csi.aws.com"));

    isCured(project(root, POOLS, storage, claim("", ""), plugin, db(CLAIMING)), "agent-needed");
  }

  @Test
  void aPrometheusNeedsThePluginOfItsStorage() {
    String server =
        "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: main}, spec: {"
            + ON_DATA
            + "storage: {volumeClaimTemplate: {spec: {storageClassName: fast}}}}}";

    isCured(project(root, POOLS, STORAGE, agent(CSI_PLUGIN), server), "agent-needed");
  }

  @Test
  void aPluginWithAnotherFolderIsKnownByItsDriversObject() {
    String driver = "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: %s}}";
    String db = db(PLAIN + ", volumes: [{name: keys, csi: {driver: keys.example.com}}]");
    String keys = driver.formatted("keys.example.com");

    isCured(project(root, POOLS, keys, agent(CSI_PLUGIN), db), "agent-needed");
    String ofAnother = agent("nodeSelector: {pool: core}, " + CSI_PLUGIN);
    project(root, POOLS, keys, driver.formatted("disk.example.com"), ofAnother, db)
        .compile()
        .succeeds();
  }

  @Test
  void eachSystemHasItsOwnPlugin() {
    String pools = "core: {labels: {pool: core}}, win: {labels: {kubernetes.io/os: windows}}";
    String onWindows = "nodeSelector: {kubernetes.io/os: windows}, ";
    String onLinux = "nodeSelector: {kubernetes.io/os: linux}, ";
    String windows = pods("DaemonSet", "windows", onWindows + CSI_PLUGIN.replace('/', '\\'));

    project(
            root,
            pools,
            STORAGE,
            claim("", ""),
            agent(onLinux + CSI_PLUGIN),
            windows,
            pods("Deployment", "db", onWindows + CLAIMING))
        .compile()
        .succeeds();
    project(
            root,
            pools,
            STORAGE,
            claim("", ""),
            windows,
            pods("Deployment", "db", onLinux + CLAIMING))
        .compile()
        .isRefused("agent-needed");
  }

  @Test
  void aPluginMustReachTheWorkloadsPartOfAMixedPool() {
    Workspace project =
        project(
            root,
            "core: {labels: {disk: [hdd, ssd]}}",
            STORAGE,
            claim("", ""),
            agent("nodeSelector: {disk: hdd}, " + CSI_PLUGIN),
            pods("Deployment", "db", "nodeSelector: {disk: ssd}, " + CLAIMING));

    project.compile().isRefused("agent-needed").says("some nodes of pool core");
    project.edit("bases/app/manifests.yaml", "disk: ssd", "disk: hdd").compile().succeeds();
  }

  @Test
  void noPluginIsNeededWhereTheVolumeOrThePodsSizeKeepsItAway() {
    String pools =
        "a: {labels: {zone: a}, allocatable: {memory: 8Gi}}, b: {labels: {zone: b}, allocatable:"
            + " {memory: 2Gi}}";
    String plugin = agent("nodeSelector: {zone: a}, " + CSI_PLUGIN);
    String db = pods("Deployment", "db", CLAIMING);
    String confined =
        STORAGE.replace(
            "provisioner:",
            "allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}],"
                + " provisioner:");
    String large = db.replace(PLAIN, asking("requests: {memory: 4Gi}"));

    project(root, pools, STORAGE, claim("", ""), plugin, db).compile().isRefused("agent-needed");
    project(root, pools, confined, claim("", ""), plugin, db).compile().succeeds();
    project(root, pools, STORAGE, claim("", ""), plugin, large).compile().succeeds();
  }

  @Test
  void aPluginThatSelectsByAScannersLabelGetsTheToleration() {
    String scanned =
        agent("nodeSelector: {feature.node.kubernetes.io/gpu: present}, " + DEVICE_PLUGIN);
    Workspace project = project(root, POOLS, scanned, db(asking("limits: {nvidia.com/gpu: 1}")));

    Workspace.Run run = project.compile().says("error[agent-needed]");
    withPrintedRules(project, run).compile().succeeds();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gpu-feature-discovery", "mps-control-daemon"})
  void aHelperFromThePluginsImageOffersNoDevice(String command) {
    String helper =
        pods(
            "DaemonSet",
            "helper",
            "tolerations: [{operator: Exists}], "
                + DEVICE_PLUGIN.replace("name: main", "name: main, command: [" + command + "]"));

    isCured(
        project(
            root, POOLS, agent(DEVICE_PLUGIN), helper, db(asking("limits: {nvidia.com/gpu: 1}"))),
        "agent-needed");
  }

  @Test
  void aStartupTaintMustGoFromEveryNodeOfAMixedPool() {
    String pool = "core: {labels: {disk: [hdd, ssd]}, startupTaints: [" + CILIUM_TAINT + "]}";
    String lifter = "tolerations: [{operator: Exists}], " + CILIUM;
    String first = agent("nodeSelector: {disk: hdd}, " + lifter);

    project(root, pool, first).compile().isRefused("agent-needed").says("some nodes of pool core");
    project(root, pool, first, pods("DaemonSet", "other", "nodeSelector: {disk: ssd}, " + lifter))
        .compile()
        .succeeds();
  }

  @Test
  void aDeviceNeedsItsPluginWhereTheDeviceIs() {
    String train =
        pods(
            "Deployment",
            "train",
            "tolerations: [{operator: Exists}], " + asking("limits: {nvidia.com/gpu: 1}"));

    assertThat(project(root, POOLS, agent(DEVICE_PLUGIN), train).compile().succeeds().err())
        .isEmpty();
    String sized = POOLS.replace("{pool: data}", "{pool: data}, instanceType: g4dn.xlarge");
    isCured(project(root, sized, agent(DEVICE_PLUGIN), train), "agent-needed");
  }

  @Test
  void onlyTheAgentThatLiftsAStartupTaintMustTolerateIt() {
    String pool = "core: {startupTaints: [" + CILIUM_TAINT + "]}";

    isCured(
        project(
            root,
            pool,
            agent(CILIUM),
            pods("DaemonSet", "logs", PLAIN),
            pods("Deployment", "web", PLAIN)),
        "agent-needed");
  }

  @Test
  void agentsMayStartInTurnButNotWaitForEachOther() {
    String pool =
        "core: {startupTaints: ["
            + CILIUM_TAINT
            + ", {key: disk.example.com/agent-not-ready, effect: NoSchedule}]}";
    String disk =
        pods(
            "DaemonSet",
            "disk",
            "tolerations: [{key: disk.example.com/agent-not-ready, operator: Exists}], "
                + CSI_PLUGIN);

    project(root, pool, disk, agent("tolerations: [{operator: Exists}], " + CILIUM))
        .compile()
        .succeeds();
    Workspace stuck =
        project(root, pool, disk, agent("tolerations: [" + CILIUM_TAINT + "], " + CILIUM));
    withPrintedRules(stuck, stuck.compile().isRefused("agent-needed", "agent-needed"))
        .compile()
        .succeeds();
  }

  @Test
  void aStartupTaintThatNoAgentToleratesIsAWarning() {
    String pool = "core: {startupTaints: [{key: warming, effect: NoSchedule}]}";

    assertThat(project(root, pool, agent(PLAIN)).compile().succeeds().codes())
        .containsExactly("agent-misses-pool");
    assertThat(
            project(root, pool, agent("tolerations: [{key: warming}], " + PLAIN)).compile().err())
        .isEmpty();
  }

  @Test
  void anAgentAndAGateMustNotWaitForEachOther() {
    Workspace project = gatedHub("gated: true, startupTaints: [" + CILIUM_TAINT + "]");

    isCured(project, "agent-needed");
  }

  @Test
  void aGatesTaintOnAPoolThatIsNotGatedStays() {
    gatedHub("startupTaints: [{key: " + Samples.GATE_KEY + ", effect: NoSchedule}]")
        .compile()
        .says("error[agent-needed]", "`gated: true`");
    Workspace gated =
        gatedHub(
            "gated: true, startupTaints: [{key: " + Samples.GATE_KEY + ", effect: NoSchedule}]");
    assertThat(gated.compile().succeeds().err()).isEmpty();
  }

  private Workspace gatedHub(String poolFields) {
    return Samples.withExampleBases(root)
        .base("cni", agent("tolerations: [" + CILIUM_TAINT + "], " + CILIUM))
        .region(
            "test",
            """
            apps:
              hub: {base: bases/jupyterhub, namespace: jhub}
              nidhogg: {base: bases/nidhogg, namespace: nidhogg}
              cni: {base: bases/cni}
            pools:
              core: {labels: {pool: core}}
              users: {labels: {pool: users}, %s}
            prePuller: {gate: nidhogg}
            """
                .formatted(poolFields));
  }
}
