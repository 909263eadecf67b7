package berth.platform.onyxia;

import berth.platform.Delivery;
import berth.policy.OnyxiaForms.Mode;
import berth.resolve.Placed;
import berth.resolve.PoolChoice;
import berth.scheduling.Given;
import berth.scheduling.Preference;
import berth.scheduling.RequiredAffinity;
import berth.scheduling.Requirement;
import berth.scheduling.Selection;
import berth.scheduling.Setting;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes a node selector's schema. The operator's own, if there is one, keeps its other keys. */
final class SelectorSchema {
  private final Map<String, Object> schema;
  private final Map<String, Object> properties = new TreeMap<>();
  private final SortedSet<String> required;
  private final SortedSet<String> constants = new TreeSet<>();

  private SelectorSchema(Node own, Mode mode) {
    schema = Schemas.start("Node selector", "object", mode == Mode.LOCKED && own.isNull());
    schema.put(
        "additionalProperties",
        mode == Mode.DEFAULT || own.isPresent() ? Nodes.map("type", "string") : false);
    Nodes.copyFields(own, schema);
    Nodes.copyFields(own.get("properties"), properties);
    if (mode != Mode.LOCKED) {
      schema.put("x-onyxia", Nodes.map("hidden", false));
    }
    required = new TreeSet<>(own.get("required").texts());
    // A constant object could take no further key, so its keys become constants one by one.
    if (schema.remove("const") != null) {
      schema.put("additionalProperties", false);
      own.get("const")
          .textsByKey()
          .forEach((key, value) -> select(new Selection(key, value), Mode.LOCKED));
    }
  }

  static Map<String, Object> of(Node own, Placed placed, Mode mode, Delivery delivery) {
    SelectorSchema selector = new SelectorSchema(own, mode);
    Map<String, String> defaults = new TreeMap<>(placed.placement().nodeSelector());
    defaults.forEach(
        (key, value) ->
            selector.properties.putIfAbsent(key, Nodes.map("type", "string", "default", value)));
    for (Setting setting : placed.wanted()) {
      if (setting instanceof Selection selection) {
        selector.select(selection, mode);
      }
    }
    for (Given change : placed.changes()) {
      Optional<PoolChoice> pools = placed.pools().filter(choice -> choice.given().contains(change));
      if (change.setting() instanceof RequiredAffinity
          && pools.isPresent()
          && mode != Mode.LOCKED) {
        if (!selector.offer(pools.get(), mode, defaults)) {
          delivery.refuse(
              placed,
              change,
              "the pools are not told apart by the same labels",
              "Give them the same `selectBy`.");
        }
      } else if (change.setting() instanceof RequiredAffinity
          || change.setting() instanceof Preference) {
        delivery.refuse(
            placed,
            change,
            "Onyxia has no schema for affinity",
            "Use `nodeSelector` or one pool, or let users pick among the pools with `onyxia: {mode:"
                + " choice}`.");
      }
    }
    return selector.finish(defaults);
  }

  private void select(Selection selection, Mode mode) {
    String key = selection.key();
    required.remove(key);
    constants.remove(key);
    if (selection.value() == null) {
      properties.remove(key);
      return;
    }
    Map<String, Object> property = Nodes.map("type", "string", "default", selection.value());
    if (mode != Mode.DEFAULT) {
      property.put("const", selection.value());
      required.add(key);
      constants.add(key);
    }
    properties.put(key, property);
  }

  /**
   * Makes a drop-down of each label, with the first pool that suits the defaults chosen. False if
   * it cannot.
   */
  private boolean offer(PoolChoice choice, Mode mode, Map<String, String> defaults) {
    List<List<Requirement>> pools =
        choice.pools().stream().map(pool -> pool.declared().selector()).toList();
    if (pools.stream().map(pool -> pool.stream().map(Requirement::key).toList()).distinct().count()
        > 1) {
      return false;
    }
    List<Requirement> first =
        pools.stream().filter(pool -> suits(pool, defaults)).findFirst().orElse(pools.get(0));
    for (int i = 0; i < pools.get(0).size(); i++) {
      String key = pools.get(0).get(i).key();
      int column = i;
      List<String> values =
          pools.stream().flatMap(pool -> pool.get(column).values().stream()).distinct().toList();
      if (!constants.contains(key)) {
        Map<String, Object> property = Schemas.oneOf(values);
        if (!first.get(i).values().contains(defaults.getOrDefault(key, ""))) {
          defaults.put(key, first.get(i).values().get(0));
        }
        property.put("default", defaults.get(key));
        properties.put(key, property);
      }
      if (mode == Mode.CHOICE) {
        required.add(key);
      }
    }
    List<Object> combinations = new ArrayList<>();
    for (List<Requirement> pool : pools) {
      Map<String, Object> labels = new TreeMap<>();
      pool.forEach(label -> labels.put(label.key(), Nodes.map("enum", label.values())));
      combinations.add(Nodes.map("properties", labels));
    }
    if (mode == Mode.CHOICE) {
      schema.put("anyOf", combinations);
    }
    return true;
  }

  private static boolean suits(List<Requirement> pool, Map<String, String> defaults) {
    return pool.stream()
        .filter(label -> defaults.containsKey(label.key()))
        .allMatch(label -> label.values().contains(defaults.get(label.key())));
  }

  private Map<String, Object> finish(Map<String, String> defaults) {
    schema.keySet().removeAll(List.of("properties", "required"));
    schema.put("default", defaults);
    if (!properties.isEmpty()) {
      schema.put("properties", properties);
    }
    if (!required.isEmpty()) {
      schema.put("required", required);
    }
    return schema;
  }
}
