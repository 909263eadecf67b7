package berth.compile.platform.dask;

import berth.compile.platform.Carrier;
import berth.compile.platform.Mounts;
import berth.compile.platform.Platform;
import berth.compile.platform.Survey;
import berth.load.Release;
import berth.model.workload.Workload;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Dask Gateway, which starts a scheduler and workers for each cluster that a user asks for. */
public final class DaskGateway implements Platform {
  private static final String SERVER = "dask-gateway-server";

  @Override
  public List<Carrier> runtimePods(Survey survey) {
    return carriers(survey, Optional.empty());
  }

  @Override
  public List<Carrier> runtimePodsOf(Release release, List<Workload> pods, Survey survey) {
    return carriers(survey, Optional.of(release));
  }

  private static List<Carrier> carriers(Survey survey, Optional<Release> release) {
    List<Carrier> carriers = new ArrayList<>();
    for (Mounts gateway : Mounts.inDeployments(survey.objects(), DaskGateway::isGateway)) {
      GatewayConfig config = GatewayConfig.read(gateway, survey.objects());
      Optional<Release> chart = release.map(whole -> whole.chartOf(gateway.owner()));
      for (ClusterPart part : ClusterPart.values()) {
        carriers.add(
            new DaskPods(gateway, part, part.of(config, gateway.owner(), chart, survey), chart));
      }
    }
    return carriers;
  }

  /** The controller is the same program, with a subcommand. */
  private static boolean isGateway(Node container) {
    List<String> words = Mounts.commandLine(container);
    return words.contains(SERVER) && !words.contains("kube-controller");
  }
}
