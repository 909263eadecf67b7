package berth.compile.platform.kinds;

import berth.compile.patch.Patch;
import berth.compile.patch.PlacementPatch;
import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.PodFields;
import berth.model.policy.Rule;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Pod;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Verdict;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Judges the further ways in which a workflow's templates run. The plan shows each template as its
 * first caller runs it, and other callers give it other fields.
 */
final class WorkflowRuns {
  private final Manifest manifest;
  private final Delivery delivery;
  private final Node patched;

  /** The object's edits must be complete. */
  WorkflowRuns(Manifest manifest, Delivery delivery) {
    this.manifest = manifest;
    this.delivery = delivery;
    this.patched = delivery.edits().of(manifest).patch().result();
  }

  /** {@code callers} are the objects that name this one in a {@code workflowTemplateRef}. */
  void check(List<PodSlot> slots, List<Manifest> callers) {
    List<PodSlot> running = slots.stream().filter(slot -> !slot.workload().isDormant()).toList();
    for (PodSlot slot : running) {
      Placed placed = delivery.placed(slot.workload());
      reportOtherPods(slot);
      for (Lineage lineage : Inheritance.lineages(manifest, slot).stream().skip(1).toList()) {
        requirePool(
            placed,
            placed,
            lineage.placement(patched),
            "when " + lineage.caller(patched) + " runs it");
      }
    }
    for (Manifest object : callers) {
      Optional<Placed> described = placedOf(object);
      if (described.isEmpty()) {
        continue;
      }
      Placed caller = described.get();
      Node joined = joinedWith(caller.placement());
      boolean stopped =
          object.kind().equals("CronWorkflow") && object.node().get("spec", "suspend").isTrue();
      for (PodSlot slot : running) {
        Placed placed = delivery.placed(slot.workload());
        List<Lineage> lineages = Inheritance.lineages(manifest, slot);
        for (Lineage lineage : lineages.isEmpty() ? List.of(Lineage.alone(slot)) : lineages) {
          Placement run = lineage.placement(joined);
          if (keepsThePlan(caller, placed, lineage.placement(patched), run) && !stopped) {
            requirePool(caller, placed, run, "when it runs " + placed.workload().id());
          }
        }
      }
    }
  }

  /** A template is unproved if it starts pods whose placement is written elsewhere. */
  private void reportOtherPods(PodSlot slot) {
    Node template = manifest.node().at(slot.at());
    if (Workflows.createsPods(template)) {
      new UnseenPods(
              slot.workload(),
              "its `resource` seems to run pods, which are neither placed nor checked",
              "Give that manifest its placement yourself.")
          .write(delivery);
    }
    if (Workflows.tasksOf(template).stream().anyMatch(this::callsUnjudgedTemplate)) {
      new UnseenPods(
              slot.workload(),
              "a template that it calls through `templateRef` may have placement of its own, which"
                  + " berth does not join with this caller's",
              "Keep the two in one app, and leave the called templates' placement to the caller.")
          .write(delivery);
    }
  }

  /** A template without fields of its own runs with its caller's, which are judged. */
  private boolean callsUnjudgedTemplate(Node task) {
    Node reference = task.get("templateRef");
    if (reference.isNull()) {
      return false;
    }
    String kind =
        reference.get("clusterScope").isTrue() ? "ClusterWorkflowTemplate" : "WorkflowTemplate";
    List<Placed> called =
        delivery.results().values().stream()
            .filter(one -> one.workload().id().kind().equals(kind))
            .filter(one -> one.workload().id().name().equals(reference.get("name").text()))
            .toList();
    return called.isEmpty() || called.stream().map(Placed::placement).distinct().count() > 1;
  }

  /** Empty if the project's own layout for the kind has no such pod. */
  private Optional<Placed> placedOf(Manifest caller) {
    return delivery.results().values().stream()
        .filter(one -> one.workload().position().equals(caller.node().position()))
        .filter(one -> one.workload().id().kind().equals(caller.kind()))
        .filter(one -> one.workload().id().name().equals(caller.name()))
        .filter(
            one ->
                caller.namespace().isEmpty()
                    || one.workload().id().namespace().equals(caller.namespace()))
        .filter(one -> one.workload().id().part().isEmpty())
        .findFirst();
  }

