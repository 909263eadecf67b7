package berth.compile.platform.binder;

import berth.compile.platform.Carrier;
import berth.compile.platform.Mounts;
import berth.compile.platform.Platform;
import berth.compile.platform.Survey;
import berth.load.Release;
import berth.model.workload.PlatformRole;
import berth.model.workload.Role;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** BinderHub, as the charts binderhub and binderhub-service deploy it. It starts a pod a build. */
public final class BinderHub implements Platform {

  @Override
  public PlatformRole platformRoleOf(Manifest manifest) {
    if (!manifest.is("apps", "DaemonSet")) {
      return PlatformRole.NONE;
    }
    Node labels = manifest.node().get("spec", "template", "metadata", "labels");
    if (labels.get("app").text().equals("binder")) {
      return switch (labels.get("component").text()) {
        case "image-builder", "dind" -> PlatformRole.BUILD_ENGINE;
        case "image-cleaner" -> PlatformRole.IMAGE_CLEANER;
        default -> PlatformRole.NONE;
      };
    }
    return labels.get("app.kubernetes.io/component").text().equals("docker-api")
            && manifest.labelsWith(labels).values().stream()
                .anyMatch(label -> label.startsWith("binderhub-service"))
        ? PlatformRole.BUILD_ENGINE
        : PlatformRole.NONE;
  }

  @Override
  public List<Carrier> runtimePods(Survey survey) {
    return carriers(survey, Optional.empty(), List.of());
  }

  @Override
  public List<Carrier> runtimePodsOf(Release release, List<Workload> pods, Survey survey) {
    return carriers(survey, Optional.of(release), pods);
  }

  private static List<Carrier> carriers(
      Survey survey, Optional<Release> release, List<Workload> pods) {
    List<Carrier> carriers = new ArrayList<>();
    for (Mounts binder : Mounts.inDeployments(survey.objects(), BinderConfig::isReadBy)) {
      BinderConfig config = BinderConfig.read(binder, survey.objects());
      List<Workload> agents =
          pods.stream()
              .filter(pod -> pod.platformRole().roles().contains(Role.BUILD.id()))
              .filter(pod -> !config.isService() && "binder".equals(pod.labels().get("app")))
              .toList();
      Optional<Release> chart = release.map(whole -> whole.chartOf(binder.owner()));
      carriers.add(
          new BuildPods(
              binder, config, config.buildPod(binder.owner(), chart, survey), agents, chart));
    }
    return carriers;
  }
}
