package berth.compile.platform.jupyterhub;

import berth.compile.platform.Carrier;
import berth.compile.platform.Platform;
import berth.compile.platform.Survey;
import berth.load.Release;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** JupyterHub, as the zero-to-jupyterhub chart deploys it. */
public final class JupyterHub implements Platform {
  static final String CHART = "jupyterhub";

  @Override
  public PlatformRole platformRoleOf(Manifest manifest) {
    if (!manifest.group().equals("apps") && !manifest.group().equals("batch")) {
      return PlatformRole.NONE;
    }
    Map<String, String> labels = labelsOf(manifest);
    return Component.of(labels, manifest.kind())
        .filter(component -> !component.hasCommonName() || isOfChart(labels))
        .map(Component::platformRole)
        .orElse(PlatformRole.NONE);
  }

  /** The chart's values, if this is the Secret that the hub reads them from. */
  public static Optional<Node> valuesIn(Manifest manifest) {
    return manifest.is("", "Secret") ? HubSecret.parse(manifest.node()) : Optional.empty();
  }

  static Map<String, String> labelsOf(Manifest manifest) {
    return manifest.labelsWith(manifest.node().get("spec", "template", "metadata", "labels"));
  }

  /**
   * {@code nameOverride} changes the app's name, but neither the chart's nor the hub's own labels.
   */
  private static boolean isOfChart(Map<String, String> labels) {
    for (Map.Entry<String, String> label : labels.entrySet()) {
      boolean says =
          switch (label.getKey()) {
            case "app", "app.kubernetes.io/name" -> label.getValue().equals(CHART);
            case "chart", "helm.sh/chart" -> label.getValue().startsWith(CHART + "-");
            default -> label.getKey().equals("hub.jupyter.org/network-access-singleuser");
          };
      if (says) {
        return true;
      }
    }
    return false;
  }

  @Override
  public List<Carrier> runtimePods(Survey survey) {
    return hubsIn(survey).map(hub -> RenderedHub.of(hub, survey)).toList();
  }

  @Override
  public List<Carrier> runtimePodsOf(Release release, List<Workload> pods, Survey survey) {
    return hubsIn(survey).map(hub -> HubInRelease.of(release, hub, pods, survey)).toList();
  }

  private Stream<Manifest> hubsIn(Survey survey) {
    return survey.objects().all().stream()
        .filter(manifest -> platformRoleOf(manifest) == PlatformRole.CORE)
        .filter(core -> Component.of(labelsOf(core), core.kind()).orElseThrow() == Component.HUB);
  }

  @Override
  public boolean knowsChart(String name, String version) {
    // One that is too old is refused by name, with no need to render it.
    return name.equals(CHART)
        && (ChartVersion.of(version).isKnown() || ChartVersion.of(version).isTooOld());
  }

  @Override
  public List<Carrier> chartPods(Release release, Survey survey) {
    return release.chart().equals(CHART) ? HubRelease.carriers(release, survey) : List.of();
  }
}
