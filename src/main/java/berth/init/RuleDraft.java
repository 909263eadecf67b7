package berth.init;

import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A rule to write. Values are copied as they stand, so that the policy's reader finds their faults.
 *
 * @param origin where its values come from
 * @param scope its {@code match} and whatever else says where it applies
 */
record RuleDraft(
    String name, String origin, Map<String, Object> scope, Map<String, Object> settings) {

  /** Without the settings that are empty. A null in a selector is Helm's way to unset a key. */
  static Map<String, Object> settings(Node selector, Node... tolerationLists) {
    Map<String, Object> settings = Nodes.map();
    Map<String, Node> labels = new LinkedHashMap<>(selector.fields());
    labels.values().removeIf(Node::isNull);
    if (selector instanceof Node.Mapping ? !labels.isEmpty() : selector.isPresent()) {
      settings.put("nodeSelector", labels.isEmpty() ? selector : labels);
    }
    List<Node> tolerations = new ArrayList<>();
    for (Node list : tolerationLists) {
      tolerations.addAll(items(list));
    }
    if (!tolerations.isEmpty()) {
      settings.put("tolerations", tolerations);
    }
    return settings;
  }

  /** Whatever stands where a list should is kept as its one item, so that it is not lost. */
  static List<Node> items(Node list) {
    boolean single = !list.text().isEmpty() || !list.fields().isEmpty();
    return single ? List.of(list) : list.items();
  }
}
