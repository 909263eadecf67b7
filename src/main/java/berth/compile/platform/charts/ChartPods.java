package berth.compile.platform.charts;

import berth.compile.patch.Patch;
import berth.compile.patch.PlacementPatch;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.load.Release;
import berth.model.policy.PodFields;
import berth.model.policy.ReleaseHints.ChartPod;
import berth.model.scheduling.Pod;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Pods of a chart, placed through the inline values of its release.
 *
 * @param defaultsKnown whether the release's values show all that the chart has in them
 */
public record ChartPods(Release release, List<Slot> slots, boolean defaultsKnown)
    implements Carrier {
  /** A workload, and the values that place it. */
  public record Slot(Workload workload, PodFields fields) {}

  /** The pods that the app describes. */
  public static ChartPods described(Release release, List<ChartPod> pods, boolean rendered) {
    List<Slot> slots = new ArrayList<>();
    for (ChartPod pod : pods) {
      WorkloadId id =
          new WorkloadId(release.manifest().kind(), release.namespace(), release.key(), pod.name());
      PodFields fields = rendered ? pod.fields().under(release.hints().valuesAt()) : pod.fields();
      slots.add(slot(release, id, PlatformRole.NONE, Pod.plain(pod.daemon()), fields));
    }
    return new ChartPods(release, slots, rendered);
  }

  /** A pod that has in these values all the placement that it has. */
  public static Slot slot(
      Release release, WorkloadId id, PlatformRole platformRole, Pod pod, PodFields fields) {
    Node object = release.manifest().node();
    Map<String, String> labels = release.manifest().labelsWith(new Node.Missing(object.position()));
    List<SourcedSetting> given = fields.read(release.values());
    return new Slot(
        new Workload(
            id, labels, platformRole, Profile.NONE, Optional.of(pod), given, object.position()),
        fields);
  }

  @Override
  public List<Workload> workloads() {
    return slots.stream().map(Slot::workload).toList();
  }

  @Override
  public void write(Delivery delivery) {
    List<Pointer> values = slots.stream().flatMap(slot -> slot.fields().all().stream()).toList();
    HiddenValues.check(release, values, delivery.placed(workloads()), delivery);

    Map<String, Placed> writers = new HashMap<>();
    for (Slot slot : slots) {
      Placed placed = delivery.placed(slot.workload());
      List<Field> taken = claim(slot, placed, writers, delivery);
      List<Setting> changes = new ArrayList<>();
      for (SourcedSetting change : placed.changes()) {
        if (!PlacementPatch.canHold(slot.fields(), change.setting())) {
          delivery.refuse(
              placed,
              change,
              "berth knows no value of the chart for it",
              defaultsKnown
                  ? "The chart has none. Name a single pool, or use `nodeSelector`; or render the"
                      + " chart with Kustomize's `helmCharts`."
                  : "Name the value in the app's `releases`, or exclude the workload.");
        } else if (!taken.contains(change.setting().field())) {
          changes.add(change.setting());
        }
      }
      if (!changes.isEmpty()) {
        protectChartDefault(slot, placed, changes, delivery);
        Patch edited = delivery.edits().of(release).values();
        PodFields fields = slot.fields().under(release.pathTo(Pointer.ROOT));
        // Some charts have `tolerations: {}` for a default, which users then copy.
        fields
            .tolerations()
            .filter(list -> changes.stream().anyMatch(Toleration.class::isInstance))
            .filter(list -> Map.of().equals(edited.result().at(list).value()))
            .ifPresent(list -> edited.put(list, List.of()));
        PlacementPatch.write(edited, fields, changes);
        delivery.explain(release.manifest(), placed.changes());
      }
    }
  }

  /**
   * Returns the fields whose values an earlier pod has written, and which must suit this one too.
   */
  private static List<Field> claim(
      Slot slot, Placed placed, Map<String, Placed> writers, Delivery delivery) {
    List<Field> taken = new ArrayList<>();
    for (Field field : Field.values()) {
      Optional<Pointer> value = slot.fields().holding(field);
      Placed writer =
          value.isEmpty() ? null : writers.putIfAbsent(field + " " + value.get(), placed);
      if (writer != null) {
        String name = "the chart's value `" + value.orElseThrow().dotted() + "`";
        delivery.requireShared(writer, placed, field, name);
        delivery.requireShared(placed, writer, field, name);
        taken.add(field);
      }
    }
    return taken;
  }

  private void protectChartDefault(
      Slot slot, Placed placed, List<Setting> changes, Delivery delivery) {
    Set<Pointer> lists = new LinkedHashSet<>();
    for (Setting change : changes) {
      if (change.field() == Field.TOLERATION) {
        slot.fields().tolerations().ifPresent(lists::add);
      } else if (change.field() != Field.NODE_SELECTOR) {
        slot.fields().nodeAffinity().ifPresent(node -> lists.add(node.first(node.length() - 1)));
      }
    }
    lists.removeIf(list -> defaultsKnown || !(release.values().at(list) instanceof Node.Missing));
    for (Pointer list : lists) {
      delivery
          .diagnostics()
          .add(
              Diagnostic.of(
                      Code.HIDDEN_VALUES,
                      release.hints().position(),
                      "Helm replaces lists, so setting `"
                          + list.dotted()
                          + "` would drop any default that the chart has there",
                      "Write the chart's default into the release's inline values, empty if it has"
                          + " none.")
                  .concerning(placed.toString()));
    }
  }
}
