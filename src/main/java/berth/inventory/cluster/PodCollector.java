package berth.inventory.cluster;

import berth.inventory.cluster.ClusterPod.Owner;
import berth.inventory.cluster.ClusterPod.Template;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Toleration;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps of each pod only what placement depends on, and that once for all that are alike. */
public final class PodCollector {
  private static final Set<String> ENDED = Set.of("Succeeded", "Failed");

  private final List<ClusterPod> pods = new ArrayList<>();
  private final Map<Map<String, Object>, Node> specs = new HashMap<>();
  private final Map<List<Object>, Template> templates = new HashMap<>();

  public void add(Node pod) {
    Node metadata = pod.get("metadata");
    if (ENDED.contains(pod.get("status", "phase").text())
        || metadata.get("deletionTimestamp").isPresent()) {
      return;
    }
    List<Owner> owners = owners(metadata);
    boolean daemon = owners.stream().anyMatch(owner -> owner.kind().equals("DaemonSet"));
    Node spec =
        specs.computeIfAbsent(
            essentials(pod.get("spec"), daemon), value -> Nodes.of(value, pod.position()));
    String namespace = metadata.get("namespace").textOr("default");
    Node labels = metadata.get("labels");
    String component =
        labels.get("component").textOr(labels.get("app.kubernetes.io/component").text());
    pods.add(
        new ClusterPod(
            metadata.get("name").text(),
            pod.get("spec", "nodeName").text(),
            ClusterNode.time(metadata.get("creationTimestamp")),
            templates.computeIfAbsent(
                List.of(namespace, owners, component, spec),
                key -> new Template(namespace, owners, component, spec))));
  }

  public List<ClusterPod> pods() {
    return pods;
  }

  /** A ReplicaSet and a scheduled Job are named for what made them. */
  private static List<Owner> owners(Node metadata) {
    List<Owner> owners = new ArrayList<>();
    for (Node reference : metadata.get("ownerReferences").items()) {
      String kind = reference.get("kind").text();
      String name = reference.get("name").text();
      // Static pods differ only in their node.
      owners.add(new Owner(kind, kind.equals("Node") ? "" : name));
      String stem = name.substring(0, Math.max(0, name.lastIndexOf('-')));
      if (kind.equals("ReplicaSet")) {
        owners.add(new Owner("Deployment", stem));
        owners.add(new Owner("Rollout", stem));
      } else if (kind.equals("Job")) {
        owners.add(new Owner("CronJob", stem));
      }
    }
    return owners;
  }

  private static Map<String, Object> essentials(Node spec, boolean daemon) {
    Map<String, Object> kept = fields(spec, "resources");
    kept.put("nodeSelector", spec.get("nodeSelector").textsByKey());
    kept.put(
        "tolerations",
        spec.get("tolerations").items().stream()
            .map(one -> Toleration.read(one).toValue())
            .toList());
    // The DaemonSet controller replaces the required affinity by the name of one node.
    kept.put(
        "nodeAffinity",
        fields(
            spec.get("affinity", "nodeAffinity"),
            daemon ? Preference.FIELD : RequiredAffinity.FIELD,
            Preference.FIELD));
    List<Object> containers = containers(spec.get("containers"));
    if (spec.get("overhead").isPresent()) {
      containers.add(Map.of("resources", Map.of("requests", spec.get("overhead").textsByKey())));
    }
    kept.put("containers", containers);
    kept.put("initContainers", containers(spec.get("initContainers")));
    return kept;
  }

  private static List<Object> containers(Node list) {
    List<Object> containers = new ArrayList<>();
    list.items().forEach(one -> containers.add(fields(one, "resources", "restartPolicy")));
    return containers;
  }

  private static Map<String, Object> fields(Node object, String... names) {
    Map<String, Object> fields = new HashMap<>();
    for (String name : names) {
      Object value = object.get(name).value();
      if (value != null) {
        fields.put(name, value);
      }
    }
    return fields;
  }
}
