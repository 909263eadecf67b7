package berth.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.CapacitySamples;
import berth.testing.Workspace;
import java.nio.file.Path;

/** Files that define pools, and a project that reads them. */
final class PoolSamples {
  static final String FILE = "infra/pools.yaml";
  static final String MANIFESTS = "bases/app/manifests.yaml";
  static final String POLICY = "policies/test.yaml";
  static final String PROVED = "Every workload has a pool.";

  private PoolSamples() {}

  static String cluster(String rest) {
    return "apiVersion: eksctl.io/v1alpha5\n"
        + "kind: ClusterConfig\n"
        + "metadata: {name: one, region: eu-west-1}\n"
        + rest
        + "\n";
  }

  /** With its node class. {@code spec} has the fields of its template's spec, in flow style. */
  static String nodePool(String name, String spec) {
    return """
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: %1$s}
    spec:
      template:
        metadata: {labels: {team: %1$s}}
        spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: %1$s}, %2$s}
    ---
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: %1$s}
    spec: {amiSelectorTerms: [{alias: al2023@latest}]}
    """
        .formatted(name, spec);
  }

  static String web(String podFields) {
    return CapacitySamples.pods(
        "Deployment",
        "web",
        podFields.contains("containers") ? podFields : CapacitySamples.PLAIN + ", " + podFields);
  }

  static Workspace project(Path root, String file, String more, String... manifests) {
    return new Workspace(root)
        .write(FILE, file)
        .base("app", manifests)
        .region("test", "apps: {app: {base: bases/app}}\npoolsFrom: [" + FILE + "]\n" + more);
  }

  static void assertProved(Workspace project) {
    Workspace.Run run = project.compile().succeeds();
    assertThat(run.err()).isEmpty();
    assertThat(run.out()).contains(PROVED);
  }

  /**
   * The indented lines that a run printed with this in them, as the entries of a flow collection.
   */
  static String printed(String output, String part) {
    return String.join(
        ", ",
        output
            .lines()
            .filter(line -> line.contains(part))
            .map(line -> line.strip().replaceFirst("^- ", ""))
            .distinct()
            .toList());
  }
}
