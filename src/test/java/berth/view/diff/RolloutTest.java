package berth.view.diff;

import static berth.view.diff.History.SPOT;
import static berth.view.diff.History.changes;
import static berth.view.diff.History.commit;
import static berth.view.diff.History.diff;
import static berth.view.diff.History.effects;
import static berth.view.diff.History.workload;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RolloutTest {
  private static final String APP = "apps: {app: {base: bases/app, namespace: ns}}\n";
  private static final String USERS =
      "rules: [{name: users, match: {kinds: [%s]}, nodeSelector: {disk: %s}}]\n";

  @TempDir Path root;

  @Test
  void eachKindTakesAChangeInItsOwnWay() throws Exception {
    String onDelete = "updateStrategy: {type: OnDelete},";
    Workspace project =
        new Workspace(root)
            .region("eu", APP)
            .base(
                "app",
                workload("Deployment", "a", "", ""),
                workload("Deployment", "paused", "paused: true,", ""),
                workload("StatefulSet", "a", "", ""),
                workload("StatefulSet", "manual", onDelete, ""),
                workload(
                    "StatefulSet", "part", "updateStrategy: {rollingUpdate: {partition: 2}},", ""),
                workload("DaemonSet", "a", "", ""),
                workload("DaemonSet", "manual", onDelete, ""),
                workload("ReplicaSet", "a", "", ""),
                workload("Job", "a", "", ""),
                workload("Job", "forced", "", ""),
                "{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {jobTemplate:"
                    + " {spec: {template: {spec: {}}}}}}",
                "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a}]}}",
                "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: a},"
                    + " spec: {}}");
    commit(root);
    project.region("eu", APP + SPOT + "recreate: {names: [forced]}");

    assertThat(effects(project))
        .containsOnly(
            entry("Deployment/a", "rolls placement"),
            entry("Deployment/paused", "paused placement"),
            entry("StatefulSet/a", "rolls placement"),
            entry("StatefulSet/manual", "on-delete placement"),
            entry("StatefulSet/part", "partitioned placement"),
            entry("DaemonSet/a", "rolls placement"),
            entry("DaemonSet/manual", "on-delete placement"),
            entry("ReplicaSet/a", "on-delete placement"),
            entry("Job/a", "needs-recreation placement"),
            entry("Job/forced", "recreated placement"),
            entry("CronJob/a", "next-run placement"),
            entry("Pod/a", "in-place placement"),
            entry("Prometheus/a", "controller placement"));

    project.region("eu", APP + "nodeSelector: {disk: ssd}");
    assertThat(effects(project)).containsEntry("Pod/a", "needs-recreation placement");
  }

  @Test
  void toFluxAHookIsAnObjectLikeAnyOther() throws Exception {
    Workspace project = History.example(root).policy("flux", "sync: {flux: {}}");
    commit(root);
    project.edit("examples/bases/jupyterhub/core.yaml", "image-awaiter:4.1.0", "image-awaiter:5");

    assertThat(effects(project))
        .containsOnly(entry("Job/hook-image-awaiter", "needs-recreation base"));
  }

  @Test
  void theHubRestartsForItsHook() throws Exception {
    Workspace project = History.example(root);
    commit(root);
    project.edit("policies/eu-west.yaml", "pools: [gpu]", "pools: [gpu]\n      " + SPOT.strip());

    assertThat(effects(project))
        .containsOnly(
            entry("Deployment/hub", "rolls configuration"),
            entry("UserServer/singleuser/gpu", "next-launch placement"));
    assertThat(changes(project, "gate-closes")).isEmpty();
  }

  @Test
  void aNewImageInThePullerClosesGatedNodes() throws Exception {
    Workspace project = History.example(root);
    commit(root);
    project.edit("examples/bases/jupyterhub/users.yaml", "base-notebook", "other-notebook");

    assertThat(effects(project))
        .containsOnly(
            entry("DaemonSet/continuous-image-puller", "rolls base"),
            entry("DaemonSet/hook-image-puller", "hook base"));
    assertThat(diff(project).out())
        .contains(
            "! eu-west: gated nodes of gpu, users will close",
            "! us-east: gated nodes of users will close");

    project.edit(
        "examples/bases/jupyterhub/users.yaml",
        "continuous-image-puller}\nspec:",
        "continuous-image-puller}\nspec:\n  updateStrategy: {type: OnDelete}");
    assertThat(changes(project, "gate-closes")).isEmpty();
  }

  @Test
  void anotherPrefixChangesTheStartupTaintsAndRestartsNidhogg() throws Exception {
    Workspace project = History.example(root);
    commit(root);
    project.edit(
        "examples/bases/nidhogg/nidhogg.yaml",
        "\"{}\"",
        "'{\"taintNamePrefix\": \"example.org\"}'");

    assertThat(effects(project)).containsEntry("StatefulSet/nidhogg", "rolls configuration");
    assertThat(diff(project).out())
        .contains(
            "! eu-west, us-east: the startup taints of pool users change",
            "- nidhogg.uswitch.com/jhub.continuous-image-puller:NoSchedule",
            "+ example.org/jhub.continuous-image-puller:NoSchedule");
  }

  @Test
  void aGateWithoutPoolsClosesToo() throws Exception {
    String hub =
        """
        apps: {hub: {base: examples/bases/jupyterhub, namespace: jhub}}
        prePuller: {extraTolerations: [{key: example.org/pulling, operator: Exists}]}
        """;
    Workspace project =
        new Workspace(root).copy(Path.of("examples/bases"), "examples/bases").region("eu", hub);
    commit(root);
    project.region("eu", hub + SPOT);

    assertThat(diff(project).succeeds().out()).contains("! eu: gated nodes will close");
  }

  @Test
  void aReleasedHubRestartsForItsValues() throws Exception {
    Workspace project =
        release("jupyterhub").region("eu", APP + USERS.formatted("UserServer", "a"));
    commit(root);
    project.region("eu", APP + USERS.formatted("UserServer", "b"));
    assertThat(effects(project))
        .containsOnly(
            entry("Deployment/hub", "rolls configuration"),
            entry("UserServer/singleuser", "next-launch placement"));

    commit(root);
    project.edit("bases/app/manifests.yaml", "10.0.0", "11.0.0");
    assertThat(effects(project))
        .containsEntry("DaemonSet/continuous-image-puller", "may-roll release")
        .containsEntry("DaemonSet/hook-image-puller", "hook release");
  }

  @Test
  void onyxiasApiRestartsForItsSchemas() throws Exception {
    Workspace project = release("onyxia").region("eu", APP + USERS.formatted("OnyxiaService", "a"));
    commit(root);
    project.region("eu", APP + USERS.formatted("OnyxiaService", "b"));

    assertThat(effects(project))
        .containsOnly(
            entry("Deployment/onyxia-api", "rolls configuration"),
            entry("OnyxiaService/cpu", "next-launch placement"),
            entry("OnyxiaService/gpu", "next-launch placement"));
  }

  @Test
  void aReleasedNidhoggRestartsForItsConfiguration() throws Exception {
    String spec =
        """
        apps:
          app: {base: bases/app, namespace: ns}
          hub: {base: examples/bases/jupyterhub, namespace: jhub}
        prePuller: {gate: nidhogg}
        pools: {core: {labels: {pool: core}}, users: {labels: {pool: %s}, gated: true}}
        """;
    Workspace project = release("nidhogg").copy(Path.of("examples/bases"), "examples/bases");
    project.region("eu", spec.formatted("a"));
    commit(root);
    project.region("eu", spec.formatted("b"));

    assertThat(effects(project)).containsOnly(entry("StatefulSet/nidhogg", "rolls configuration"));
  }

  private Workspace release(String chart) {
    return new Workspace(root)
        .base(
            "app",
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: %s}
            spec:
              chart: {spec: {chart: %s, version: 10.0.0}}
            """
                .formatted(chart, chart));
  }
}
