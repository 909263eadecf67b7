package berth.load.tree;

import berth.load.Followed;
import berth.load.Release.Sight;
import berth.model.policy.Cluster;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Tells which cluster an Argo CD Application deploys to. */
record Destinations(Optional<Cluster> region) {
  enum Target {
    REGION,
    /** The cluster that Argo CD runs in, if that is not the region's. It may sync more. */
    HUB,
    OTHER,
    UNKNOWN
  }

  /** Where the entry's own objects go. */
  Target ofEntry() {
    return region.isEmpty() || sameServer(region.get().server(), Cluster.LOCAL.server())
        ? Target.REGION
        : Target.HUB;
  }

  /** {@code here} is the cluster that holds the object. */
  Target of(Manifest object, Target here) {
    Node destination = object.node().get("spec", "destination");
    if (!Followed.isApplication(object)
        || nameOf(object).isEmpty()
        || names(destination, Cluster.LOCAL)) {
      return here;
    }
    return region
        .map(cluster -> names(destination, cluster) ? Target.REGION : Target.OTHER)
        .orElse(Target.UNKNOWN);
  }

  static Sight.Unseen unknown(Manifest application) {
    boolean byServer = !application.node().get("spec", "destination", "server").text().isEmpty();
    return new Sight.Unseen(
        "it deploys to the cluster `" + nameOf(application) + "`, which may be this region's",
        "Say which cluster the region is: `cluster: {"
            + (byServer ? "server: \"" : "name: \"")
            + nameOf(application)
            + "\"}` for that one, or `cluster: {}` for the one that Argo CD runs in.");
  }

  static String nameOf(Manifest application) {
    Node destination = application.node().get("spec", "destination");
    return destination.get("server").textOr(destination.get("name").text());
  }

  private static boolean names(Node destination, Cluster cluster) {
    return destination.get("name").text().equals(cluster.name())
        || sameServer(destination.get("server").text(), cluster.server());
  }

  private static boolean sameServer(String one, String other) {
    return StringUtils.stripEnd(one, "/").equals(StringUtils.stripEnd(other, "/"));
  }
}
