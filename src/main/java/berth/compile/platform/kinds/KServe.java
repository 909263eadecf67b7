package berth.compile.platform.kinds;

import berth.compile.patch.PlacementPatch;
import berth.compile.platform.Delivery;
import berth.compile.platform.Surroundings;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.PodFields;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Pod;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A component of a KServe service. A predictor's fields are laid over those of its serving runtime:
 * selectors merge, and each list replaces the runtime's.
 */
final class KServe extends Operator {
  static final String GROUP = "serving.kserve.io";

  private final boolean needsRuntime;

  /** The placement of each runtime that it may get, without repeats. */
  private final List<List<SourcedSetting>> runtimes;

  KServe(Manifest manifest, Template template, Pointer at, Survey survey) {
    super(manifest, template, at, survey);
    int depth = at.segments().indexOf("predictor") + 1;
    Node predictor = manifest.node().at(at.first(depth));
    Pointer inRuntime = new Pointer(at.segments().subList(depth, at.length()));
    this.needsRuntime =
        depth > 0 && (predictor.get("model").isPresent() || predictor.get("containers").isNull());
    Map<Placement, List<SourcedSetting>> distinct = new LinkedHashMap<>();
    for (Manifest runtime : needsRuntime ? runtimesOf(predictor) : List.<Manifest>of()) {
      Node spec = runtime.node().get("spec").at(inRuntime);
      List<SourcedSetting> given =
          SourcedSetting.readAll(
              spec.get("tolerations"),
              spec.get("nodeSelector"),
              spec.get("affinity", "nodeAffinity"),
              runtime.toString());
      given = unlessSelected(given).stream().filter(one -> !isReplaced(one.setting())).toList();
      distinct.putIfAbsent(SourcedSetting.placement(given), given);
    }
    this.runtimes = List.copyOf(distinct.values());
  }

  static boolean reads(Manifest object) {
    return object.group().equals(GROUP) && object.kind().endsWith("ServingRuntime");
  }

  private List<Manifest> runtimesOf(Node predictor) {
    String name = predictor.get("model", "runtime").text();
    String format = predictor.get("model", "modelFormat", "name").text();
    Stream<Manifest> inReach =
        Stream.concat(
                survey
                    .surroundings()
                    .ofKind("ServingRuntime")
                    .filter(one -> one.mayBeIn(survey.namespaceOf(manifest))),
                survey.surroundings().ofKind("ClusterServingRuntime"))
            .map(Surroundings.Neighbour::manifest);
    if (!name.isEmpty()) {
      return inReach.filter(one -> one.name().equals(name)).limit(1).toList();
    }
    // The older spelling has the format as a key, as in `sklearn: {}`.
    return inReach
        .filter(
            one ->
                one.node().get("spec", "supportedModelFormats").items().stream()
                    .map(supported -> supported.get("name").text())
                    .anyMatch(each -> each.equals(format) || predictor.get(each).isPresent()))
        .toList();
  }

  private boolean isReplaced(Setting setting) {
    return !(setting instanceof Selection)
        && PodFields.STANDARD.read(own()).stream()
            .anyMatch(one -> one.setting().field() == setting.field());
  }

  private List<SourcedSetting> inherited() {
    return runtimes.size() == 1 ? runtimes.get(0) : List.of();
  }

  @Override
  List<SourcedSetting> added() {
    List<SourcedSetting> added = new ArrayList<>(inherited());
    Node accelerator = annotation("gke-accelerator");
    if (accelerator.isPresent() && !served().extendedResources().isEmpty()) {
      added.add(
          new SourcedSetting(
              new Selection("cloud.google.com/gke-accelerator", accelerator.text()),
              "its annotation",
              accelerator.position()));
    }
    return added;
  }

  private Node annotation(String name) {
    return manifest.node().get("metadata", "annotations", GROUP + "/" + name);
  }

  /** The model server's resources stand in {@code model}, or under the format's name. */
  private Pod served() {
    return podWith(
        own().fields().values().stream()
            .filter(
                holder -> holder.get("resources").isPresent() && holder.get("containers").isNull())
            .map(holder -> Objects.requireNonNull(holder.get("resources").value()))
            .findFirst()
            .orElse(Map.of()));
  }

  private boolean isInModelMesh() {
    return annotation("deploymentMode").text().equals("ModelMesh");
  }

  private Optional<String> doubt() {

    if (!needsRuntime || runtimes.size() == 1) {
      return Optional.empty();
    }
    return Optional.of(
        runtimes.isEmpty()
            ? "its serving runtime is in none of the region's apps, but can hold placement"
            : "it may get one of several serving runtimes, which differ in placement");
  }

  @Override
  Optional<Pod> pod() {
    return Optional.of(served()).filter(any -> doubt().isEmpty() && !isInModelMesh());
  }

  @Override
  void check(Placed placed, Delivery delivery) {
    if (isInModelMesh()) {
      delivery.reportUnseen(
          placed,
          Diagnostic.of(
              placed.changes().isEmpty() ? Code.UNSEEN_PLACEMENT : Code.CANNOT_PLACE,
              own().position(),
              "ModelMesh serves it from pods that it shares with other models",
              "Place its serving runtime in the base, and exclude the service from the rules."));
      return;
    }
    boolean losesLists =
        needsRuntime
            && placed.changes().stream()
                .map(SourcedSetting::setting)
                .anyMatch(one -> !(one instanceof Selection) && !isReplaced(one));
    doubt()
        .map(
            why ->
                Diagnostic.of(
                    losesLists ? Code.HIDDEN_VALUES : Code.UNSEEN_PLACEMENT,
                    own().position(),
                    why + (losesLists ? ", and the overlay could replace that" : ""),
                    "Name a runtime under `model.runtime`, and deploy it with one of the apps."))
        .ifPresent(report -> delivery.reportUnseen(placed, report));
  }

  @Override
  void prepare(Placed placed, List<SourcedSetting> changes, Delivery delivery) {
    List<Setting> displaced = SourcedSetting.settings(inherited());
    displaced.removeIf(
        setting ->
            setting instanceof Selection
                || changes.stream().noneMatch(one -> one.setting().field() == setting.field()));
    if (!displaced.isEmpty()) {
      PlacementPatch.write(
          patch(delivery, "a copy of what its serving runtime gives it"), fields(), displaced);
    }
  }

  /** Without the annotation, the mode is a setting of the controller. */
  static boolean runsOnKnative(Manifest object) {
    return object.group().equals(GROUP)
        && Set.of("Knative", "Serverless")
            .contains(
                object.node().get("metadata", "annotations", GROUP + "/deploymentMode").text());
  }
}
