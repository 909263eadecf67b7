package berth.model.scheduling;

import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What a pod brings to the scheduler besides its placement.
 *
 * @param daemon whether a DaemonSet makes it
 * @param nodeName set when the pod bypasses the scheduler
 * @param extendedResources such as {@code nvidia.com/gpu}
 * @param spec its PodSpec before any policy; empty where berth knows only its placement
 * @param partial whether values that berth cannot read may add to the spec
 */
public record Pod(
    boolean daemon,
    boolean hostNetwork,
    String nodeName,
    SortedSet<String> extendedResources,
    Optional<Node> spec,
    boolean partial) {
  private static final String NODE = "node.kubernetes.io/";

  public Pod(
      boolean daemon,
      boolean hostNetwork,
      String nodeName,
      SortedSet<String> extendedResources,
      Optional<Node> spec) {
    this(daemon, hostNetwork, nodeName, extendedResources, spec, false);
  }

  /** The same pod, with this for its spec. */
  public Pod withSpec(Node known, boolean mayGrow) {
    return new Pod(daemon, hostNetwork, nodeName, extendedResources, Optional.of(known), mayGrow);
  }

  public static Pod plain(boolean daemon) {
    return new Pod(daemon, false, "", new TreeSet<>(), Optional.empty());
  }

  public static Pod read(Node podSpec, boolean daemon) {
    SortedSet<String> extended = new TreeSet<>();
    List<Node> holders = new ArrayList<>(podSpec.get("containers").items());
    holders.addAll(podSpec.get("initContainers").items());
    for (Node holder : holders) {
      extended.addAll(extendedResources(holder.get("resources", "requests")));
      extended.addAll(extendedResources(holder.get("resources", "limits")));
    }
    return new Pod(
        daemon,
        podSpec.get("hostNetwork").isTrue(),
        podSpec.get("nodeName").text(),
        extended,
        Optional.of(podSpec));
  }

  /** The extended resources in a map of quantities. An entry that is no quantity asks for none. */
  public static SortedSet<String> extendedResources(Node quantities) {
    SortedSet<String> names = new TreeSet<>();
    for (Map.Entry<String, Node> entry : quantities.fields().entrySet()) {
      String name = entry.getKey();
      if (Quantities.isExtended(name)
          && Quantities.parse(entry.getValue())
              .filter(amount -> amount.signum() >= 0)
              .isPresent()) {
        names.add(name);
      }
    }
    return names;
  }

  /** What the DaemonSet controller and the admission plugins add to the pod's own tolerations. */
  List<Toleration> addedTolerations(List<Toleration> own, boolean extendedResourceToleration) {
    List<Toleration> added = new ArrayList<>();
    for (String state : List.of("not-ready", "unreachable")) {
      Toleration usual = Toleration.exists(NODE + state, Taint.NO_EXECUTE);
      // Admission leaves it out if the pod has one for that key and effect, whatever its value.
      if (daemon || own.stream().noneMatch(usual::overlaps)) {
        added.add(usual);
      }
    }
    if (daemon) {
      for (String state :
          List.of("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")) {
        added.add(Toleration.exists(NODE + state, Taint.NO_SCHEDULE));
      }
      if (hostNetwork) {
        added.add(Toleration.exists(NODE + "network-unavailable", Taint.NO_SCHEDULE));
      }
    }
    if (extendedResourceToleration) {
      for (String resource : toleratedOnAdmission()) {
        added.add(Toleration.exists(resource, Taint.NO_SCHEDULE));
      }
    }
    return added;
  }

  /**
   * The taint keys that the ExtendedResourceToleration plugin opens. It comes too late for a
   * DaemonSet, whose controller makes no pod for a node that the template does not tolerate.
   */
  Set<String> toleratedOnAdmission() {
    return daemon ? Set.of() : extendedResources;
  }
}
