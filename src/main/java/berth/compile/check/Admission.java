package berth.compile.check;

import berth.compile.resolve.Placed;
import berth.model.policy.Region;
import berth.model.scheduling.AdmittedPod;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Pod;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Verdict;
import berth.model.workload.Workload;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * What admission makes of one workload's pods.
 *
 * @param outcomes one for each way that the plugins may be set, first with all on
 * @param unseen what admission reads and berth cannot, such as "RuntimeClass gvisor"; may be empty
 */
public record Admission(List<Outcome> outcomes, String unseen) {
  /** For pods that berth cannot see. */
  static final Admission NONE = new Admission(List.of(), "");

  /** {@code condition}, such as "PodNodeSelector is off", is empty for the only outcome. */
  public record Outcome(String condition, AdmittedPod pod) {}

  static Admission of(Placed placed, List<Nodeset> pools, Region region, DeployedObjects objects) {
    Workload workload = placed.workload();
    Pod pod = workload.pod().orElseThrow();
    ManagedCluster cluster = ManagedCluster.of(pools);
    AdmittedPod written =
        AdmittedPod.of(
            pod,
            placed.placement(),
            region.extendedResourceToleration() || cluster.toleratesExtendedResources());
    String className = pod.spec().isEmpty() ? "" : pod.spec().get().get("runtimeClassName").text();
    Optional<List<SourcedSetting>> ofClass =
        className.isEmpty()
            ? Optional.of(List.of())
            : runtimeClass(className, objects)
                .or(() -> cluster.runtimeClass(className, workload.position()));
    List<SourcedSetting> last = new ArrayList<>(ofClass.orElse(List.of()));
    last.addAll(cluster.additionsTo(placed.placement(), workload.position()));
    String unseen = ofClass.isEmpty() ? "RuntimeClass " + className : "";
    Optional<NamespaceAdmission> namespace =
        NamespaceAdmission.of(workload.id().namespaceOrDefault(), objects);
    if (namespace.isEmpty()) {
      return new Admission(List.of(new Outcome("", written.adding(last))), unseen);
    }
    return new Admission(
        outcomes(written, namespace.get(), cluster.readsNamespaces(), last),
        namespace.get().isUnfilled()
            ? "the annotations of Namespace " + namespace.get().name()
            : unseen);
  }

  private static Optional<List<SourcedSetting>> runtimeClass(String name, DeployedObjects objects) {
    return objects
        .named("node.k8s.io", "RuntimeClass", name)
        .map(
            one -> {
              Node scheduling = one.node().get("scheduling");
              String origin = "RuntimeClass " + name;
              List<SourcedSetting> added =
                  SourcedSetting.selector(scheduling.get("nodeSelector"), origin);
              added.addAll(SourcedSetting.tolerations(scheduling.get("tolerations"), origin));
              return added;
            });
  }

  /** The plugins that read a namespace are off by default, and no manifest shows if they run. */
  private static List<Outcome> outcomes(
      AdmittedPod written,
      NamespaceAdmission namespace,
      boolean surelyOn,
      List<SourcedSetting> last) {
    List<String> plugins = namespace.plugins();
    List<Outcome> outcomes = new ArrayList<>();
    for (int offBits = 0; offBits < (surelyOn ? 1 : 1 << plugins.size()); offBits++) {
      Set<String> on = new HashSet<>();
      StringJoiner condition = new StringJoiner(" and ");
      for (int i = 0; i < plugins.size(); i++) {
        boolean off = (offBits >> i & 1) == 1;
        if (!off) {
          on.add(plugins.get(i));
        }
        condition.add(plugins.get(i) + (off ? " is off" : " is on"));
      }
      AdmittedPod pod =
          on.contains(NamespaceAdmission.SELECTOR_PLUGIN)
              ? namespace.addSelector(written)
              : written;
      pod =
          on.contains(NamespaceAdmission.TOLERATION_PLUGIN)
              ? namespace.restrictTolerations(namespace.addTolerations(pod).adding(last))
              : pod.adding(last);
      outcomes.add(new Outcome(surelyOn ? "" : condition.toString(), pod));
    }
    return outcomes;
  }

  /** All that may be added and bears on where the pods run. */
  public List<SourcedSetting> added() {
    return outcomes.isEmpty() ? List.of() : outcomes.get(0).pod().effective();
  }

  /** Present if the pods are refused however the plugins are set. */
  Optional<AdmittedPod.Rejection> rejection() {
    Optional<AdmittedPod.Rejection> last = Optional.empty();
    for (Outcome outcome : outcomes) {
      last = outcome.pod().rejection();
      if (last.isEmpty()) {
        break;
      }
    }
    return last;
  }

  /** For each set of nodes, what holds in every outcome; assumed, where they differ. */
  List<Verdict> judge(List<Nodeset> sets) {
    List<Verdict> verdicts = new ArrayList<>(outcomes.get(0).pod().judge(sets));
    for (Outcome outcome : outcomes.subList(1, outcomes.size())) {
      List<Verdict> others = outcome.pod().judge(sets);
      for (int i = 0; i < sets.size(); i++) {
        verdicts.set(i, join(verdicts.get(i), others.get(i), outcome));
      }
    }
    if (!unseen.isEmpty()) {
      allowForUnseen(verdicts, sets);
    }
    return verdicts;
  }

  private Verdict join(Verdict soFar, Verdict other, Outcome outcome) {
    if (soFar.hangsOnAdmission() || (!soFar.mayRun() && !other.mayRun())) {
      return soFar;
    }
    if (!soFar.mayRun()) {
      return other.provided(outcome.condition());
    }
    if (!other.mayRun() || soFar.obstacles().isEmpty() != other.obstacles().isEmpty()) {
      return !other.mayRun() || soFar.obstacles().isEmpty()
          ? soFar.provided(outcomes.get(0).condition())
          : other.provided(outcome.condition());
    }
    return other.isDoubtful() ? other : soFar;
  }

  /**
   * What berth cannot see may rule any pool out. It may also bring the toleration that is lacking.
   */
  private void allowForUnseen(List<Verdict> verdicts, List<Nodeset> sets) {
    AdmittedPod pod = outcomes.get(0).pod();
    boolean nowhere = !pod.pod().daemon() && verdicts.stream().noneMatch(Verdict::mayRun);
    for (int i = 0; i < sets.size(); i++) {
      Verdict verdict = nowhere ? pod.judge(sets.get(i).untainted()) : verdicts.get(i);
      if (verdict.mayRun()) {
        verdicts.set(i, verdict.provided("it may run there under " + unseen));
      }
    }
  }

  /** The first outcome in which none of the sets surely takes the pods. */
  Optional<Outcome> withoutPool(List<Nodeset> sets) {
    return outcomes.stream()
        .filter(outcome -> outcome.pod().judge(sets).stream().noneMatch(Verdict::isSure))
        .findFirst();
  }
}
