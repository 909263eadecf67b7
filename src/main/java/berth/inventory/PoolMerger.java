package berth.inventory;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.policy.Provenance;
import berth.model.policy.Provenance.Kind;
import berth.model.scheduling.LabelValues;
import berth.model.scheduling.Machine;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Provisioning;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Adds what a policy declares to an imported pool. It cannot take anything away. */
final class PoolMerger {
  private final Pool declared;
  private final Node entry;
  private final Pool imported;
  private final Provenance from;
  private final Diagnostics faults;

  PoolMerger(Pool declared, Pool imported, Diagnostics faults) {
    this.declared = declared;
    this.entry = declared.provenance().definition();
    this.imported = imported;
    this.from = imported.provenance();
    this.faults = faults;
  }

  Pool merge() {
    Nodeset nodes = imported.nodes();
    for (Map.Entry<String, List<String>> label : declared.nodes().labels().entrySet()) {
      nodes =
          add(
              nodes,
              label.getKey(),
              label.getValue(),
              entry.get("labels").positionOf(label.getKey()));
    }
    List<String> types = declared.size().instanceTypes();
    if (entry.get("instanceType").isPresent()
        && !declared.nodes().labels().containsKey(Nodeset.TYPE)) {
      nodes = add(nodes, Nodeset.TYPE, types, entry.positionOf("instanceType"));
    }
    List<Taint> lasting = new ArrayList<>(nodes.taints());
    List<Taint> startup = new ArrayList<>(imported.startupTaints());
    addTaints(lasting, startup);
    boolean everyPuller = waitsForAll(declared) || waitsForAll(imported);
    return new Pool(
        imported.name(),
        nodes.tainted(lasting),
        selector(nodes),
        declared.gated() || imported.gated(),
        everyPuller
            ? List.of()
            : Stream.concat(imported.waitsFor().stream(), declared.waitsFor().stream())
                .distinct()
                .toList(),
        new PoolSize(
            types.isEmpty() ? imported.size().instanceTypes() : types,
            amounts("allocatable", declared.size().allocatable(), imported.size().allocatable()),
            amounts("reserved", declared.size().reserved(), imported.size().reserved()),
            imported.size().kubelet()),
        count("minNodes", declared.minNodes(), imported.minNodes()),
        count("maxNodes", declared.maxNodes(), imported.maxNodes()),
        startup,
        declared.gated() ? declared.shared() : imported.shared(),
        declared.gated() || !imported.position().source().isFile()
            ? declared.position()
            : imported.position(),
        from);
  }

  private static boolean waitsForAll(Pool pool) {
    return pool.gated() && pool.waitsFor().isEmpty();
  }

  /**
   * Karpenter picks among values, so some of them may be declared. A group's nodes have them all.
   */
  private Nodeset add(Nodeset nodes, String label, List<String> values, Position at) {
    Provisioning provisioning = nodes.provisioning();
    String key = nodes.labels().containsKey(label) ? label : provisioning.usualKey(label);
    List<String> known = nodes.valuesOf(key);
    Nodeset narrowed = withUnlisted(nodes, key, values).where(key, values);
    boolean possible =
        values.stream().allMatch(value -> LabelValues.meets(provisioning.requiredOf(key), value))
            && (known.isEmpty()
                || (from.kind().isKarpenter() ? known.containsAll(values) : known.equals(values)));
    boolean noMachine =
        !provisioning.machines().isEmpty() && narrowed.provisioning().machines().isEmpty();
    if (possible && !noMachine && narrowed.valuesOf(key).equals(values)) {
      return narrowed;
    }
    conflict(
        at, new Requirement(label, Requirement.IN, values).toString(), key, nodes.describe(key));
    return nodes;
  }

