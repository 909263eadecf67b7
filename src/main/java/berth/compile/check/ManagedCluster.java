package berth.compile.check;

import berth.diagnostic.Position;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A managed Kubernetes whose admission berth knows, told by the labels and taints of its nodes. */
enum ManagedCluster {
  GKE,
  AKS,
  EKS,
  OTHER;

  private static final String ARCH = "kubernetes.io/arch";
  private static final String SANDBOX = "sandbox.gke.io/runtime";
  private static final String GVISOR = "gvisor";

  static ManagedCluster of(List<Nodeset> pools) {
    for (Nodeset nodes : pools) {
      List<String> keys = new ArrayList<>(nodes.labels().keySet());
      for (Taint taint : nodes.taints()) {
        keys.add(taint.key());
      }
      for (String key : keys) {
        if (key.startsWith("cloud.google.com/gke-") || key.equals(SANDBOX)) {
          return GKE;
        }
        if (key.startsWith("kubernetes.azure.com/")) {
          return AKS;
        }
        if (key.startsWith("eks.amazonaws.com/")
            || key.startsWith("alpha.eksctl.io/")
            || key.startsWith("karpenter.k8s.aws/")) {
          return EKS;
        }
      }
    }
    return OTHER;
  }

  boolean toleratesExtendedResources() {
    return this != OTHER;
  }

  /** Whether PodNodeSelector and PodTolerationRestriction are known to run. */
  boolean readsNamespaces() {
    return this == AKS;
  }

  /** GKE taints its Arm nodes, and lets a pod past that asks for them. */
  List<SourcedSetting> additionsTo(Placement placement, Position at) {
    return this == GKE && placement.names(ARCH, "arm64")
        ? List.of(
            new SourcedSetting(new Taint(ARCH, "arm64", Taint.NO_SCHEDULE).toleration(), "GKE", at))
        : List.of();
  }

  /** What a RuntimeClass adds that comes with the cluster. */
  Optional<List<SourcedSetting>> runtimeClass(String name, Position at) {
    if (this != GKE || !name.equals(GVISOR)) {
      return Optional.empty();
    }
    String origin = "GKE's RuntimeClass " + GVISOR;
    return Optional.of(
        List.of(
            new SourcedSetting(new Selection(SANDBOX, GVISOR), origin, at),
            new SourcedSetting(
                new Taint(SANDBOX, GVISOR, Taint.NO_SCHEDULE).toleration(), origin, at)));
  }
}
