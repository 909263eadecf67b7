package berth.inventory;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.model.policy.KubernetesShapes;
import berth.model.policy.Provenance;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import berth.yaml.shape.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;

/** Reads the fields of one imported pool, and keeps the lines that they stand on. */
final class PoolFields {
  private static final List<String> EFFECTS =
      List.of(Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE);

  private final Diagnostics faults;
  private final Map<String, Position> lines = new HashMap<>();

  PoolFields(Diagnostics faults) {
    this.faults = faults;
  }

  Map<String, Position> lines() {
    return lines;
  }

  /** Whether a sync or a script has yet to fill it in. */
  static boolean isVariable(String text) {
    return text.contains("$");
  }

  void refuse(Node at, String message, String remedy) {
    faults.addOrGiveUp(Diagnostic.of(Code.INVALID_IMPORT, at.position(), message, remedy));
  }

  /** A label's value, a key or a name. */
  String text(Node value, Shape.Text shape) {
    if (value instanceof Node.Mapping
        || value instanceof Node.Sequence
        || !(shape.accepts(value.text()) || isVariable(value.text()))) {
      refuse(value, "this is not " + shape.noun(), shape.rule());
    }
    return value.text();
  }

  List<Node> list(Node owner, String field) {
    Node list = owner.get(field);
    if (list.isPresent() && !(list instanceof Node.Sequence)) {
      refuse(list, "`" + field + "` must be a list", "Put `- ` before each item.");
    }
    return list.items();
  }

  OptionalInt count(Node number, String line) {
    if (number.isNull() || isVariable(number.text())) {
      return OptionalInt.empty();
    }
    long count = Requirement.integer(number.text()).orElse(-1);
    if (count < 0 || count > Integer.MAX_VALUE) {
      refuse(number, "this is not a number of nodes", "Write a whole number.");
      return OptionalInt.empty();
    }
    lines.put(line, number.position());
    return OptionalInt.of((int) count);
  }

  SortedMap<String, String> labels(Node labels) {
    if (labels.isPresent() && !(labels instanceof Node.Mapping)) {
      refuse(labels, "`labels` must be a map", "Write `key: value` lines.");
    }
    for (Node.Scalar key : labels.keys()) {
      lines.put(text(key, KubernetesShapes.LABEL_KEY), key.position());
      text(labels.get(key.written()), KubernetesShapes.LABEL_VALUE);
    }
    return labels.textsByKey();
  }

  List<Taint> taints(Node owner, String field) {
    List<Taint> taints = new ArrayList<>();
    for (Node item : list(owner, field)) {
      taints.add(taint(item.get("key"), item.get("value"), item.get("effect")));
    }
    return taints;
  }

  Taint taint(Node key, Node value, Node effect) {
    if (!EFFECTS.contains(effect.text()) && !isVariable(effect.text())) {
      refuse(
          effect,
          "this taint has no valid `effect`",
          "Use one of " + String.join(", ", EFFECTS) + ".");
    }
    Taint taint =
        new Taint(
            text(key, KubernetesShapes.LABEL_KEY),
            text(value, KubernetesShapes.LABEL_VALUE),
            effect.text());
    lines.put(Provenance.lineOf(taint), key.position());
    return taint;
  }

  /** A field that is passed over for a slip in its name could hide a taint. */
  void refuseSlips(Node owner, List<String> fields) {
    for (Node.Scalar key : owner.keys()) {
      for (String field : fields.contains(key.written()) ? List.<String>of() : fields) {
        if (field.equalsIgnoreCase(key.written()) || field.equalsIgnoreCase(key.written() + "s")) {
          refuse(key, "there is no field `" + key.written() + "`", "Did you mean `" + field + "`?");
        }
      }
    }
  }
}
