package berth.compile.platform.onyxia;

import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.compile.resolve.PoolChoice;
import berth.model.policy.OnyxiaForms.Mode;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes a node selector's schema. The operator's own, if there is one, keeps its other keys. */
final class SelectorSchema {
  private final Node own;
  private final Mode mode;
  private final Map<String, String> defaults;
  private final Map<String, Object> properties = new TreeMap<>();
  private final SortedSet<String> required = new TreeSet<>();
  private final SortedSet<String> constants = new TreeSet<>();
  private final List<Object> combinations = new ArrayList<>();

  private SelectorSchema(Node own, Mode mode, Map<String, String> selector) {
    this.own = own;
    this.mode = mode;
    this.defaults = new TreeMap<>(selector);
    required.addAll(own.get("required").texts());
    // A constant object could take no further key, so its keys become constants one by one.
    own.get("const").textsByKey().forEach(this::fix);
    if (own.get("const").isNull()) {
      own.get("properties").fields().forEach(this::keep);
    }
  }

  static Map<String, Object> of(Node own, Placed placed, Mode mode, Delivery delivery) {
    SelectorSchema selector = new SelectorSchema(own, mode, placed.placement().nodeSelector());
    for (Setting setting : placed.wanted()) {
      if (setting instanceof Selection selection) {
        selector.select(selection);
      }
    }
    for (SourcedSetting change : placed.changes()) {
      if (change.setting() instanceof RequiredAffinity || change.setting() instanceof Preference) {
        selector.replaceAffinity(change, placed, delivery);
      }
    }
    return selector.finish();
  }

  /** A key of the operator's. In every mode, users go on choosing what the form lets them. */
  private void keep(String key, Node property) {
    boolean closed =
        Schemas.isHidden(own)
            || Schemas.isHidden(property)
            || property.get("x-onyxia", "readonly").isTrue();
    if (closed
        && mode != Mode.DEFAULT
        && defaults.containsKey(key)
        && !Schemas.isComputed(property)) {
      // It gets a constant, like any other value of the base.
      return;
    }
    // The form throws on a property without a type.
    Map<String, Object> copy = new LinkedHashMap<>(Map.of("type", "string"));
    Nodes.copyFields(property, copy);
    properties.put(key, copy);
    if (property.get("const").isPresent()) {
      constants.add(key);
    }
  }

  private void select(Selection selection) {
    String key = selection.key();
    required.remove(key);
    constants.remove(key);
    if (selection.value() == null) {
      properties.remove(key);
    } else if (mode == Mode.DEFAULT) {
      properties.put(key, Nodes.map("type", "string", "default", selection.value()));
    } else {
      fix(key, selection.value());
    }
  }

  private void fix(String key, String value) {
    properties.put(key, Nodes.map("type", "string", "default", value, "const", value));
    required.add(key);
    constants.add(key);
  }

  /** Onyxia has no schema for affinity. That of a rule's pools can become the user's choice. */
  private void replaceAffinity(SourcedSetting change, Placed placed, Delivery delivery) {
    String reason = "Onyxia has no schema for affinity";
    Optional<PoolChoice> pools = placed.pools().filter(choice -> choice.given().contains(change));
    if (pools.isEmpty()) {
      delivery.refuse(
          placed,
          change,
          reason,
          "Use `nodeSelector` or `pools`, or give the rule `exclude: {kinds: [OnyxiaService]}`.");
    } else if (mode == Mode.LOCKED) {
      String role = placed.workload().id().part();
      boolean ownMode = delivery.region().onyxia().roles().containsKey(role);
      delivery.refuse(
          placed,
          change,
          reason + (ownMode ? ", and the role " + role + " is locked" : ""),
          "Name one pool, or let users pick among the pools with `onyxia: "
              + (ownMode ? "{roles: {\"" + role + "\": {mode: choice}}}" : "{mode: choice}")
              + "`.");
    } else if (!offer(pools.get())) {
      delivery.refuse(
          placed,
          change,
          "the pools are not told apart by the same labels",
          "Give them the same `selectBy`.");
    }
  }

  /**
   * Makes a drop-down of each label, with the first pool that suits the defaults chosen. False if
   * it cannot.
   */
  private boolean offer(PoolChoice choice) {
    List<List<Requirement>> pools =
        choice.pools().stream().map(pool -> pool.declared().selector()).toList();
    if (pools.stream().map(pool -> pool.stream().map(Requirement::key).toList()).distinct().count()
        > 1) {
      return false;
    }
    List<Requirement> first = pools.stream().filter(this::suits).findFirst().orElse(pools.get(0));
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
    }
    for (List<Requirement> pool : pools) {
      Map<String, Object> labels = new TreeMap<>();
      pool.forEach(label -> labels.put(label.key(), Nodes.map("enum", label.values())));
      combinations.add(Nodes.map("properties", labels));
    }
    return true;
  }

  private boolean suits(List<Requirement> pool) {
    return pool.stream()
        .filter(label -> defaults.containsKey(label.key()))
        .allMatch(label -> label.values().contains(defaults.get(label.key())));
  }

  private Map<String, Object> finish() {
    defaults.forEach(
        (key, value) -> {
          if (!properties.containsKey(key)) {
            select(new Selection(key, value));
          }
        });
    boolean open = mode == Mode.DEFAULT;
    if (!open) {
      required.addAll(properties.keySet());
    }
    boolean nothingToChoose = constants.containsAll(properties.keySet()) || Schemas.isHidden(own);
    Map<String, Object> schema =
        Schemas.start(
            own.get("title").textOr("Node selector"),
            "object",
            mode == Mode.LOCKED && nothingToChoose);
    if (own.get("description").isPresent()) {
      schema.put("description", own.get("description").text());
    }
    boolean closedByOperator =
        own.get("const").isPresent() || own.get("additionalProperties").text().equals("false");
    schema.put(
        "additionalProperties", open && !closedByOperator ? Nodes.map("type", "string") : false);
    if (!open && !combinations.isEmpty()) {
      schema.put("anyOf", combinations);
    }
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
