package berth.against;

import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.inventory.found.Conventions;
import berth.inventory.found.Flow;
import berth.inventory.found.FoundPool;
import berth.inventory.found.PoolText;
import berth.inventory.found.Unknowns;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.policy.Provenance;
import berth.model.policy.Region;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports how the files' pools differ from the declared ones, with the YAML that ends it. */
final class PoolDifferences {
  private final Region region;
  private final RegionKeys keys;
  private final Diagnostics diagnostics;

  PoolDifferences(Region region, RegionKeys keys, Diagnostics diagnostics) {
    this.region = region;
    this.keys = keys;
    this.diagnostics = diagnostics;
  }

  /** Returns the differences, each as a clause. */
  List<String> report(Counterpart pool) {
    if (pool.declared().isEmpty()) {
      return undeclared(pool);
    }
    if (pool.isGone()) {
      return gone(pool, pool.declared().get());
    }
    return pool.found().isEmpty() ? List.of() : changed(pool, pool.declared().get());
  }

  private List<String> undeclared(Counterpart pool) {
    FoundPool found = pool.found().get(0);
    if (found.labels().isEmpty() && found.unknown().hidesTaint(Unknowns.ANY)) {
      return List.of();
    }
    String fault = "it is not declared";
    String remedy =
        found.imported().isPresent()
            ? "If it is to be, have it in a file under `poolsFrom`."
            : found.unknown().taints().isEmpty()
                ? "Add it under `spec.pools`:" + yaml(found, found.gates().isEmpty() ? "" : "true")
                : "Declare it once this is known: " + found.unknown() + ".";
    diagnostics.add(
        Diagnostic.of(
            Code.UNDECLARED_POOL,
            region.position(),
            pool.file() + " has a pool " + found.name() + ", which is not declared",
            remedy));
    return List.of(fault);
  }

  private List<String> gone(Counterpart pool, RegionPool declared) {
    String fault =
        switch (pool.status()) {
          case DESTROYED -> "the plan in " + pool.file() + " destroys it";
          case EMPTY ->
              pool.file()
                  + " has no node of it, though its minNodes is "
                  + declared.declared().minNodes().orElse(0);
          default -> pool.file() + " does not define it";
        };
    String otherwise =
        switch (pool.status()) {
          case DESTROYED -> "";
          case EMPTY -> " If it may be scaled to zero, set its minNodes to 0.";
          default -> " If another file defines it, give that to `--against` too.";
        };
    diagnostics.add(
        Diagnostic.of(
            Code.MISSING_POOL,
            declared.declared().position(),
            "pool " + pool.name() + " is gone: " + fault,
            "If that is meant, remove the pool here, and from the rules that name it."
                + otherwise));
    return List.of(fault);
  }

  private List<String> changed(Counterpart pool, RegionPool declared) {
    Correction correction = new Correction(declared, joined(pool.found()), keys);
    Position at = declared.declared().position();
    List<String> all = new ArrayList<>(correction.differences());
    if (!all.isEmpty()) {
      FoundPool corrected = correction.toDeclare();
      Pool before = declared.declared();
      String gated =
          !before.waitsFor().isEmpty()
              ? Flow.of(before.waitsFor())
              : before.gated() || (!corrected.gates().isEmpty() && !declared.isGated())
                  ? "true"
                  : "";
      Diagnostic warning =
          Diagnostic.of(
              Code.POOL_DIFFERS,
              at,
              "in " + pool.file() + ", pool " + pool.name() + " is not as declared",
              before.provenance().isImported()
                  ? inItsFile(corrected, declared)
                  : "If that is meant, replace the pool with:" + yaml(corrected, gated));
      for (String difference : all) {
        warning = warning.note(difference);
      }
      diagnostics.add(warning);
    }
    for (FoundPool found : pool.found()) {
      for (String remark : found.remarks()) {
        all.add(remark);
        diagnostics.add(
            Diagnostic.of(
                Code.POOL_DIFFERS,
                at,
                "in pool " + pool.name() + ", " + remark,
                "Make these nodes like the others, or declare them as a pool of their own."));
      }
    }
    return all;
  }

