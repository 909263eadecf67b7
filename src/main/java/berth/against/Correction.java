package berth.against;

import berth.compile.resolve.RegionPool;
import berth.inventory.found.Conventions;
import berth.inventory.found.FoundPool;
import berth.inventory.found.Unknowns;
import berth.inventory.terraform.TerraformFile;
import berth.model.policy.PoolSize;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Provisioning;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A declared pool with what a file shows laid over it. Where the file says nothing, or does not
 * know yet, the declaration stands.
 */
final class Correction {
  /** Nodes of one type differ by a little memory. */
  private static final double MEASURING_ERROR = 0.01;

  /** Every node has these, whatever its definition says. */
  private static final Set<String> ALWAYS_SET =
      Set.of(
          Nodeset.HOSTNAME, Nodeset.OS, Nodeset.ARCH, Nodeset.TYPE, Nodeset.ZONE, Nodeset.REGION);

  private final FoundPool declared;
  private final FoundPool found;
  private final RegionKeys keys;
  private final boolean live;
  private final List<String> differences = new ArrayList<>();

  /** The labels to declare, and those to judge by besides. */
  private final SortedMap<String, List<String>> labels = new TreeMap<>();

  private final SortedMap<String, List<String>> furtherLabels = new TreeMap<>();
  private final Set<String> leftOpen = new TreeSet<>();
  private final Unknowns unknown = Unknowns.none();
  private final List<Taint> taints;
  private final List<Taint> startupTaints;
  private final PoolSize size;
  private final OptionalInt minNodes;
  private final OptionalInt maxNodes;

  Correction(RegionPool pool, FoundPool found, RegionKeys keys) {
    this.declared = FoundPool.of(pool.declared());
    this.found = found;
    this.keys = keys;
    this.live = !found.nodes().isEmpty();
    unknown.labels().addAll(found.unknown().labels());
    unknown.taints().addAll(found.unknown().taints());
    List<String> types = types();
    boolean retyped =
        found.hidesLabel(PoolSize.TYPE_LABEL)
            || (!declared.size().instanceTypes().isEmpty()
                && !types.equals(declared.size().instanceTypes()));
    correctLabels(types, retyped);
    taints = taints();
    startupTaints = new ArrayList<>(declared.startupTaints());
    for (Taint taint : found.startupTaints()) {
      if (!startupTaints.contains(taint) && !taints.contains(taint)) {
        startupTaints.removeIf(
            one -> one.key().equals(taint.key()) && one.effect().equals(taint.effect()));
        startupTaints.add(taint);
        differences.add(
            "its new nodes have the startup taint " + taint + ", which is not declared");
      }
    }
    if (!found.gates().isEmpty() && !pool.isGated()) {
      differences.add(
          "it has the gate's taint " + found.gates().get(0) + ", and is not declared as gated");
    }
    compareRequirements();
    size =
        new PoolSize(
            types,
            allocatable(retyped),
            reserved(),
            (found.imported().isPresent() ? found : declared).size().kubelet());
    minNodes = count("minNodes", declared.minNodes(), found.minNodes());
    maxNodes = count("maxNodes", declared.maxNodes(), found.maxNodes());
  }

  /** Each as a clause about the pool. */
  List<String> differences() {
    return differences;
  }

  /** What the policy should say. */
  FoundPool toDeclare() {
    List<String> selectBy =
        declared.selectBy().stream().filter(label -> labels.containsKey(label)).toList();
    if (selectBy.isEmpty()) {
      selectBy = found.selectBy().stream().filter(label -> labels.containsKey(label)).toList();
    }
    boolean byAll = selectBy.size() == labels.size();
    return new FoundPool(
        declared.name(),
        labels,
        byAll ? List.of() : selectBy,
        taints,
        startupTaints,
        found.gates(),
        size,
        minNodes,
        maxNodes,
        unknown,
        found.nodes(),
        found.remarks(),
        found.position(),
        found.imported(),
        found.droppedLabels());
  }

