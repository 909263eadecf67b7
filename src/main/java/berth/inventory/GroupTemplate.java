package berth.inventory;

import berth.model.policy.NodeTemplate;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Provisioning;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Works out what Cluster Autoscaler knows of an empty node group of eksctl. */
final class GroupTemplate {
  private GroupTemplate() {}

  /** {@code stated} has the labels that eksctl gives the group. */
  static NodeTemplate of(
      Node cluster,
      Node group,
      boolean managed,
      SortedMap<String, List<String>> stated,
      Nodeset real) {
    Map<String, String> tags = cluster.get("metadata", "tags").textsByKey();
    tags.putAll(group.get("tags").textsByKey());
    boolean propagates = group.get("propagateASGTags").isTrue();
    SortedMap<String, List<String>> labels = new TreeMap<>(real.labels());
    labels.keySet().retainAll(List.of(Nodeset.ARCH, Nodeset.ZONE, Nodeset.REGION));
    labels.put(Nodeset.OS, List.of("linux"));
    real.provisioning().machines().stream()
        .limit(1)
        .forEach(first -> labels.put(Nodeset.TYPE, List.of(first.type())));
    // It asks EKS for a managed group's labels and taints. The tags of such a group reach its Auto
    // Scaling group only if they are propagated.
    List<Taint> taints = new ArrayList<>(managed ? real.taints() : List.of());
    if (propagates) {
      labels.putAll(stated);
    }
    if (propagates || !managed) {
      under("label/", tags).forEach((key, value) -> labels.put(key, List.of(value)));
      // The tags that eksctl writes for taints lack the effect, and the autoscaler skips those.
      under("taint/", tags)
          .forEach(
              (key, text) -> {
                int colon = text.indexOf(':');
                if (colon >= 0) {
                  taints.add(new Taint(key, text.substring(0, colon), text.substring(colon + 1)));
                }
              });
    }
    if (managed) {
      labels.putAll(stated);
    }
    Set<String> unknown =
        new TreeSet<>(
            List.of(Nodeset.HOSTNAME, Nodeset.ARCH, Nodeset.TYPE, Nodeset.ZONE, Nodeset.REGION));
    unknown.addAll(
        group.get("labels").fields().keySet().stream()
            .filter(key -> !stated.containsKey(key))
            .toList());
    Provisioning imagined =
        new Provisioning(
            true,
            new TreeMap<>(),
            Set.of(),
            unknown,
            Map.of(CloudLabels.EBS_ZONE, Nodeset.ZONE),
            Set.of(),
            List.of(),
            Optional.empty(),
            "");
    return new NodeTemplate(
        new Nodeset(labels, taints, imagined), under("resources/", tags).keySet());
  }

  private static Map<String, String> under(String sort, Map<String, String> tags) {
    String prefix = NodeTemplate.TAG + sort;
    Map<String, String> found = new TreeMap<>();
    tags.forEach(
        (tag, value) -> {
          if (tag.startsWith(prefix)) {
            found.put(tag.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
