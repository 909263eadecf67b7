package berth.inventory.found;

import berth.model.policy.PoolSize;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Taint;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes a pool's fields as a policy has them. */
public final class PoolText {
  private PoolText() {}

  /** The lines under the pool's name, not yet indented, without {@code gated}. */
  public static List<String> fields(FoundPool pool) {
    List<String> lines = new ArrayList<>();
    lines.add(pool.labels().isEmpty() ? "labels: {}" : "labels:");
    pool.labels().forEach((key, all) -> lines.add("  " + field(key, oneOrSeveral(all))));
    if (!pool.selectBy().isEmpty()) {
      lines.add(field("selectBy", pool.selectBy()));
    }
    taints("taints", pool.taints(), lines);
    taints("startupTaints", pool.startupTaints(), lines);
    List<String> types = pool.size().instanceTypes();
    if (!types.isEmpty() && !pool.labels().containsKey(PoolSize.TYPE_LABEL)) {
      lines.add(field("instanceType", oneOrSeveral(types)));
    }
    amounts("allocatable", pool.size().allocatable(), lines);
    amounts("reserved", pool.size().reserved(), lines);
    pool.minNodes().ifPresent(count -> lines.add(field("minNodes", count)));
    pool.maxNodes().ifPresent(count -> lines.add(field("maxNodes", count)));
    return lines;
  }

  /** As a quantity that means exactly this count. */
  public static String amount(String resource, long count) {
    String rounded = Quantities.format(resource, count);
    return rounded.endsWith("i") && count % Quantities.MEBIBYTE != 0
        ? Long.toString(count)
        : rounded;
  }

  private static void amounts(String name, Map<String, Long> amounts, List<String> lines) {
    StringJoiner all = new StringJoiner(", ", name + ": {", "}");
    amounts.forEach(
        (resource, count) -> all.add(Flow.of(resource) + ": " + amount(resource, count)));
    if (!amounts.isEmpty()) {
      lines.add(all.toString());
    }
  }

  private static void taints(String name, List<Taint> taints, List<String> lines) {
    if (!taints.isEmpty()) {
      lines.add(name + ":");
    }
    taints.forEach(taint -> lines.add("  - " + Flow.of(valueOf(taint))));
  }

  public static Map<String, Object> valueOf(Taint taint) {
    Map<String, Object> value =
        Nodes.map("key", taint.key(), "value", taint.value(), "effect", taint.effect());
    value.remove("value", "");
    return value;
  }

  private static Object oneOrSeveral(List<String> values) {
    return values.size() == 1 ? values.get(0) : values;
  }

  private static String field(String key, Object value) {
    return Flow.of(key) + ": " + Flow.of(value);
  }
}
