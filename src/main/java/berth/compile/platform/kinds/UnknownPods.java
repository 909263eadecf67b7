package berth.compile.platform.kinds;

import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.PodFields;
import berth.model.policy.WorkloadKind;
import berth.model.scheduling.Pod;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;

/**
 * What look like pod templates where no layout describes any. They are checked like any others, but
 * a guess is no ground for a patch, so a rule that reaches one is an error.
 */
record UnknownPods(List<Workload> workloads, String fault, String remedy) implements Carrier {
  /** By base and kind. Each reads all objects of its kind, and a base may have thousands. */
  private static final Map<Manifests, Map<String, String>> HINTS = new WeakHashMap<>();

  /** For an object of a kind that has no layout. */
  static Optional<Carrier> of(Manifest manifest, Survey survey) {
    List<Pointer> podSpecs = PodSigns.podSpecs(manifest);
    if (podSpecs.isEmpty()) {
      return UnseenPods.ifItRunsAny(manifest, survey);
    }
    String fault =
        "berth does not know the kind " + kindOf(manifest) + ", which holds a pod template";
    if (podSpecs.stream().map(manifest.node()::at).anyMatch(PodSigns::hasPartsOfItsOwn)) {
      List<SourcedSetting> given = new ArrayList<>();
      podSpecs.forEach(
          at ->
              given.addAll(
                  SourcedSetting.tolerations(
                      manifest.node().at(at).get("tolerations"), SourcedSetting.BASE)));
      return Optional.of(
          new UnknownPods(
              List.of(UnseenPods.workload(manifest, survey, given)), fault, UnseenPods.DESCRIBE));
    }
    return Optional.of(
        new UnknownPods(
            guessed(manifest, podSpecs, podSpecs.size() > 1, survey),
            fault,
            "Add this to the policies:\n"
                + hint(
                    manifest,
                    survey,
                    PodSigns::podSpecs,
                    all -> KindHint.document(manifest, all))));
  }

  /** For the pods that a project's own layout leaves out. */
  static Optional<Carrier> besides(WorkloadKind layout, Manifest manifest, Survey survey) {
    List<Pointer> podSpecs = leftOut(layout, manifest);
    if (podSpecs.isEmpty()) {
      return PodSlots.places(layout, manifest).isEmpty()
          ? UnseenPods.ifItRunsAny(manifest, survey)
          : Optional.empty();
    }
    return Optional.of(
        new UnknownPods(
            guessed(manifest, podSpecs, true, survey),
            "the WorkloadKind for " + kindOf(manifest) + " leaves out this pod template",
            "Add to its `pods`:\n"
                + hint(manifest, survey, other -> leftOut(layout, other), KindHint::items)));
  }

  private static List<Pointer> leftOut(WorkloadKind layout, Manifest manifest) {
    List<Pointer> described = PodSlots.places(layout, manifest);
    return PodSigns.podSpecs(manifest).stream()
        .filter(guess -> described.stream().noneMatch(place -> place.startsWith(guess)))
        .toList();
  }

  /** One layout serves every object of a kind, so it must have the pods of each. */
  private static synchronized String hint(
      Manifest manifest,
      Survey survey,
      Function<Manifest, List<Pointer>> podSpecs,
      Function<List<Pointer>, String> write) {
    return HINTS
        .computeIfAbsent(survey.objects(), objects -> new HashMap<>())
        .computeIfAbsent(
            kindOf(manifest),
            kind ->
                write.apply(
                    survey.objects().all().stream()
                        .filter(other -> other.is(manifest.group(), manifest.kind()))
                        .flatMap(other -> podSpecs.apply(other).stream())
                        .toList()));
  }

  static String kindOf(Manifest manifest) {
    return manifest.kind() + " of " + manifest.group();
  }

  private static List<Workload> guessed(
      Manifest manifest, List<Pointer> podSpecs, boolean named, Survey survey) {
    List<Workload> workloads = new ArrayList<>();
    for (Pointer podSpec : podSpecs) {
      Node spec = manifest.node().at(podSpec);
      Node template = manifest.node().at(podSpec.first(podSpec.length() - 1));
      workloads.add(
          new Workload(
              new WorkloadId(
                  manifest.kind(),
                  survey.namespaceOf(manifest),
                  manifest.name(),
                  named ? podSpec.dotted() : ""),
              manifest.labelsWith(template.get("metadata", "labels")),
              PlatformRole.NONE,
              Profile.NONE,
              Optional.of(Pod.read(spec, false)),
              PodFields.STANDARD.read(spec),
              spec.position()));
    }
    return workloads;
  }

  @Override
  public void write(Delivery delivery) {

    for (Placed placed : delivery.placed(workloads)) {
      boolean reached = !placed.changes().isEmpty();
      Diagnostic unknown =
          Diagnostic.of(
              reached ? Code.UNKNOWN_KIND : Code.UNSEEN_PLACEMENT,
              reached ? placed.changes().get(0).position() : delivery.app().position(),
              fault,
              remedy);
      delivery.reportUnseen(placed, unknown);
    }
  }
}
