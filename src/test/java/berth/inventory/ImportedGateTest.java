package berth.inventory;

import static berth.inventory.PoolSamples.FILE;
import static berth.inventory.PoolSamples.assertProved;
import static berth.inventory.PoolSamples.cluster;
import static berth.inventory.PoolSamples.nodePool;
import static berth.inventory.PoolSamples.printed;
import static berth.inventory.PoolSamples.project;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportedGateTest {
  private static final String CORE =
      "managedNodeGroups:\n  - {name: core-a, labels: {purpose: core}}\n";

  @TempDir private Path root;

  private Workspace hub(String file, String prefix) {
    return Samples.withExampleBases(root)
        .write(FILE, file)
        .region(
            "test",
            """
            apps:
              hub: {base: bases/jupyterhub, namespace: jhub}
              nidhogg: {base: bases/nidhogg, namespace: nidhogg}
            poolsFrom: [infra/pools.yaml]
            pools:
              users: {matchLabels: {team: users}, gated: true}
            rules:
              - {name: users, match: {roles: [user]}, poolLabels: {team: users}}
            prePuller: {gate: {taintNamePrefix: %s}}
            """
                .formatted(prefix));
  }

  @ParameterizedTest
  @ValueSource(strings = {"nidhogg.uswitch.com", "startup-taint.cluster-autoscaler.kubernetes.io"})
  void theAdviceEndsOnceTheNodeGroupHasTheTaint(String prefix) {
    Workspace project =
        hub(
            cluster(
                CORE
                    + "  - {name: users-a, instanceType: g4dn.4xlarge, labels: {team: users},"
                    + " taints: []}"),
            prefix);
    String out = project.compile().succeeds().out();
    Map<String, String> overlays = project.files("overlays");

    assertThat(out).contains("users-a, in " + FILE + ":6");
    assertThat(String.join("", overlays.values()))
        .contains("team=users")
        .doesNotContain("nodegroup");
    Run run =
        project
            .edit(FILE, "taints: []", "taints: [" + printed(out, "effect") + "]")
            .compile()
            .succeeds();
    assertThat(run.out() + run.err()).doesNotContain("startup taint");
    assertThat(project.files("overlays")).isEqualTo(overlays);
  }

  @Test
  void theRuleForPullersChoosesGroupsByTheirLabels() {
    String group = "  - {name: %1$s, labels: {team: users, size: %1$s}}\n";
    Workspace project =
        new Workspace(root)
            .write(FILE, cluster(CORE + group.formatted("small") + group.formatted("big")))
            .base(
                "hub",
                """
                apiVersion: helm.toolkit.fluxcd.io/v2
                kind: HelmRelease
                metadata: {name: hub, namespace: hub}
                spec:
                  chart: {spec: {chart: jupyterhub, version: 4.3.3, sourceRef: {kind: HelmRepository, name: hubs}}}
                  values:
                    singleuser:
                      nodeSelector: {size: small}
                      profileList: [{display_name: Big, kubespawner_override: {node_selector: {size: big}}}]
                """)
            .region("test", "apps: {hub: {base: bases/hub}}\npoolsFrom: [" + FILE + "]\nrules: []");
    Run run = project.compile().says("pool-not-prepulled", "poolLabels: {\"team\": \"users\"}");

    assertProved(
        project.edit(PoolSamples.POLICY, "[]", "[" + printed(run.err(), "pullers-of") + "]"));
  }

  @Test
  void karpenterNeedsItAmongTheStartupTaints() {
    Workspace project =
        hub(
            cluster(CORE) + "---\n" + nodePool("users", "startupTaints: []"),
            "nidhogg.uswitch.com");
    String out = project.compile().succeeds().out();

    assertThat(out).contains("spec.template.spec.startupTaints");
    assertThat(
            project.edit(FILE, "[]", "[" + printed(out, "effect") + "]").compile().succeeds().out())
        .doesNotContain("startup taint");
    project
        .edit(FILE, "startupTaints", "taints")
        .compile()
        .isRefused("invalid-gate")
        .says("Move it from `taints` to `startupTaints`.");
  }
}
