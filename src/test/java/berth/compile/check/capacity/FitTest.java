package berth.compile.check.capacity;

import static berth.testing.CapacitySamples.asking;
import static berth.testing.CapacitySamples.limitRange;
import static berth.testing.CapacitySamples.pods;
import static berth.testing.CapacitySamples.project;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FitTest {
  private static final String MEASURED =
      "a: {labels: {pool: a}, allocatable: {cpu: 4, memory: 16Gi}, maxNodes: 10}";
  private static final String ESTIMATED = "a: {labels: {pool: a}, instanceType: r5.xlarge}";

  @TempDir private Path root;

  private static String web(String resources) {
    return pods("Deployment", "web", asking(resources));
  }

  private static JsonNode seats(Workspace project) {
    return project.explain("test", "app", "Deployment/web").get("seats");
  }

  @Test
  void daemonSetsAndTheReserveAreTakenOff() {
    Workspace project =
        project(
            root,
            MEASURED.replace("maxNodes", "reserved: {memory: 1Gi}, maxNodes"),
            web("requests: {cpu: 100m, memory: 4Gi}"),
            pods("DaemonSet", "logs", asking("limits: {memory: 3Gi}")),
            pods(
                "DaemonSet",
                "other",
                "nodeSelector: {kubernetes.io/os: windows}, " + asking("limits: {memory: 8Gi}")));

    assertThat(seats(project).toString())
        .isEqualTo("{\"a\":{\"perNode\":3,\"perPool\":30,\"limitedBy\":\"memory\"}}");
    assertThat(project.run("explain", "test", "app", "Deployment/web").out())
        .contains("seats\n  a  3 a node, 30 in the pool, limited by memory");
    assertThat(project.run("explain").out()).contains("yes (3)", "(N): how many fit a node");
    project
        .edit("bases/app/manifests.yaml", "4Gi", "12289Mi")
        .compile()
        .says(
            "error[does-not-fit]",
            "it requests memory 12289Mi, and a node has 12Gi left, after 4Gi for DaemonSets");
  }

  @ParameterizedTest
  @CsvSource({"29Gi, 0, ''", "30Gi, 0, may-not-fit", "32Gi, 1, does-not-fit"})
  void anEstimateProvesNothingAtTheMargin(String memory, int status, String code) {
    Workspace.Run run =
        project(root, ESTIMATED, web("requests: {memory: " + memory + "}")).compile();

    assertThat(String.join("", run.codes())).isEqualTo(code);
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.out().contains("Every workload has a pool")).isEqualTo(code.isEmpty());
  }

  @Test
  void aMeasurementReplacesTheEstimateOfItsResourceAlone() {
    String pool = ESTIMATED.replace("xlarge", "xlarge, allocatable: {memory: 30634Mi}");

    assertThat(project(root, pool, web("requests: {memory: 30634Mi}")).compile().succeeds().err())
        .isEmpty();
    project(root, pool, web("requests: {cpu: 4}"))
        .compile()
        .isRefused("does-not-fit")
        .says("an estimated 3920m");
  }

  @Test
  void allocatableIsTakenAsKubectlPrintsIt() {
    String printed =
        """
        {"attachable-volumes-aws-ebs":"25","cpu":"3920m","ephemeral-storage":"76224326324",\
        "hugepages-1Gi":"0","hugepages-2Mi":"0","memory":"31369216Ki","pods":"58"}\
        """;
    Workspace project =
        project(
            root,
            "a: {allocatable: " + printed + "}",
            web("limits: {cpu: 0.5, memory: 1M, ephemeral-storage: 20Gi}"));

    assertThat(seats(project).get("a").toString())
        .isEqualTo("{\"perNode\":3,\"limitedBy\":\"ephemeral-storage\"}");
    assertThat(project.explain("test", "app", "Deployment/web").get("requests").toString())
        .isEqualTo(
            "{\"cpu\":\"500m\",\"ephemeral-storage\":\"21474836480\",\"memory\":\"1000000\"}");
  }

  @Test
  void roomOnAnAssumedPoolIsNoProof() {
    String zone = "topology.kubernetes.io/zone: a";
    String pools = "small: {labels: {" + zone + "}, allocatable: {cpu: 1}}, " + MEASURED;
    String web =
        pods("Deployment", "web", "nodeSelector: {" + zone + "}, " + asking("requests: {cpu: 2}"));

    assertThat(project(root, pools, web).compile().succeeds().codes())
        .containsExactly("assumed-pool");
  }

  @Test
  void aDaemonSetOnPartOfAPoolMayTakeTheRoom() {
    String agent =
        pods("DaemonSet", "cache", "nodeSelector: {disk: ssd}, " + asking("requests: {cpu: 1}"));
    Workspace project =
        project(
            root,
            MEASURED.replace("pool: a", "disk: [hdd, ssd]"),
            agent,
            web("requests: {cpu: 4}"));

    project.compile().succeeds().says("warning[may-not-fit]", "3 to 4 left", "all of it or none");
  }

  @Test
  void onePoolWithRoomIsEnoughButNotForADaemonSet() {
    String pools = MEASURED + ", b: {labels: {pool: b}, allocatable: {cpu: 1}}";
    String big = asking("requests: {cpu: 2}");

    assertThat(project(root, pools, pods("Deployment", "web", big)).compile().succeeds().err())
        .isEmpty();
    project(root, pools, pods("DaemonSet", "logs", big), web("requests: {cpu: 1}"))
        .compile()
        .isRefused("does-not-fit")
        .says("logs", "pool b");
  }

  @Test
  void aSelectorPicksAmongTheTypesOfAMixedPool() {
    String pool = "a: {labels: {node.kubernetes.io/instance-type: [r5.xlarge, r5.4xlarge]}}";
    String big = asking("requests: {memory: 50Gi}");
    Workspace project = project(root, pool, pods("Deployment", "web", big));

    assertThat(project.compile().succeeds().err()).isEmpty();
    assertThat(seats(project).at("/a/perNode").asInt(-1)).isZero();
    assertThat(seats(project).at("/a/perNodeAtMost").asInt()).isEqualTo(2);
    project(
            root,
            pool,
            pods(
                "Deployment",
                "web",
                "nodeSelector: {node.kubernetes.io/instance-type: r5.xlarge}, " + big))
        .compile()
        .isRefused("does-not-fit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a: {labels: {pool: a}} | requests: {memory: 999Gi} |",
        "a: {instanceType: home-made} | requests: {memory: 999Gi} |",
        "a: {allocatable: {cpu: 4}} | limits: {nvidia.com/gpu: 1} |",
        "a: {allocatable: {cpu: 4}} | requests: {cpu: \"${CPU}\"} |",
        "a: {allocatable: {cpu: 4}} | requests: {cpu: 1} | runtimeClassName: unseen,"
      })
  void whatIsUnknownGivesNoErrorAndNoSeats(String pool, String resources, String more) {
    String fields = Objects.toString(more, "") + " " + asking(resources);
    Workspace project = project(root, pool, pods("Deployment", "web", fields));

    assertThat(project.compile().succeeds().codes()).doesNotContain("may-not-fit");
    assertThat(seats(project).findValues("perNode")).isEmpty();
  }

  @Test
  void whatAnOperatorCompletesHasOnlyALowerBound() {
    String prometheus =
        "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: main}, spec: {resources: {requests: {memory: 4Gi}}, %s}}"
            .formatted(asking("requests: {memory: 5Gi}"));
    Workspace project = project(root, MEASURED, prometheus);

    assertThat(project.compile().succeeds().err()).isEmpty();
    assertThat(project.run("explain", "test", "app", "Prometheus/main").out())
        .contains("at most 4 a node");
    project.edit("bases/app/manifests.yaml", "4Gi", "40Gi").compile().isRefused("does-not-fit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "requests: {memory: 4GB} | is no quantity",
        "requests: {cpu: -1} | is no quantity",
        "limits: {gpu: 1} | which is no resource",
        "requests: {nvidia.com/gpu: 1} | without an equal limit",
        "requests: {cpu: 2}, limits: {cpu: 1} | above its limit of 1",
        "requests: {memory: 2Gi} | above a LimitRange's default limit of 1Gi",
        "limits: {memory: 9Gi} | LimitRange bounds needs a memory limit, and allows at most 8Gi"
      })
  void theApiServersRefusalsAreErrors(String resources, String words) {
    String range = limitRange("{type: Container, default: {memory: 1Gi}, max: {memory: 8Gi}}");

    project(root, MEASURED, range, web(resources)).compile().isRefused("invalid-pod").says(words);
  }

  @Test
  void twoLimitRangesWithDifferentDefaultsLeaveTheRequestUnknown() {
    String small = limitRange("{type: Container, defaultRequest: {cpu: 1}}");
    Workspace project =
        project(
            root,
            MEASURED,
            small.replace("bounds", "big").replace("cpu: 1", "cpu: 9"),
            small,
            web(""));

    project.compile().succeeds();
    assertThat(seats(project).findValues("perNode")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "allocatable: {memory: 16GB} | is not a quantity",
        "allocatable: {cpu: 1e999999999} | is not a quantity",
        "reserved: {mem: 1Gi} | is not a resource",
        "minNodes: 3, maxNodes: 2 | above `maxNodes`",
        "instanceType: r5.large, labels: {node.kubernetes.io/instance-type: m5.large} | differs"
            + " from the label",
        "taints: [{key: a, effect: NoSchedule}], startupTaints: [{key: a, effect: NoSchedule}] |"
            + " two taints"
      })
  void aPoolsMistakesAreNamed(String fields, String words) {
    assertThat(project(root, "a: {" + fields + "}", web("")).compile().codes())
        .containsExactly("invalid-value");
    new Workspace(root).compile().says(words);
  }
}
