package berth.testing;

import java.nio.file.Path;

/** Small manifests. Pod fields are given in flow style, without the braces. */
public final class Samples {
  public static final String GATE_KEY = "nidhogg.uswitch.com/jhub.continuous-image-puller";

  private Samples() {}

  public static String deployment(String name, String podFields) {
    return workload("apps/v1", "Deployment", name, podFields);
  }

  public static String daemonSet(String name, String podFields) {
    return workload("apps/v1", "DaemonSet", name, podFields);
  }

  public static String workload(String apiVersion, String kind, String name, String podFields) {
    return """
    apiVersion: %s
    kind: %s
    metadata:
      name: %s
    spec:
      template:
        metadata: {labels: {app: %s}}
        spec: {containers: [{name: main, image: main}], %s}
    """
        .formatted(apiVersion, kind, name, name, podFields);
  }

  /** A project with the repository's example bases at {@code bases/}. */
  public static Workspace withExampleBases(Path root) {
    return new Workspace(root).copy(Path.of("examples/bases"), "bases");
  }

  /** The repository's own project, without its overlays. */
  public static Workspace exampleProject(Path root) {
    return new Workspace(root)
        .copy(Path.of("examples/bases"), "examples/bases")
        .copy(Path.of("policies"), "policies");
  }
}