  /** What the workloads are judged on. A machine of an unknown type has an unknown size. */
  FoundPool toJudge() {
    SortedMap<String, List<String>> all = new TreeMap<>(labels);
    all.putAll(furtherLabels);
    all.keySet().removeAll(leftOpen);
    boolean sized =
        !found.hidesLabel(PoolSize.TYPE_LABEL)
            && !(isNodePool() && found.size().instanceTypes().isEmpty());
    Unknowns open = new Unknowns(new TreeSet<>(unknown.labels()), unknown.taints());
    // Once the declared values stand in for them, only this still tells which labels are unknown.
    all.keySet().stream().filter(found::hidesLabel).forEach(key -> open.labels().add(key));
    return new FoundPool(
        declared.name(),
        all,
        declared.selectBy(),
        taints,
        startupTaints,
        found.gates(),
        sized ? size : new PoolSize(List.of(), new TreeMap<>(), size.reserved()),
        minNodes,
        maxNodes,
        open,
        found.nodes(),
        found.remarks(),
        found.position(),
        found.imported(),
        found.droppedLabels());
  }

  private List<String> types() {
    List<String> before = declared.size().instanceTypes();
    List<String> shown = found.size().instanceTypes();
    // Azure takes a size's name in any case.
    if (shown.isEmpty() && found.imported().isPresent() && declared.imported().isPresent()) {
      return shown;
    }
    if (shown.isEmpty()
        || isChosenByKarpenter(PoolSize.TYPE_LABEL)
        || lowerCase(shown).equals(lowerCase(before))) {
      return before;
    }
    List<String> after = values(before, shown);
    if (!before.isEmpty() && !after.equals(before)) {
      differences.add(
          "its machine type is " + String.join(", ", after) + ", not " + String.join(", ", before));
    }
    return after;
  }

