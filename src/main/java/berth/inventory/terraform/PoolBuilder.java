package berth.inventory.terraform;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.inventory.found.DefinedPool;
import berth.inventory.found.FoundPool;
import berth.inventory.found.Names;
import berth.inventory.found.Unknowns;
import berth.model.policy.KubernetesShapes;
import berth.model.policy.PoolSize;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Collects one pool from a resource. Only text that Kubernetes would take gets through. */
final class PoolBuilder {
  private static final Map<String, String> EFFECTS =
      Map.of(
          "NO_SCHEDULE",
          Taint.NO_SCHEDULE,
          "PREFER_NO_SCHEDULE",
          Taint.PREFER_NO_SCHEDULE,
          "NO_EXECUTE",
          Taint.NO_EXECUTE);

  private final SortedMap<String, List<String>> labels = new TreeMap<>();
  private final List<String> ownLabels = new ArrayList<>();
  private final Set<String> droppedLabels = new TreeSet<>();
  private final List<Taint> taints = new ArrayList<>();
  private final SortedMap<String, Long> allocatable = new TreeMap<>();
  private final Unknowns unknown = Unknowns.none();
  private final String poolLabel;
  private final String name;
  private final boolean generatedName;
  private final Position position;
  private OptionalInt minNodes = OptionalInt.empty();
  private OptionalInt maxNodes = OptionalInt.empty();

  /**
   * {@code poolLabel} is where the cloud puts the name. With a prefix, each replacement has
   * another.
   */
  PoolBuilder(String poolLabel, Attribute given, Attribute prefix) {
    this.poolLabel = poolLabel;
    this.position = given.value().position();
    this.generatedName = !given.isPresent() || !prefix.text().isEmpty();
    this.name = generatedName ? Names.from(prefix.text(), "unnamed") : given.text();
    label(poolLabel, given.isPresent() ? Optional.of(List.of(given.text())) : Optional.empty());
  }

  void label(String key, String value) {
    label(key, Optional.of(List.of(value)));
  }

  /** Without a list the label is unknown, and with an empty one it is not given. */
  void label(String key, Optional<List<String>> values) {
    require(KubernetesShapes.LABEL_KEY.accepts(key), "label");
    if (values.isEmpty()) {
      unknown.labels().add(key);
    } else if (!values.get().isEmpty()) {
      require(values.get().stream().allMatch(KubernetesShapes.LABEL_VALUE::accepts), "label");
      labels.put(key, values.get());
    }
  }

  /** A label that the cloud derives from an attribute. An empty result gives none. */
  void label(String key, Attribute from, UnaryOperator<String> derive) {
    label(
        key,
        from.isUnknown()
            ? Optional.empty()
            : Optional.of(
                Stream.of(derive.apply(from.text())).filter(value -> !value.isEmpty()).toList()));
  }

  /** {@code before} is the same map as it was before the plan. */
  void labels(Attribute map, Attribute before) {
    if (map.isUnknown()) {
      unknown.labels().add(Unknowns.ANY);
    } else {
      droppedLabels.addAll(before.keys());
      droppedLabels.removeAll(map.keys());
    }
    for (String key : map.keys()) {
      Attribute value = map.get(key);
      if (value.isUnknown()) {
        label(key, Optional.empty());
      } else if (value.isPresent()) {
        label(key, value.text());
        ownLabels.add(key);
      }
    }
  }

  /** The machine types, and the architecture that they have. */
  void machines(Optional<List<String>> types, String armTypes) {
    label(PoolSize.TYPE_LABEL, types);
    label(
        Nodeset.ARCH,
        types.map(
            all ->
                all.stream()
                    .map(type -> type.matches(armTypes) ? "arm64" : "amd64")
                    .distinct()
                    .sorted()
                    .toList()));
  }

  /** Google's and AWS's blocks of key, value and effect, but for those with these keys. */
  void taints(Attribute blocks, Set<String> except) {
    if (blocks.isUnknown()) {
      mayHaveTaint(Unknowns.ANY);
    }
    for (Attribute taint : blocks.items()) {
      String key = taint.get("key").text();
      if (taint.get("key").isUnknown()) {
        mayHaveTaint(Unknowns.ANY);
      } else if (taint.get("value").isUnknown() || taint.get("effect").isUnknown()) {
        require(KubernetesShapes.LABEL_KEY.accepts(key), "taint");
        mayHaveTaint(key);
      } else if (!except.contains(key)) {
        taint(key, taint.get("value").text(), EFFECTS.getOrDefault(taint.get("effect").text(), ""));
      }
    }
  }

  /** A node has one taint of a key and an effect, so the first stands. */
  void taint(String key, String value, String effect) {
    require(
        KubernetesShapes.LABEL_KEY.accepts(key)
            && KubernetesShapes.LABEL_VALUE.accepts(value)
            && EFFECTS.containsValue(effect),
        "taint");
    if (taints.stream().noneMatch(one -> one.key().equals(key) && one.effect().equals(effect))) {
      taints.add(new Taint(key, value, effect));
    }
  }

  void mayHaveTaint(String key) {
    unknown.taints().add(key);
  }

  void mayHaveAnyLabel() {
    unknown.labels().add(Unknowns.ANY);
  }

  void allocatable(String resource, OptionalInt amount) {
    if (amount.orElse(0) > 0) {
      allocatable.put(resource, (long) amount.getAsInt());
    }
  }

  void nodes(OptionalInt fewest, OptionalInt most) {
    minNodes = fewest;
    maxNodes = most;
  }

  /** {@code formerName} is the attribute that had the name before the plan. */
  DefinedPool build(TerraformResource resource, String cluster, Attribute formerName) {
    List<String> selectBy =
        generatedName && !ownLabels.isEmpty()
            ? ownLabels
            : labels.containsKey(poolLabel) ? List.of(poolLabel) : List.of();
    taints.sort(Comparator.comparing(Taint::toString));
    PoolSize size =
        new PoolSize(
            labels.getOrDefault(PoolSize.TYPE_LABEL, List.of()), allocatable, new TreeMap<>());
    return new DefinedPool(
        new FoundPool(
            name,
            labels,
            selectBy,
            taints,
            List.of(),
            List.of(),
            size,
            minNodes,
            maxNodes,
            unknown,
            List.of(),
            List.of(),
            position,
            Optional.empty(),
            droppedLabels),
        poolLabel,
        cluster,
        resource.module(),
        formerName.text(),
        resource.fate());
  }

  void require(boolean valid, String what) {
    if (!valid) {
      throw new Failure(
          Code.INVALID_IMPORT,
          position,
          "a node pool here has a " + what + " that Kubernetes would not take",
          "Correct it in the pool's resource. berth does not show it, as the file holds secrets.");
    }
  }
}
