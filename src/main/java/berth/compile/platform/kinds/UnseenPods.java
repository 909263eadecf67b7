package berth.compile.platform.kinds;

import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Optional;

/** Pods that an object runs without showing a template. berth can neither place nor judge them. */
record UnseenPods(Workload workload, String fault, String remedy) implements Carrier {
  static final String DESCRIBE =
      "Look up where the kind keeps each pod's tolerations and selector, and say so in a"
          + " WorkloadKind (docs/custom-kinds.md).";

  static Optional<Carrier> ifItRunsAny(Manifest manifest, Survey survey) {
    List<String> places =
        survey
            .surroundings()
            .podSettings()
            .getOrDefault(CustomKinds.keyOf(manifest), List.of())
            .stream()
            .filter(place -> PodSlots.mayHave(manifest, Pointer.parse(place)))
            .map(place -> "`" + place + "`")
            .toList();
    if (places.isEmpty() && !PodSigns.runsPods(manifest)) {
      return Optional.empty();
    }
    return Optional.of(
        new UnseenPods(
            workload(manifest, survey, List.of()),
            "the kind "
                + UnknownPods.kindOf(manifest)
                + " seems to run pods that berth cannot see, so they are neither placed nor"
                + " checked",
            (places.isEmpty()
                    ? ""
                    : "Its definition has a pod's settings at " + Words.some(places, 3) + ". ")
                + DESCRIBE
                + " One with an empty list of `pods` says that it runs none."));
  }

  static Workload workload(Manifest manifest, Survey survey, List<SourcedSetting> given) {
    Position position = manifest.node().position();
    return new Workload(
        new WorkloadId(manifest.kind(), survey.namespaceOf(manifest), manifest.name(), ""),
        manifest.labelsWith(new Node.Missing(position)),
        PlatformRole.NONE,
        Profile.NONE,
        Optional.empty(),
        given,
        position);
  }

  @Override
  public List<Workload> workloads() {
    return List.of(workload);
  }

  @Override
  public void write(Delivery delivery) {
    delivery.reportUnseen(
        delivery.placed(workload),
        Diagnostic.of(Code.UNSEEN_PLACEMENT, delivery.app().position(), fault, remedy));
  }
}
