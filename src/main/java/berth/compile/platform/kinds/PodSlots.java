package berth.compile.platform.kinds;

import berth.compile.platform.Survey;
import berth.model.policy.WorkloadKind;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds the pod templates of an object, as its kind's layout describes them. */
final class PodSlots {
  private static final Set<String> BUILT_IN_GROUPS = Set.of("", "apps", "batch");

  private final Manifest manifest;
  private final PlatformRole platformRole;
  private final Survey survey;

  PodSlots(Manifest manifest, PlatformRole platformRole, Survey survey) {
    this.manifest = manifest;
    this.platformRole = platformRole;
    this.survey = survey;
  }

  List<PodSlot> find(WorkloadKind layout) {
    List<PodSlot> slots = new ArrayList<>();
    Optional<PodSlot> above = Optional.empty();
    for (Template template : layout.pods()) {
      for (Pointer at : expand(manifest.node(), template.at())) {
        if (manifest.node().at(at).at(template.onlyWith()).isNull()) {
          continue;
        }
        PodSlot slot = slot(layout, template, at, template.inherits() ? above : Optional.empty());
        if (slot.operator().startsPod() && !RaySubmitter.isUnused(manifest, slot)) {
          slots.add(slot);
          above = at.equals(template.at()) ? Optional.of(slot) : above;
        }
      }
    }
    return slots;
  }

  /** The paths of all that a layout describes in an object: its pods' specs and their fields. */
  static List<Pointer> places(WorkloadKind layout, Manifest manifest) {
    List<Pointer> places = new ArrayList<>();
    for (Template template : layout.pods()) {
      for (Pointer at : expand(manifest.node(), template.at())) {
        if (manifest.node().at(at).at(template.onlyWith()).isPresent()) {
          places.add(at.then(template.podSpec()));
          places.addAll(template.fields().under(at.then(template.podSpec())).all());
        }
      }
    }
    return places;
  }

  /** Whether the object has some item for each {@code *} of the path. */
  static boolean mayHave(Manifest manifest, Pointer pattern) {
    return !expand(manifest.node(), pattern).isEmpty();
  }

  /** The paths that a path with {@code *} stands for. */
  private static List<Pointer> expand(Node object, Pointer pattern) {
    int star = pattern.segments().indexOf("*");
    if (star < 0) {
      return List.of(pattern);
    }
    Node collection = object.at(pattern.first(star));
    List<String> keys = new ArrayList<>(collection.fields().keySet());
    keys.sort(null);
    for (int i = 0; i < collection.items().size(); i++) {
      keys.add(Integer.toString(i));
    }
    Pointer rest = new Pointer(pattern.segments().subList(star + 1, pattern.length()));
    List<Pointer> paths = new ArrayList<>();
    for (String key : keys) {
      paths.addAll(expand(object, pattern.first(star).then(key).then(rest)));
    }
    return paths;
  }

  private PodSlot slot(
      WorkloadKind layout, Template template, Pointer at, Optional<PodSlot> parent) {
    Node object = manifest.node();
    Pointer podSpec = at.then(template.podSpec());
    Operator operator =
        KindTable.isBuiltIn(layout)
            ? Operator.of(manifest, template, at, survey)
            : new Operator(manifest, template, at, survey);
    List<SourcedSetting> given = operator.fields().read(object);
    given.addAll(0, operator.added());
    if (BUILT_IN_GROUPS.contains(manifest.group())) {
      given.replaceAll(PodSlots::asStored);
    }
    Lineage.Link own = new Lineage.Link(podSpec, operator.fields());
    parent.ifPresent(above -> given.addAll(Inheritance.given(manifest, own, above)));
    Pointer labels =
        template
            .labels()
            .map(at::then)
            .orElse(podSpec.first(Math.max(0, podSpec.length() - 1)).then("metadata", "labels"));
    Map<String, String> merged =
        new TreeMap<>(
            parent
                .map(above -> above.workload().labels())
                .orElseGet(() -> manifest.labelsWith(object.at(labels))));
    merged.putAll(object.at(labels).textsByKey());
    Workload workload =
        new Workload(
            new WorkloadId(
                manifest.kind(),
                survey.namespaceOf(manifest),
                manifest.name(),
                partName(template, at)),
            merged,
            platformRole,
            Profile.NONE,
            Workflows.runsUnseenTemplates(manifest, survey.objects())
                ? Optional.empty()
                : operator.pod(),
            given,
            object.position());
    boolean dormant =
        Dormancy.isStopped(manifest, layout, at, survey.objects())
            || (Workflows.is(manifest) && Workflows.onlyPassesOn(manifest, at, survey.objects()));
    return new PodSlot(dormant ? workload.dormant() : workload, template, at, operator, parent);
  }

  /** In its own kinds, the API server stores a null label value as "". It prunes one in others. */
  private static SourcedSetting asStored(SourcedSetting given) {
    return given.setting() instanceof Selection selection && selection.value() == null
        ? new SourcedSetting(new Selection(selection.key(), ""), given.origin(), given.position())
        : given;
  }

  private String partName(Template template, Pointer at) {
    List<String> words =
        new ArrayList<>(template.name().isEmpty() ? List.of() : List.of(template.name()));
    String ownName =
        template.nameFrom().map(path -> manifest.node().at(at).at(path).text()).orElse("");
    for (int i = 0; ownName.isEmpty() && i < at.length(); i++) {
      if (template.at().segments().get(i).equals("*")) {
        words.add(at.segments().get(i));
      }
    }
    if (!ownName.isEmpty()) {
      words.add(ownName);
    }
    return String.join("-", words);
  }
}