  /** With the types among these values that the NodePool allows and berth's table lacks. */
  private static Nodeset withUnlisted(Nodeset nodes, String key, List<String> values) {
    Provisioning provisioning = nodes.provisioning();
    if (provisioning.catalog().isEmpty() || !provisioning.machineKeys().contains(key)) {
      return nodes;
    }
    List<Machine> unlisted =
        provisioning
            .catalog()
            .get()
            .unlisted(List.of(new Requirement(key, Requirement.IN, values)));
    return nodes.of(
        Stream.concat(
                provisioning.machines().stream(), unlisted.stream().filter(provisioning::allows))
            .distinct()
            .toList());
  }

  private void addTaints(List<Taint> lasting, List<Taint> startup) {
    for (String field : List.of("taints", "startupTaints")) {
      boolean atStartup = field.equals("startupTaints");
      List<Taint> taints = atStartup ? declared.startupTaints() : declared.nodes().taints();
      for (int i = 0; i < taints.size(); i++) {
        Taint taint = taints.get(i);
        String line = Provenance.lineOf(taint);
        Position at = entry.get(field).items().get(i).position();
        Optional<Taint> other =
            Stream.concat(lasting.stream(), startup.stream())
                .filter(one -> Provenance.lineOf(one).equals(line))
                .findFirst();
        if (other.isEmpty()) {
          (atStartup ? startup : lasting).add(taint);
        } else if (!other.get().equals(taint)) {
          conflict(at, "the taint " + taint, line, "has " + other.get());
        } else if (atStartup && lasting.contains(taint) && from.kind().isKarpenter()) {
          conflict(at, "the startup taint " + taint, line, "has it for good");
        } else if (atStartup && lasting.remove(taint)) {
          // eksctl's one list cannot say that a taint goes away.
          startup.add(taint);
        }
      }
    }
  }

  /** By default, the label that tells the pool from all others. */
  private List<Requirement> selector(Nodeset nodes) {
    List<Requirement> selector = new ArrayList<>();
    for (Node key : entry.get("selectBy").items()) {
      if (nodes.valuesOf(key.text()).isEmpty()) {
        faults.add(Pool.notAmongLabels(key, nodes.labels().keySet()));
      }
      selector.add(new Requirement(key.text(), Requirement.IN, nodes.valuesOf(key.text())));
    }
    // A pool that stands for a deployed NodePool selects as it does without it: no pod has to move.
    boolean standsAlone =
        from.kind() == Kind.DEPLOYED_NODE_POOL
            && entry.get("matchLabels").isNull()
            && !declared.selector().isEmpty();
    return !selector.isEmpty() ? selector : standsAlone ? declared.selector() : imported.selector();
  }

  /** Only an earlier entry of a policy can have given an imported pool amounts. */
  private SortedMap<String, Long> amounts(
      String field, Map<String, Long> own, Map<String, Long> earlier) {
    SortedMap<String, Long> all = new TreeMap<>(earlier);
    own.forEach(
        (resource, amount) -> {
          Long other = all.put(resource, amount);
          if (other != null && !other.equals(amount)) {
            faults.add(
                Diagnostic.of(
                    Code.POOL_CONFLICT,
                    entry.get(field).positionOf(resource),
                    "two entries of `pools` give pool "
                        + imported.name()
                        + " different `"
                        + field
                        + "."
                        + resource
                        + "`",
                    "Narrow a `matchLabels`, or remove one."));
          }
        });
    return all;
  }

  private OptionalInt count(String field, OptionalInt own, OptionalInt other) {
    if (own.isPresent() && other.isPresent() && !own.equals(other)) {
      conflict(
          entry.positionOf(field), field + " " + own.getAsInt(), field, "has " + other.getAsInt());
    }
    return other.isPresent() ? other : own;
  }

  private void conflict(Position at, String said, String line, String instead) {
    faults.add(
        Diagnostic.of(
                Code.POOL_CONFLICT,
                at,
                "pool "
                    + imported.name()
                    + " is declared with "
                    + said
                    + ", but its "
                    + (from.kind().isKarpenter() ? "NodePool " : "node group ")
                    + instead,
                "Remove this line, or correct the other. If they are different nodes, rename the"
                    + " declared pool.")
            .note("it is defined here", from.positionOf(line)));
  }
}
