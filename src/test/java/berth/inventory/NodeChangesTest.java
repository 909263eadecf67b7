package berth.inventory;

import static berth.inventory.PoolSamples.FILE;
import static berth.inventory.PoolSamples.assertProved;
import static berth.inventory.PoolSamples.cluster;
import static berth.inventory.PoolSamples.project;
import static berth.testing.CapacitySamples.pods;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A change to the nodes alone fails, and names the hub and the profile that it would strand. */
class NodeChangesTest {
  private static final String GPU_GROUP =
      "  - {name: gpu-a, instanceType: g4dn.xlarge, labels: {hub: prod, gpu: t4}}\n";
  private static final String GROUPS =
      cluster(
          """
          managedNodeGroups:
            - {name: core-a, instanceType: m5.xlarge}
            - {name: staging-a, instanceType: r5.4xlarge, labels: {hub: staging}}
            - {name: prod-a, instanceType: r5.8xlarge, labels: {hub: prod, size: big}, taints: []}
            - {name: dask-a, instanceType: r5.xlarge, labels: {dask: worker}}
          """
              + GPU_GROUP);

  private Workspace project;

  private static String hub(String name, String profiles) {
    return """
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: hub, namespace: %1$s}
    spec:
      chart: {spec: {chart: jupyterhub, version: 4.3.3, sourceRef: {kind: HelmRepository, name: hubs}}}
      values:
        singleuser:
          nodeSelector: {hub: %1$s}
          profileList: [{display_name: Small, slug: small}, %2$s]
    """
        .formatted(name, profiles);
  }

  private static String daskGateway() {
    String values =
        Yaml.parse("gateway: {backend: {worker: {extraPodConfig: {nodeSelector: {dask: worker}}}}}")
            .toString();
    String config =
        "_PROPERTIES = json.loads(" + Yaml.tree(values) + ")\nUnknown authenticator type\n";
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {dask_gateway_config.py: "
        + Yaml.tree(config)
        + "}}\n---\n"
        + pods(
            "Deployment",
            "api",
            """
            volumes: [{name: v, configMap: {name: c}}], containers: [{name: api, image: api, \
            volumeMounts: [{name: v, mountPath: /etc/dask-gateway}], \
            args: [dask-gateway-server, --config, /etc/dask-gateway/dask_gateway_config.py]}]\
            """);
  }

  @BeforeEach
  void aFleetThatPasses(@TempDir Path root) {
    project =
        new Workspace(root)
            .write(FILE, GROUPS)
            .base(
                "staging",
                hub(
                    "staging",
                    "{display_name: Large, slug: large, kubespawner_override: {mem_guarantee:"
                        + " 100G}}"))
            .base(
                "prod",
                hub(
                    "prod",
                    """
                    {display_name: Large, slug: large, kubespawner_override: {mem_guarantee: 100G, node_selector: {size: big}}}, \
                    {display_name: GPU, slug: gpu, kubespawner_override: {node_selector: {gpu: t4}}}\
                    """),
                daskGateway())
            .region(
                "test",
                "apps: {staging: {base: bases/staging}, prod: {base: bases/prod}}\npoolsFrom: ["
                    + FILE
                    + "]");
    assertProved(project);
  }

  private void assertStrands(String code, String workload) {
    Run run = project.run("check", "--format", "json");

    assertThat(run.status()).isOne();
    assertThat(run.json().get("diagnostics"))
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.get("code").asText()).isEqualTo(code);
              assertThat(error.get("workloads"))
                  .singleElement()
                  .asString()
                  .contains(workload, "of app prod");
            });
  }

  @Test
  void aSmallerMachineType() {
    project.edit(FILE, "r5.8xlarge", "r5.2xlarge");
    assertStrands("does-not-fit", "singleuser/large");
  }

  @Test
  void aNewTaint() {
    project.edit(FILE, "taints: []", "taints: [{key: reserved, effect: NoSchedule}]");
    assertStrands("no-pool", "singleuser/large");
  }

  @Test
  void aRemovedNodeGroup() {
    project.edit(FILE, GPU_GROUP, "");
    assertStrands("no-pool", "singleuser/gpu");
  }

  @Test
  void aMistypedDaskSelector() {
    project.write(
        "bases/prod/manifests.yaml",
        project
            .read("bases/prod/manifests.yaml")
            .replaceFirst("(dask\\\\+\":\\\\+\")worker", "$1wroker"));
    assertStrands("no-pool", "DaskWorker");
  }
}
