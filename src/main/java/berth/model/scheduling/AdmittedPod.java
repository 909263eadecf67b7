package berth.model.scheduling;

import berth.diagnostic.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A pod as the API server's admission plugins leave it.
 *
 * @param written what its template says, with the policies applied
 * @param extendedResources whether the ExtendedResourceToleration plugin runs
 * @param added the selectors and tolerations that admission adds, in order
 */
public record AdmittedPod(
    Pod pod,
    Placement written,
    boolean extendedResources,
    List<SourcedSetting> added,
    Optional<Rejection> rejection) {
  private static final long DEFAULT_SECONDS = 300;

  /** Why the API server does not create the pod. */
  public record Rejection(String reason, Position position, String remedy) {}

  public static AdmittedPod of(Pod pod, Placement written, boolean extendedResources) {
    return new AdmittedPod(pod, written, extendedResources, List.of(), Optional.empty());
  }

  /** A selector is refused if the pod has another value for its key. */
  public AdmittedPod adding(List<SourcedSetting> settings) {
    AdmittedPod result = this;
    for (SourcedSetting one : settings) {
      Placement present = result.placement();
      if (present.has(one.setting())) {
        continue;
      }
      if (one.setting() instanceof Selection selection
          && present.nodeSelector().containsKey(selection.key())) {
        return result.rejected(
            new Rejection(
                "its nodeSelector "
                    + new Selection(selection.key(), present.nodeSelector().get(selection.key()))
                    + " conflicts with "
                    + selection
                    + " from "
                    + one.origin(),
                one.position(),
                "Remove one of the two, or give both one value."));
      }
      List<SourcedSetting> more = new ArrayList<>(result.added);
      more.add(one);
      result = new AdmittedPod(pod, written, extendedResources, more, rejection);
    }
    return result;
  }

  /** Refused, unless each of its tolerations is included in one of these. None allows all. */
  public AdmittedPod allowingOnly(List<SourcedSetting> allowed) {
    List<Toleration> list = SourcedSetting.placement(allowed).tolerations();
    List<String> others =
        tolerations().stream()
            .filter(held -> list.stream().noneMatch(one -> one.includes(held)))
            .map(Toleration::toString)
            .toList();
    return allowed.isEmpty() || others.isEmpty()
        ? this
        : rejected(
            new Rejection(
                allowed.get(0).origin()
                    + " does not allow the toleration of "
                    + String.join(", ", others),
                allowed.get(0).position(),
                "List each there, with the operator Exists. The list must also hold the tolerations"
                    + " that Kubernetes adds."));
  }

  /** The first rejection stands. */
  public AdmittedPod rejected(Rejection why) {
    return rejection.isPresent()
        ? this
        : new AdmittedPod(pod, written, extendedResources, added, Optional.of(why));
  }

  public Placement placement() {
    return written.with(SourcedSetting.settings(added));
  }

  /**
   * What of the added bears on where it runs. A DaemonSet's controller makes no pod for a node that
   * the template does not tolerate, so tolerations come too late for it.
   */
  public List<SourcedSetting> effective() {
    return pod.daemon() && !added.isEmpty()
        ? added.stream().filter(one -> one.setting() instanceof Selection).toList()
        : added;
  }

  /** All that the stored pod has, in order. */
  public List<Toleration> tolerations() {
    List<Toleration> all = new ArrayList<>(written.tolerations());
    for (Toleration usual : pod.addedTolerations(written.tolerations(), false)) {
      if (pod.daemon()) {
        // The controller replaces the template's, which may be timed.
        all.removeIf(
            own ->
                own.anyValue()
                    && own.key().equals(usual.key())
                    && own.effect().equals(usual.effect()));
      }
      all.add(
          pod.daemon()
              ? usual
              : new Toleration(usual.key(), usual.operator(), "", usual.effect(), DEFAULT_SECONDS));
    }
    for (String resource : extendedResources ? pod.extendedResources() : Set.<String>of()) {
      all.add(Toleration.exists(resource, Taint.NO_SCHEDULE));
    }
    List<Toleration> more = SourcedSetting.placement(added).tolerations();
    all.addAll(more);
    return more.isEmpty() ? all : withoutIncluded(all);
  }

  /** A plugin that adds tolerations also drops each that another includes. */
  private static List<Toleration> withoutIncluded(List<Toleration> all) {
    List<Toleration> kept = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Toleration one = all.get(i);
      if (kept.stream().noneMatch(earlier -> earlier.includes(one))
          && all.subList(i + 1, all.size()).stream()
              .noneMatch(later -> !later.equals(one) && later.includes(one))) {
        kept.add(one);
      }
    }
    return kept;
  }

  /** One verdict for each set of nodes. */
  public List<Verdict> judge(List<Nodeset> sets) {
    if (rejection.isPresent()) {
      return Collections.nCopies(
          sets.size(),
          Verdict.refusal("the API server refuses its pods: " + rejection.get().reason()));
    }
    Scheduler scheduler =
        new Scheduler(pod, written.with(SourcedSetting.settings(effective())), extendedResources);
    String remark = remark();
    List<Verdict> verdicts = new ArrayList<>(sets.size());
    for (Nodeset nodes : sets) {
      Verdict verdict = scheduler.judge(nodes);
      verdicts.add(remark.isEmpty() ? verdict : verdict.remarking(remark));
    }
    return verdicts;
  }

  public Verdict judge(Nodeset nodes) {
    return judge(List.of(nodes)).get(0);
  }

  private String remark() {
    StringJoiner text = new StringJoiner(", ", "with ", "").setEmptyValue("");
    for (SourcedSetting one : effective()) {
      text.add(one.setting().describe() + " from " + one.origin());
    }
    return text.toString();
  }
}