  private static List<String> lowerCase(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  /** A node list shows only those values of a mixed pool that have a node at the moment. */
  private List<String> values(List<String> before, List<String> shown) {
    return live && before.size() > 1
        ? Stream.concat(before.stream(), shown.stream()).distinct().sorted().toList()
        : shown;
  }

  private void correctLabels(List<String> types, boolean retyped) {
    declared
        .labels()
        .forEach(
            (key, before) -> {
              List<String> shown = found.labels().get(key);
              if (isChosenByKarpenter(key)) {
                labels.put(key, before);
              } else if (shown == null
                  && isNodePool()
                  && found.imported().orElseThrow().nodes().mayHaveUndeclared(key)) {
                labels.put(key, before);
                leftOpen.add(key);
              } else if (key.equals(PoolSize.TYPE_LABEL) && !types.isEmpty()) {
                labels.put(key, types);
              } else if (shown != null) {
                List<String> after = values(before, shown);
                labels.put(key, after);
                if (!Set.copyOf(after).equals(Set.copyOf(before))) {
                  differences.add(
                      "its label "
                          + key
                          + " is "
                          + String.join(", ", after)
                          + ", not "
                          + String.join(", ", before));
                }
              } else if (found.hidesLabel(key) || (!live && isLeftToTheCloud(key))) {
                labels.put(key, before);
                if (retyped && Conventions.MACHINE_LABEL.matcher(key).matches()) {
                  unknown.labels().add(key);
                }
              } else {
                differences.add("it lacks the label " + key);
                // Left out, a label in Kubernetes' domains would be assumed to match.
                if (keys.askedLabels().contains(key)
                    && !keys.needsDeclaring(key)
                    && !ALWAYS_SET.contains(key)) {
                  furtherLabels.put(key, List.of());
                }
              }
            });
    found
        .labels()
        .forEach(
            (key, shown) -> {
              if (!declared.labels().containsKey(key)) {
                boolean matters =
                    keys.needsDeclaring(key)
                        || (!live && !Conventions.ADDED_LABEL.matcher(key).matches());
                (matters ? labels : furtherLabels)
                    .put(key, key.equals(PoolSize.TYPE_LABEL) ? types : shown);
                if (matters) {
                  differences.add(
                      "it has the label "
                          + key
                          + "="
                          + String.join(",", shown)
                          + ", which is not declared");
                }
              }
            });
  }

  /** It builds the next node from the NodePool, whatever machines the present ones are. */
  private boolean isChosenByKarpenter(String key) {
    return live
        && declared.imported().filter(pool -> pool.provenance().kind().isKarpenter()).isPresent()
        && Conventions.ADDED_LABEL.matcher(key).matches();
  }

  private boolean isNodePool() {
    return found.imported().filter(pool -> pool.provenance().kind().isKarpenter()).isPresent();
  }

  /** What two NodePools require of the labels for which they have no list of values. */
  private void compareRequirements() {
    if (!isNodePool() || declared.imported().isEmpty()) {
      return;
    }
    Provisioning before = declared.imported().get().nodes().provisioning();
    Provisioning after = found.imported().orElseThrow().nodes().provisioning();
    Set<String> all = new TreeSet<>(before.required().keySet());
    all.addAll(after.required().keySet());
    for (String key : all) {
      if (!Set.copyOf(before.requiredOf(key)).equals(Set.copyOf(after.requiredOf(key)))
          && !(declared.labels().containsKey(key) && found.labels().containsKey(key))) {
        differences.add(
            "it requires " + requirement(after, key) + ", not " + requirement(before, key));
      }
    }
  }

  private static String requirement(Provisioning provisioning, String key) {
    return provisioning.requiredOf(key).isEmpty()
        ? "nothing of " + key
        : new Term(provisioning.requiredOf(key), List.of()).toString();
  }

  private boolean isLeftToTheCloud(String key) {
    // Both were read in one way, so what one file has and the other lacks is a difference.
    if (declared.imported().isPresent() && found.imported().isPresent()) {
      return false;
    }
    return Conventions.ADDED_LABEL.matcher(key).matches()
        && !TerraformFile.DECIDED_LABELS.contains(key)
        && !found.droppedLabels().contains(key);
  }

  private List<Taint> taints() {
    List<Taint> after = new ArrayList<>();
    for (Taint taint : declared.taints()) {
      boolean replaced =
          found.taints().stream()
              .anyMatch(
                  one -> one.key().equals(taint.key()) && one.effect().equals(taint.effect()));
      if (found.taints().contains(taint)
          || keys.lasting(List.of(taint)).isEmpty()
          || (found.unknown().hidesTaint(taint.key()) && !replaced)) {
        after.add(taint);
      } else {
        differences.add("it lacks the taint " + taint);
      }
    }
    for (Taint taint : found.taints()) {
      if (!after.contains(taint)) {
        after.add(taint);
        differences.add("it has the taint " + taint + ", which is not declared");
      }
    }
    return after;
  }

  /** What was measured on another type of machine no longer holds. */
  private SortedMap<String, Long> allocatable(boolean retyped) {
    boolean outdated = retyped && !found.hidesLabel(PoolSize.TYPE_LABEL);
    SortedMap<String, Long> after =
        new TreeMap<>(outdated ? Map.of() : declared.size().allocatable());
    // Nodes of one type of several tell nothing of the others.
    if (live && declared.size().instanceTypes().size() > 1) {
      return after;
    }
    SortedMap<String, Long> shown = new TreeMap<>(found.size().allocatable());
    if (outdated && found.imported().isPresent()) {
      // These came with what the policy adds to the file's pool.
      shown.entrySet().removeAll(declared.size().allocatable().entrySet());
    }
    if (declared.labels().containsKey(Conventions.GKE_ACCELERATOR)
        && !labels.containsKey(Conventions.GKE_ACCELERATOR)) {
      shown.put(Conventions.NVIDIA_GPU, 0L);
    }
    shown.forEach(
        (resource, amount) -> {
          Long before = after.put(resource, amount);
          if (before != null && Math.abs(before - amount) > before * MEASURING_ERROR) {
            differences.add(
                "a node has "
                    + Quantities.format(resource, amount)
                    + " of "
                    + resource
                    + " for pods, not "
                    + Quantities.format(resource, before));
          }
        });
    return after;
  }

  /** A list of some namespaces' pods shows too little, so a declared amount is never lowered. */
  private SortedMap<String, Long> reserved() {
    SortedMap<String, Long> after = new TreeMap<>(declared.size().reserved());
    found
        .size()
        .reserved()
        .forEach(
            (resource, amount) -> {
              Long before = after.get(resource);
              after.merge(resource, amount, Math::max);
              if (before != null && amount > before) {
                differences.add(
                    "DaemonSets outside the plan take "
                        + Quantities.format(resource, amount)
                        + " of "
                        + resource
                        + " on a node, not "
                        + Quantities.format(resource, before));
              }
            });
    return after;
  }

  private OptionalInt count(String field, OptionalInt before, OptionalInt shown) {
    if (before.isPresent() && shown.isPresent() && !before.equals(shown)) {
      differences.add("its " + field + " is " + shown.getAsInt() + ", not " + before.getAsInt());
    }
    return shown.isPresent() ? shown : before;
  }
}
