package berth.compile.platform.onyxia;

import berth.compile.platform.Carrier;
import berth.compile.platform.Mounts;
import berth.compile.platform.Platform;
import berth.compile.platform.Survey;
import berth.compile.platform.VersionCeiling;
import berth.compile.platform.charts.ChartPods;
import berth.load.Release;
import berth.model.policy.PodFields;
import berth.model.scheduling.Pod;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifests;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Onyxia, whose users launch Helm charts through a form that the instance's schemas shape. */
public final class Onyxia implements Platform {
  private static final int LONGEST_NAME = 63;

  @Override
  public List<Carrier> runtimePods(Survey survey) {
    return apisIn(survey.objects())
        .<Carrier>map(
            api ->
                new Services(
                    new MountedSchemas(api, survey.objects()),
                    api.owner(),
                    survey.namespaceOf(api.owner()),
                    survey))
        .toList();
  }

  @Override
  public List<Carrier> runtimePodsOf(Release release, List<Workload> pods, Survey survey) {
    return apisIn(survey.objects())
        .<Carrier>map(
            api ->
                new Services(
                    new ValueSchemas(release.chartOf(api.owner())),
                    release.manifest(),
                    survey.namespaceOf(api.owner()),
                    survey))
        .toList();
  }

  static Stream<Mounts> apisIn(Manifests objects) {
    return objects.all().stream()
        .filter(manifest -> manifest.is("apps", "Deployment"))
        .flatMap(deployment -> Mounts.ofImage(deployment, "onyxia-api").stream());
  }

  @Override
  public boolean knowsChart(String name, String version) {
    return name.equals("onyxia")
        && VersionCeiling.startsBelow(version, OnyxiaVersions.FIRST_UNKNOWN);
  }

  @Override
  public List<Carrier> chartPods(Release release, Survey survey) {
    if (!release.chart().equals("onyxia")) {
      return List.of();
    }
    List<ChartPods.Slot> slots = new ArrayList<>();
    for (String section : List.of("api", "onboarding", "web")) {
      if (!section.equals("onboarding") || release.values().get(section, "enabled").isTrue()) {
        WorkloadId id =
            new WorkloadId("Deployment", release.namespace(), deploymentName(release, section), "");
        slots.add(
            ChartPods.slot(
                release,
                id,
                PlatformRole.NONE,
                Pod.plain(false),
                PodFields.STANDARD.under(Pointer.of(section))));
      }
    }
    return List.of(
        new ChartPods(release, slots, true),
        new Services(new ValueSchemas(release), release.manifest(), release.namespace(), survey));
  }

  /** The name that the chart gives the Deployment of a section of its values. */
  static String deploymentName(Release release, String section) {
    String suffix = release.values().get(section, "name").textOr(section);
    return shortened(shortened(release.fullName()) + "-" + suffix);
  }

  private static String shortened(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_NAME)).replaceFirst("-$", "");
  }
}
