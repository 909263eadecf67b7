package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.Pod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CronJobIT {
  @AutoClose private final ControlPlane cluster = ControlPlane.start();

  @Test
  void itsPodIsAdmittedAtTheRestrictedLevel() {
    cluster.addNode("node", Map.of(), List.of());
    cluster
        .kubectl(
            "label",
            "namespace",
            "default",
            "pod-security.kubernetes.io/enforce=restricted",
            "pod-security.kubernetes.io/warn=restricted")
        .output();
    Await.until(
        "the level to be enforced",
        () -> cluster.kubectl("run", "plain", "--image=plain", "--dry-run=server").run().stderr(),
        refusal -> refusal.contains("violates PodSecurity"));

    cluster
        .kubectl("apply", "--validate=strict", "--warnings-as-errors", "-f", Examples.CRON_JOB)
        .output();
    cluster.kubectl("create", "job", "now", "--from=cronjob/berth-publish").output();

    assertThat(
            Await.until(
                "the pod",
                () -> cluster.pods("default"),
                pods -> pods.stream().anyMatch(Pod::isDecided)))
        .extracting(Pod::node)
        .containsExactly("node");
  }
}
