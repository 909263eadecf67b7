package berth.compile.platform.kinds;

import berth.compile.patch.Patch;
import berth.compile.patch.PlacementPatch;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.model.policy.PodFields;
import berth.model.policy.WorkloadKind;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The pod templates of one object, placed by patching their fields. */
public final class ManifestPods implements Carrier {
  private final Manifest manifest;
  private final List<PodSlot> slots;
  private final Manifests objects;
  private final Optional<Carrier> leftOut;
  private final List<Workload> workloads = new ArrayList<>();

  private ManifestPods(
      Manifest manifest, List<PodSlot> slots, Manifests objects, Optional<Carrier> leftOut) {
    this.manifest = manifest;
    this.slots = slots;
    this.objects = objects;
    this.leftOut = leftOut;
    for (PodSlot slot : slots) {
      workloads.add(slot.workload());
    }
    if (leftOut.isPresent()) {
      workloads.addAll(leftOut.get().workloads());
    }
  }

  /** The carrier for an object's pods, if it runs any. */
  public static Optional<Carrier> of(
      Manifest manifest, PlatformRole platformRole, KindTable kinds, Survey survey) {
    Optional<WorkloadKind> layout = kinds.layoutOf(manifest);
    if (layout.isEmpty()) {
      return manifest.is(Gateways.GROUP, "Gateway")
          ? Gateways.podsOf(manifest, survey)
          : UnknownPods.of(manifest, survey);
    }
    Node borrowed = manifest.node().get("spec", "workloadRef");
    if (manifest.is("argoproj.io", "Rollout")
        && borrowed.isPresent()
        && survey.objects().all().stream()
            .noneMatch(
                other ->
                    other.kind().equals(borrowed.get("kind").text())
                        && other.name().equals(borrowed.get("name").text()))) {
      return Optional.of(
          new UnseenPods(
              UnseenPods.workload(manifest, survey, List.of()),
              "it runs the pod template of an object that is not in its base",
              "Keep the two in one base."));
    }
    List<PodSlot> slots = new PodSlots(manifest, platformRole, survey).find(layout.get());
    Optional<Carrier> leftOut =
        KindTable.isBuiltIn(layout.get()) || layout.get().pods().isEmpty()
            ? Optional.empty()
            : UnknownPods.besides(layout.get(), manifest, survey);
    Carrier carrier = new ManifestPods(manifest, slots, survey.objects(), leftOut);
    return Optional.of(KafkaPools.around(carrier, manifest, survey));
  }

  @Override
  public List<Workload> workloads() {
    return workloads;
  }

  @Override
  public List<Site> sites() {
    return slots.stream().map(slot -> new Site(slot.workload(), manifest, slot.fields())).toList();
  }

  @Override
  public void write(Delivery delivery) {
    for (PodSlot slot : Inheritance.inOrder(manifest, slots)) {
      Placed placed = delivery.placed(slot.workload());
      if (slot.template().patchedBy().isPresent()) {
        PodSpecPatch.check(manifest, slot, delivery);
      }
      slot.operator().check(placed, delivery);
      PodFields fields = slot.fields();
      List<SourcedSetting> changes = new ArrayList<>();
      for (SourcedSetting change : Inheritance.ownChanges(manifest, slot, delivery)) {
        Optional<SourcedSetting> fixed = fixedAgainst(change, slot);
        if (fixed.isPresent()) {
          delivery.refuse(
              placed,
              change,
              "the pod has that label from "
                  + fixed.get().origin()
                  + ", which berth does not patch",
              "Remove it there, or exclude the workload from the rule.");
        } else if (PlacementPatch.canHold(fields, change.setting())) {
          changes.add(change);
        } else {
          delivery.refuse(
              placed, change, "its kind has no such field", "Exclude it from the rule.");
        }
      }
      if (!changes.isEmpty()) {
        RaySubmitter.spellOut(manifest, slot, changes.get(0), delivery);
        Patch patch = delivery.edits().of(manifest).patch();
        prepare(slot, patch);
        slot.operator().prepare(placed, changes, delivery);
        PlacementPatch.write(patch, fields, SourcedSetting.settings(changes));
        delivery.explain(manifest, changes);
        Recreation.check(manifest, placed, delivery);
        KnativeFlags.check(manifest, slot, delivery);
      }
    }
    Inheritance.verify(manifest, slots, delivery);
    if (Workflows.is(manifest)) {
      checkRuns(delivery);
    }
    if (leftOut.isPresent()) {
      leftOut.get().write(delivery);
    }
  }

  /** A label from the operator can be outranked by the pod's own selector, but not removed. */
  private static Optional<SourcedSetting> fixedAgainst(SourcedSetting change, PodSlot slot) {
    if (!(change.setting() instanceof Selection label)
        || (label.value() != null && slot.fields().nodeSelector().isPresent())) {
      return Optional.empty();
    }
    return slot.operator().added().stream()
        .filter(one -> one.setting() instanceof Selection other && other.key().equals(label.key()))
        .findFirst();
  }

  private void checkRuns(Delivery delivery) {
    new WorkflowRuns(manifest, delivery).check(slots, Workflows.callersOf(manifest, objects));
    if (Workflows.runsUnseenTemplates(manifest, objects) && !slots.isEmpty()) {
      new UnseenPods(
              slots.get(0).workload(),
              "berth cannot join it with the template that it runs, whose placement its own fields"
                  + " override",
              "Keep the two in one base, and `templateDefaults` in the template.")
          .write(delivery);
    }
  }

  private void prepare(PodSlot slot, Patch patch) {
    Template template = slot.template();
    // An index into a list must still mean the same item.
    template.nameFrom().ifPresent(name -> patch.expect(slot.at().then(name)));
    if (template.needsContainers()) {
      Pointer containers = slot.podSpec().then("containers");
      if (manifest.node().at(containers).isNull()) {
        patch.put(containers, List.of());
      }
    }
  }
}
