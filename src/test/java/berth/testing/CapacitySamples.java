package berth.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Manifests that the API server takes, for tests of fit and of node agents. */
public final class CapacitySamples {
  public static final String CSI_PLUGIN =
      """
      containers: [{name: registrar, image: "csi-node-driver-registrar:v2", \
      args: [--kubelet-registration-path=/var/lib/kubelet/plugins/disk.example.com/csi.sock]}]\
      """;
  public static final String DEVICE_PLUGIN =
      "containers: [{name: main, image: \"nvcr.io/nvidia/k8s-device-plugin:v0.17.0\"}]";
  public static final String CILIUM =
      "containers: [{name: main, image: \"quay.io/cilium/cilium:v1\"}]";
  public static final String CILIUM_TAINT =
      "{key: node.cilium.io/agent-not-ready, effect: NoSchedule}";
  public static final String PLAIN = asking("");

  private CapacitySamples() {}

  /** The pod field {@code containers}, with one container that has these resources. */
  public static String asking(String resources) {
    return "containers: [{name: main, image: main, resources: {" + resources + "}}]";
  }

  /** Pod fields are in flow style, without the braces. */
  public static String pods(String kind, String name, String podFields) {
    return """
    apiVersion: apps/v1
    kind: %1$s
    metadata: {name: %2$s}
    spec:
      selector: {matchLabels: {app: %2$s}}
      template:
        metadata: {labels: {app: %2$s}}
        spec: {%3$s}
    """
        .formatted(kind, name, podFields);
  }

  public static String limitRange(String item) {
    return "{apiVersion: v1, kind: LimitRange, metadata: {name: bounds}, spec: {limits: ["
        + item
        + "]}}";
  }

  /** The region {@code test}, with these pools, and one app of these manifests. */
  public static Workspace project(Path root, String pools, String... manifests) {
    return new Workspace(root)
        .base("app", manifests)
        .region("test", "apps: {app: {base: bases/app}}\npools: {" + pools + "}\n");
  }

  /** Puts the rules that the run printed into a Policy. */
  public static Workspace withPrintedRules(Workspace project, Workspace.Run run) {
    List<String> rules =
        Pattern.compile("Add the rule `([^`]*)`")
            .matcher(run.err())
            .results()
            .map(found -> found.group(1))
            .toList();
    return project.policy("remedies", "rules: " + rules);
  }
}
