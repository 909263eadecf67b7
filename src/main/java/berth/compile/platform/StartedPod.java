package berth.compile.platform;

import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.load.Release;
import berth.model.policy.PodFields;
import berth.model.scheduling.Pod;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.Workload;
import berth.yaml.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A sort of pod that a service starts on demand, as the service's configuration describes it.
 *
 * @param doubt why the pods may be placed otherwise than the configuration shows
 * @param faults the settings that the service would refuse
 */
public record StartedPod(Workload workload, Optional<Doubt> doubt, List<Diagnostic> faults) {

  /** Both are clauses, without a full stop. */
  public record Doubt(String reason, String remedy) {
    public static Doubt ofCode(String reason) {
      return new Doubt(reason, "Keep its placement in the chart's own values");
    }

    public static Doubt unreadable(String what) {
      return new Doubt("berth cannot read " + what, "Deploy the unchanged chart as a Helm release");
    }
  }

  /** Reports what is wrong or unseen. Returns the changes that may then be written. */
  public List<SourcedSetting> vet(Delivery delivery) {
    Placed placed = delivery.placed(workload);
    faults.forEach(fault -> delivery.reportUnseen(placed, fault.orAt(delivery.app().position())));
    if (doubt.isEmpty()) {
      return placed.changes();
    }
    String reason = doubt.get().reason();
    String remedy = doubt.get().remedy();
    if (placed.changes().isEmpty()) {
      delivery
          .proof()
          .leaveOut(
              placed.subject(),
              Diagnostic.of(
                  Code.UNSEEN_PLACEMENT,
                  delivery.app().position(),
                  reason + ", so its pods are not checked",
                  remedy + "."));
    } else {
      delivery.reportUnseen(
          placed,
          Diagnostic.of(
              Code.HIDDEN_VALUES,
              placed.changes().get(0).position(),
              reason + ", which could undo what the policies give it",
              remedy + ", or " + exclusion() + "."));
    }
    return List.of();
  }

  /** For a base of manifests, where the configuration is text that may hold secrets. */
  public void refuseInBase(Delivery delivery, Function<Field, Optional<String>> valueFor) {
    for (SourcedSetting change : vet(delivery)) {
      delivery.refuse(
          delivery.placed(workload),
          change,
          "its settings are text inside a rendered manifest, which berth does not rewrite",
          "Deploy the chart as a Helm release"
              + valueFor
                  .apply(change.setting().field())
                  .map(value -> ", or set it in the chart's value `" + value + "`")
                  .orElse("")
              + ", or "
              + exclusion()
              + ".");
    }
  }

  public String exclusion() {
    return "leave it out with `exclude: {kinds: [" + workload.id().kind() + "]}`";
  }

  /**
   * What these fields of the configuration give, each named for its value.
   *
   * @param release whose values show the line that each comes from
   */
  public static List<SourcedSetting> given(
      Node config, PodFields fields, Optional<Release> release, Position holder) {
    Map<Setting, Position> lines = new HashMap<>();
    release.ifPresent(
        chart ->
            fields.read(chart.values()).forEach(one -> lines.put(one.setting(), one.position())));
    return SourcedSetting.settings(fields.read(config)).stream()
        .map(
            one ->
                new SourcedSetting(
                    one,
                    "`" + fields.holding(one.field()).orElseThrow().dotted() + "`",
                    lines.getOrDefault(one, holder)))
        .toList();
  }

  /** Without its spec, where code may replace the requests that the configuration shows. */
  public static Pod unsized(Pod pod) {
    return new Pod(
        false, pod.hostNetwork(), pod.nodeName(), pod.extendedResources(), Optional.empty());
  }
}
