package berth.compile.platform.jupyterhub;

import berth.model.scheduling.Quantities;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The containers and resources that the chart's templates give its own pods. */
record ComponentSpec(HubValues values) {
  Node of(Component component) {
    return switch (component) {
      case HUB -> hub();
      case PROXY -> spec("proxy.chp", List.of(container("chp", "proxy.chp")));
      case AUTOHTTPS ->
          spec(
              "proxy.traefik",
              List.of(
                  container("traefik", "proxy.traefik"),
                  container("secret-sync", "proxy.secretSync")));
      case USER_SCHEDULER ->
          spec(
              "scheduling.userScheduler",
              List.of(container("kube-scheduler", "scheduling.userScheduler")));
      case AWAITER ->
          spec("prePuller.hook", List.of(container("hook-image-awaiter", "prePuller.hook")));
      case PLACEHOLDER -> spec("scheduling.userPlaceholder", List.of(placeholder()));
      // Its init containers have the same resources, and run one at a time.
      case HOOK_PULLER, CONTINUOUS_PULLER ->
          spec("prePuller", List.of(container("pause", "prePuller")));
    };
  }

  private Node hub() {
    List<Node> containers = new ArrayList<>(values.get("hub.extraContainers").items());
    containers.add(container("hub", "hub"));
    return spec("hub", containers);
  }

  /** By default it gets the users' amounts as they are written, so that its 1G is 10^9 bytes. */
  private Node placeholder() {
    Node own = container("pause", "scheduling.userPlaceholder");
    if (!Nodes.isEmpty(own.get("resources"))) {
      return own;
    }
    for (Map.Entry<String, String> sort :
        Map.of("requests", "guarantee", "limits", "limit").entrySet()) {
      Map<String, Node> amounts = new TreeMap<>();
      for (String resource : List.of(Quantities.CPU, Quantities.MEMORY)) {
        Node amount = values.get("singleuser." + resource + "." + sort.getValue());
        if (!amount.textOr("0").equals("0")) {
          amounts.put(resource, amount);
        }
      }
      amounts.putAll(values.get("singleuser.extraResource." + sort.getValue() + "s").fields());
      Node map = new Node.Mapping(amounts, List.of(), values.holder());
      own = Nodes.with(own, Pointer.of("resources", sort.getKey()), map);
    }
    return own;
  }

  private Node container(String name, String section) {
    Node named = Nodes.of(Map.of("name", name), values.holder());
    return Nodes.with(named, Pointer.of("resources"), values.get(section + ".resources"));
  }

  private Node spec(String section, List<Node> containers) {
    Map<String, Node> fields = new LinkedHashMap<>();
    fields.put("containers", new Node.Sequence(containers, values.holder()));
    fields.put("initContainers", values.get(section + ".initContainers"));
    fields.put("volumes", values.get(section + ".extraVolumes"));
    fields.putAll(values.get(section + ".extraPodSpec").fields());
    return new Node.Mapping(fields, List.of(), values.holder());
  }
}
