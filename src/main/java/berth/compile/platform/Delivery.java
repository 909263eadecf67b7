package berth.compile.platform;

import berth.compile.patch.Edits;
import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.App;
import berth.model.policy.Region;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.scheduling.Verdict;
import berth.model.workload.Workload;
import berth.render.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * What a carrier gets to write one app of one region.
 *
 * @param judge what each pool says to a workload's pods as admitted
 */
public record Delivery(
    Region region,
    App app,
    Gating gating,
    Function<Placed, List<Verdict>> judge,
    Map<Workload, Placed> results,
    Edits edits,
    Proof proof,
    Diagnostics diagnostics) {

  /** For carriers inside a release, whose workloads the plan knows under other instances. */
  public Delivery within(Map<Workload, Placed> inner, Edits target) {
    return new Delivery(region, app, gating, judge, inner, target, proof, diagnostics);
  }

  public Placed placed(Workload workload) {
    return Objects.requireNonNull(results.get(workload));
  }

  public List<Placed> placed(List<Workload> workloads) {
    List<Placed> all = new ArrayList<>();
    for (Workload workload : workloads) {
      all.add(placed(workload));
    }
    return all;
  }

  /** Notes, for the reader of the object's patch, where these changes come from. */
  public void explain(Manifest object, List<SourcedSetting> changes) {
    for (SourcedSetting change : changes) {
      edits.of(object).because(change.setting().describe() + ", from " + change.origin());
    }
  }

  /** The exclusive tolerations whose taints this workload is not allowed to tolerate. */
  public List<Toleration> forbiddenTo(Placed placed) {
    List<Toleration> forbidden = new ArrayList<>();
    for (SourcedSetting given : gating.forbiddenTo(placed.subject())) {
      forbidden.add((Toleration) given.setting());
    }
    return forbidden;
  }

  /** Reports what berth cannot see of a workload, which is then unproved. */
  public void reportUnseen(Placed placed, Diagnostic why) {
    diagnostics.add(why.concerning(placed.toString()));
    proof.leaveOut(placed.workload());
  }

  /** Reports a change that the workload has no way to receive. */
  public void refuse(Placed placed, SourcedSetting change, String reason, String remedy) {
    diagnostics.add(
        Diagnostic.of(
                Code.CANNOT_PLACE,
                change.position(),
                change.setting().describe()
                    + ", from "
                    + change.origin()
                    + ", cannot be applied: "
                    + reason,
                remedy)
            .concerning(placed.toString()));
  }

  /**
   * Checks that one workload gets every change of a field that another gets, because a single value
   * feeds them both.
   */
  public void requireShared(Placed from, Placed to, Field field, String value) {
    requireShared(from, to, field, value, "Give it to both, with a rule that matches both.");
  }

  public void requireShared(Placed from, Placed to, Field field, String value, String remedy) {
    List<Setting> others = SourcedSetting.settings(to.changes());
    for (SourcedSetting change : from.changes()) {
      Setting setting = change.setting();
      boolean has =
          setting instanceof Toleration toleration
              ? toleration.isAmong(to.placement().tolerations())
              : others.contains(setting);
      if (setting.field() == field && !has) {
        refuse(from, change, value + " would give it to " + to.workload().id() + " too", remedy);
      }
    }
  }
}