  /** Argo merges a caller's fields over those of the template's spec. */
  private Node joinedWith(Placement caller) {
    Pointer spec = Workflows.specOf(manifest);
    PodFields fields = PodFields.STANDARD.under(spec);
    List<Setting> settings = caller.settings();
    List<Object> taken = settings.stream().map(Lineage::mergeKey).toList();
    for (Setting own : SourcedSetting.settings(fields.read(patched))) {
      if (!taken.contains(Lineage.mergeKey(own))) {
        settings.add(own);
      }
    }
    Node bare = patched;
    for (String key : Inheritance.KEYS) {
      bare = Nodes.with(bare, spec.then(key), new Node.Missing(patched.position()));
    }
    Patch patch = new Patch(bare);
    PlacementPatch.write(patch, fields, Placement.NONE.with(settings).settings());
    return patch.result();
  }

  /** Refuses a run that lacks what a rule gives to only one of the two, or a required affinity. */
  private boolean keepsThePlan(Placed caller, Placed template, Placement alone, Placement run) {
    List<SourcedSetting> needed = new ArrayList<>(onlyFor(caller, template));
    onlyFor(template, caller).stream().filter(one -> alone.has(one.setting())).forEach(needed::add);
    if (caller.workload().placement().required().isEmpty()) {
      template.workload().given().stream()
          .filter(one -> one.setting() instanceof RequiredAffinity && alone.has(one.setting()))
          .forEach(needed::add);
    }
    Optional<SourcedSetting> lost =
        needed.stream().filter(one -> !run.has(one.setting())).findFirst();
    lost.ifPresent(
        one ->
            delivery.refuse(
                caller,
                one,
                "it runs "
                    + template.workload().id()
                    + ", and Argo drops that value when it merges their fields",
                "Let the same rules match the workflow and its template, and give both the same"
                    + " required affinity."));
    return lost.isEmpty();
  }

  /** Where a rule applies to both, its priority has decided already. */
  private static List<SourcedSetting> onlyFor(Placed one, Placed other) {
    List<SourcedSetting> given = new ArrayList<>();
    for (Rule rule : one.rules()) {
      if (!other.rules().contains(rule)) {
        given.addAll(rule.given());
        one.pools()
            .filter(choice -> choice.rule().equals(rule))
            .ifPresent(choice -> given.addAll(choice.given()));
      }
    }
    List<Setting> wanted = one.wanted();
    given.removeIf(value -> !wanted.contains(value.setting()));
    return given;
  }

  private void requirePool(Placed blamed, Placed template, Placement run, String when) {
    List<RegionPool> pools = delivery.gating().pools();
    Optional<Pod> pod = template.workload().pod();
    // What equals the template's own plan is judged with that.
    if (pools.isEmpty() || pod.isEmpty() || run.equals(template.placement())) {
      return;
    }
    List<Verdict> verdicts =
        delivery
            .judge()
            .apply(
                new Placed(
                    template.subject(),
                    run,
                    List.of(),
                    List.of(),
                    List.of(),
                    Optional.empty(),
                    Optional.empty()));
    if (verdicts.stream().anyMatch(Verdict::isSure)) {
      return;
    }
    Diagnostic error =
        Diagnostic.of(
            Code.NO_POOL,
            delivery.app().position(),
            "no pool admits its pods " + when + ", so they would stay Pending",
            "A template's own `tolerations`, `nodeSelector` or `affinity` replaces its caller's"
                + " whole. Give it all that this caller's pool needs.");
    for (int i = 0; i < pools.size(); i++) {
      RegionPool pool = pools.get(i);
      Verdict verdict = verdicts.get(i);
      if (verdict.mayRun()) {
        delivery
            .proof()
            .leaveOut(
                blamed.subject(),
                Diagnostic.of(
                    Code.ASSUMED_POOL,
                    delivery.app().position(),
                    when + ", it has pool " + pool.name() + " only " + verdict.reason(),
                    "Declare what is assumed on the pools that have it, or accept the finding."));
        return;
      }
      error = error.note("pool " + pool.name() + ": " + verdict.reason());
    }
    delivery.diagnostics().add(error.concerning(blamed.toString()));
  }
}