  /** An imported pool is corrected in the file that defines it, in that file's own terms. */
  private static String inItsFile(FoundPool pool, RegionPool declared) {
    String file = Counterparts.fileOf(declared);
    if (pool.imported().isPresent()) {
      return "If that is meant, make the same change in " + file + ".";
    }
    Provenance from = declared.declared().provenance();
    boolean group = from.kind().isNodeGroup();
    Map<String, String> labels =
        (group ? from.definition() : from.definition().get("spec", "template", "metadata"))
            .get("labels")
            .textsByKey();
    labels.keySet().retainAll(pool.labels().keySet());
    pool.labels()
        .forEach(
            (key, values) -> {
              if (values.size() == 1
                  && (labels.containsKey(key)
                      || !(declared.open().labels().containsKey(key)
                          || Conventions.ADDED_LABEL.matcher(key).matches()))) {
                labels.put(key, values.get(0));
              }
            });
    List<Taint> taints = new ArrayList<>(pool.taints());
    taints.addAll(group ? pool.startupTaints() : List.of());
    taints.removeIf(
        taint ->
            !from.lists(taint)
                && (declared.declared().nodes().taints().contains(taint)
                    || declared.declared().startupTaints().contains(taint)));
    String labelLine = "labels: " + Flow.of(labels);
    String taintLine = "taints: " + Flow.of(taints.stream().map(PoolText::valueOf).toList());
    if (!group) {
      return "If that is meant, give the NodePool in "
          + file
          + " these two fields, under `spec.template.metadata` and `spec.template.spec`:\n  "
          + labelLine
          + "\n  "
          + taintLine;
    }
    List<String> lines = new ArrayList<>(List.of(labelLine, taintLine));
    List<String> types = pool.size().instanceTypes();
    if (!types.equals(declared.declared().size().instanceTypes())) {
      lines.add(
          types.size() == 1
              ? "instanceType: " + Flow.of(types.get(0))
              : "instanceTypes: " + Flow.of(types));
    }
    if (!pool.labels()
            .getOrDefault(Nodeset.ZONE, List.of())
            .equals(declared.open().valuesOf(Nodeset.ZONE))
        && pool.labels().containsKey(Nodeset.ZONE)) {
      lines.add("availabilityZones: " + Flow.of(pool.labels().get(Nodeset.ZONE)));
    }
    if (!pool.minNodes().equals(declared.declared().minNodes())
        || !pool.maxNodes().equals(declared.declared().maxNodes())) {
      pool.minNodes().ifPresent(count -> lines.add("minSize: " + count));
      pool.maxNodes().ifPresent(count -> lines.add("maxSize: " + count));
    }
    return "If that is meant, give the node group in "
        + file
        + " these fields:\n  "
        + String.join("\n  ", lines);
  }

  /** Several of the cloud's pools as one mixed pool. They have the same taints. */
  private static FoundPool joined(List<FoundPool> pools) {
    FoundPool first = pools.get(0);
    if (pools.size() == 1) {
      return first;
    }
    SortedMap<String, List<String>> labels = new TreeMap<>();
    Unknowns unknown = Unknowns.none();
    SortedMap<String, Long> reserved = new TreeMap<>();
    for (FoundPool pool : pools) {
      pool.labels().forEach((key, values) -> labels.merge(key, values, PoolDifferences::union));
      unknown.labels().addAll(pool.unknown().labels());
      unknown.taints().addAll(pool.unknown().taints());
      pool.size()
          .reserved()
          .forEach((resource, amount) -> reserved.merge(resource, amount, Math::max));
    }
    labels
        .keySet()
        .removeIf(key -> pools.stream().anyMatch(pool -> !pool.labels().containsKey(key)));
    boolean oneSize =
        pools.stream()
            .allMatch(pool -> pool.size().allocatable().equals(first.size().allocatable()));
    List<String> types =
        unknown.hidesLabel(PoolSize.TYPE_LABEL)
            ? List.of()
            : pools.stream()
                .map(pool -> pool.size().instanceTypes())
                .reduce(List.of(), PoolDifferences::union);
    return new FoundPool(
        first.name(),
        labels,
        first.selectBy(),
        first.taints(),
        first.startupTaints(),
        pools.stream().flatMap(pool -> pool.gates().stream()).toList(),
        new PoolSize(types, oneSize ? first.size().allocatable() : new TreeMap<>(), reserved),
        sum(pools, FoundPool::minNodes),
        sum(pools, FoundPool::maxNodes),
        unknown,
        first.nodes(),
        List.of(),
        first.position(),
        Optional.empty(),
        pools.stream().flatMap(pool -> pool.droppedLabels().stream()).collect(Collectors.toSet()));
  }

  private static List<String> union(List<String> some, List<String> others) {
    return Stream.concat(some.stream(), others.stream()).distinct().sorted().toList();
  }

  private static OptionalInt sum(List<FoundPool> pools, Function<FoundPool, OptionalInt> count) {
    return pools.stream().map(count).allMatch(OptionalInt::isPresent)
        ? OptionalInt.of(pools.stream().map(count).mapToInt(OptionalInt::getAsInt).sum())
        : OptionalInt.empty();
  }

  private static String yaml(FoundPool pool, String gated) {
    List<String> lines = new ArrayList<>(PoolText.fields(pool));
    if (!gated.isEmpty()) {
      lines.add("gated: " + gated);
    }
    return "\n  " + Flow.of(pool.name()) + ":\n    " + String.join("\n    ", lines);
  }
}
