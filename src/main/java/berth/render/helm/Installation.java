package berth.render.helm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How a chart is installed, but for its values.
 *
 * @param apiVersions besides those that Helm takes every cluster to have
 * @param tests whether the chart's test pods are run
 * @param upgrades whether the chart is ever told of an upgrade; Argo CD renders only installs
 */
public record Installation(
    String name,
    String namespace,
    String kubernetesVersion,
    List<String> apiVersions,
    boolean tests,
    boolean upgrades,
    PostRenderers postRenderers) {

  /**
   * A HelmRelease's.
   *
   * @param kustomizations each with {@code patches} and {@code images}
   * @param strategy its {@code postRenderStrategy}; may be empty
   */
  public record PostRenderers(List<Map<String, Object>> kustomizations, String strategy) {
    public static final PostRenderers NONE = new PostRenderers(List.of(), "");

    public boolean seeHooks() {
      return !strategy.equals("nohooks");
    }
  }

  /** Fills in what the release itself does not say. */
  public Installation withDefaults(String version, List<String> apis) {
    return new Installation(
        name,
        namespace.isEmpty() ? "default" : namespace,
        kubernetesVersion.isEmpty() ? version : kubernetesVersion,
        apiVersions.isEmpty() ? apis : apiVersions,
        tests,
        upgrades,
        postRenderers);
  }

  public Installation withPostRenderer(Map<String, Object> kustomization) {
    List<Map<String, Object>> all = new ArrayList<>(postRenderers.kustomizations());
    all.add(kustomization);
    return new Installation(
        name,
        namespace,
        kubernetesVersion,
        apiVersions,
        tests,
        upgrades,
        new PostRenderers(all, postRenderers.strategy()));
  }
}
