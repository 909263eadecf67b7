package berth.compile.check;

import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.model.policy.Region;
import berth.model.scheduling.MachinePlatform;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Pod;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Verdict;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * A placed workload, and what each pool says to its pods as admitted, once the nodes are open.
 *
 * @param verdicts in the order of the region's pools; empty for pods that berth cannot see
 * @param idle whether it is a DaemonSet for a system or an architecture that no pool has
 * @param surelyHasPool whether some pool takes it, on no assumption but that of Linux on amd64; or
 *     it is idle, and needs none
 */
public record Judged(
    Placed placed,
    List<Verdict> verdicts,
    Admission admission,
    boolean idle,
    boolean surelyHasPool) {
  public static Judged of(
      Placed placed, List<RegionPool> pools, Region region, DeployedObjects objects) {
    if (placed.workload().pod().isEmpty()) {
      return new Judged(placed, List.of(), Admission.NONE, false, false);
    }
    List<Nodeset> sets = nodesOf(pools);
    Admission admission = Admission.of(placed, sets, region, objects);
    if (pools.isEmpty() || ImportedPools.fargateSelector(placed, pools).isPresent()) {
      return new Judged(placed, List.of(), admission, false, false);
    }
    if (isIdle(placed, sets)) {
      Verdict idle =
          Verdict.refusal(
              "it is for another operating system or architecture, and makes no pod here");
      return new Judged(placed, Collections.nCopies(sets.size(), idle), admission, true, true);
    }
    List<Verdict> verdicts = admission.judge(sets);
    keepToNamedNode(verdicts, placed.workload().pod().get().nodeName(), pools);
    boolean sure = false;
    boolean varies = false;
    for (Verdict verdict : verdicts) {
      sure |= verdict.isSure();
      varies |= verdict.hangsOnAdmission();
    }
    // It may have a pool however the plugins are set, though not the same one.
    sure =
        sure || (varies && admission.unseen().isEmpty() && admission.withoutPool(sets).isEmpty());
    return new Judged(placed, verdicts, admission, false, sure);
  }

  static List<Nodeset> nodesOf(List<RegionPool> pools) {
    List<Nodeset> sets = new ArrayList<>(pools.size());
    for (RegionPool pool : pools) {
      sets.add(pool.open());
    }
    return sets;
  }

  /** Only the base can mean it to be idle. A rule that makes it so is a mistake. */
  private static boolean isIdle(Placed placed, List<Nodeset> sets) {
    return placed.workload().isDaemon()
        && !placed.platformRole().isPuller()
        && MachinePlatform.isForOtherThan(sets, placed.workload().placement())
        && MachinePlatform.isForOtherThan(sets, placed.placement());
  }

  private static void keepToNamedNode(List<Verdict> verdicts, String node, List<RegionPool> pools) {
    for (RegionPool home : node.isEmpty() ? List.<RegionPool>of() : pools) {
      if (home.open().valuesOf(Nodeset.HOSTNAME).contains(node)) {
        for (int i = 0; i < pools.size(); i++) {
          if (!pools.get(i).open().valuesOf(Nodeset.HOSTNAME).contains(node)) {
            verdicts.set(i, Verdict.refusal("its nodeName " + node + " is in pool " + home.name()));
          }
        }
      }
    }
  }

  public boolean mayRunOn(int pool) {
    return !verdicts.isEmpty() && verdicts.get(pool).mayRun();
  }

  /** The verdict of other nodes than a whole, open pool. */
  public Verdict judge(Nodeset nodes) {
    return admission.judge(List.of(nodes)).get(0);
  }

  /** The labels by which its pods tell nodes apart. */
  public Set<String> labelKeys() {
    Set<String> keys =
        placed.placement().with(SourcedSetting.settings(admission.added())).labelKeys();
    if (!pod().nodeName().isEmpty()) {
      keys.add(Nodeset.HOSTNAME);
    }
    return keys;
  }

  /** The parts of its pools, split by these labels, that may take its pods. */
  List<Nodeset> reachable(List<RegionPool> pools, Collection<String> keys) {
    List<Nodeset> parts = new ArrayList<>();
    for (int i = 0; i < pools.size(); i++) {
      parts.addAll(reachable(pools, i, keys));
    }
    return parts;
  }

  List<Nodeset> reachable(List<RegionPool> pools, int pool, Collection<String> keys) {
    if (!mayRunOn(pool)) {
      return List.of();
    }
    List<Nodeset> parts = pools.get(pool).open().splitBy(keys);
    boolean named = pools.get(pool).open().valuesOf(Nodeset.HOSTNAME).contains(pod().nodeName());
    return parts.size() == 1
        ? parts
        : parts.stream()
            .filter(part -> !named || part.valuesOf(Nodeset.HOSTNAME).contains(pod().nodeName()))
            .filter(part -> judge(part).mayRun())
            .toList();
  }

  /** For a workload whose pods berth sees. */
  Pod pod() {
    return placed.workload().pod().orElseThrow();
  }

  /** Its PodSpec; nothing where berth knows only its placement. */
  Node spec() {
    return pod().spec().orElse(new Node.Missing(placed.workload().position()));
  }

  /** What is in a rendered chart has no line of its own, so the release's is shown. */
  Diagnostic finding(Code code, Position position, String message, String remedy) {
    return Diagnostic.of(code, position, message, remedy).orAt(placed.workload().position());
  }

  /**
   * Whether an object is in its namespace. Two apps that name none may be synced to different ones.
   */
  boolean isIn(String namespace, String app) {
    return placed.workload().id().namespace().equals(namespace)
        && (!namespace.isEmpty() || placed.app().equals(app));
  }
}
