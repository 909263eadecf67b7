package berth.init;

import berth.model.scheduling.Taint;
import io.fabric8.kubernetes.api.model.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a node shows the scheduler. */
record ClusterNode(String name, NavigableMap<String, String> labels, List<Taint> taints) {
  static ClusterNode of(Node node) {
    NavigableMap<String, String> labels = new TreeMap<>();
    Map<String, String> given =
        Objects.requireNonNullElse(node.getMetadata().getLabels(), Map.of());
    given.forEach((key, value) -> labels.put(key, text(value)));
    List<Taint> taints = new ArrayList<>();
    if (node.getSpec() != null && node.getSpec().getTaints() != null) {
      for (io.fabric8.kubernetes.api.model.Taint taint : node.getSpec().getTaints()) {
        if (taint != null) {
          taints.add(
              new Taint(text(taint.getKey()), text(taint.getValue()), text(taint.getEffect())));
        }
      }
    }
    taints.sort(Comparator.comparing(Taint::toString));
    return new ClusterNode(text(node.getMetadata().getName()), labels, taints);
  }

  private static String text(@Nullable String value) {
    return Objects.requireNonNullElse(value, "");
  }
}
