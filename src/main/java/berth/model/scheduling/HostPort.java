package berth.model.scheduling;

import berth.diagnostic.Position;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A port of the node that a pod takes.
 *
 * @param address empty for all of the node's addresses
 */
public record HostPort(long number, String protocol, String address, Position position) {
  /** Those of the containers and sidecars. The scheduler passes over other init containers. */
  public static List<HostPort> of(Pod pod) {
    if (pod.spec().isEmpty()) {
      return List.of();
    }
    Node spec = pod.spec().get();
    List<Node> containers = new ArrayList<>(spec.get("containers").items());
    for (Node init : spec.get("initContainers").items()) {
      if (init.get("restartPolicy").text().equals("Always")) {
        containers.add(init);
      }
    }
    List<HostPort> ports = new ArrayList<>();
    for (Node container : containers) {
      for (Node port : container.get("ports").items()) {
        Node number = port.get(pod.hostNetwork() ? "containerPort" : "hostPort");
        if (number.value() instanceof Number value && value.longValue() > 0) {
          String address = port.get("hostIP").text();
          ports.add(
              new HostPort(
                  value.longValue(),
                  port.get("protocol").textOr("TCP"),
                  address.equals("0.0.0.0") ? "" : address,
                  number.position()));
        }
      }
    }
    return ports;
  }

  /** The first of one pod's ports that another pod needs too. */
  public static Optional<HostPort> clash(List<HostPort> own, List<HostPort> others) {
    for (HostPort port : own) {
      for (HostPort other : others) {
        if (port.number == other.number
            && port.protocol.equals(other.protocol)
            && (port.address.isEmpty()
                || other.address.isEmpty()
                || port.address.equals(other.address))) {
          return Optional.of(port);
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return number + "/" + protocol;
  }
}
