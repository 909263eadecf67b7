package berth.compile.platform.onyxia;

import berth.compile.helm.Release;
import berth.compile.platform.Carrier;
import berth.compile.platform.Mounts;
import berth.compile.platform.Platform;
import berth.compile.platform.Survey;
import berth.compile.platform.charts.ChartPods;
import berth.model.policy.PodFields;
import berth.model.scheduling.Pod;
import berth.model.workload.PlatformRole;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Onyxia, whose users launch Helm charts through a form that the instance's schemas shape. */
public final class Onyxia implements Platform {
  private static final int LONGEST_NAME = 63;

  @Override
  public List<Carrier> runtimePods(Survey survey) {
    List<Carrier> instances = new ArrayList<>();
    for (Manifest manifest : survey.base().manifests()) {
      Optional<Mounts> api =
          manifest.is("apps", "Deployment")
              ? Mounts.ofImage(manifest, "onyxia-api")
              : Optional.empty();
      if (api.isPresent()) {
        SchemaStore store = new MountedSchemas(api.get(), survey.base());
        instances.add(new Services(store, manifest, survey.namespaceOf(manifest), survey));
      }
    }
    return instances;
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
