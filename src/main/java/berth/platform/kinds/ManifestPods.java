package berth.platform.kinds;

import berth.base.Manifest;
import berth.patch.Patch;
import berth.patch.PlacementPatch;
import berth.platform.Carrier;
import berth.platform.Delivery;
import berth.platform.Survey;
import berth.policy.PodFields;
import berth.policy.WorkloadKind;
import berth.policy.WorkloadKind.Template;
import berth.resolve.Placed;
import berth.scheduling.Given;
import berth.scheduling.Pod;
import berth.scheduling.Setting;
import berth.scheduling.Setting.Field;
import berth.workload.Duty;
import berth.workload.Profile;
import berth.workload.Workload;
import berth.workload.WorkloadId;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The pod templates of one object, placed by patching their fields. */
public final class ManifestPods implements Carrier {
  /** One pod template, with the fields that it takes from the object's first. */
  private record Slot(
      Workload workload, Template template, Pointer at, PodFields fields, Set<Field> inherited) {}

  private final Manifest manifest;
  private final List<Slot> slots = new ArrayList<>();
  private final List<Workload> workloads = new ArrayList<>();

  private ManifestPods(Manifest manifest) {
    this.manifest = manifest;
  }

  /** The carrier for an object's pods, if it runs any. */
  public static Optional<Carrier> of(Manifest manifest, Duty duty, KindTable kinds, Survey survey) {
    Optional<WorkloadKind> layout = kinds.layoutOf(manifest);
    if (layout.isEmpty()) {
      return UnknownPods.of(manifest, survey);
    }
    ManifestPods pods = new ManifestPods(manifest);
    for (Template template : layout.get().pods()) {
      for (Pointer at : expand(manifest.node(), template.at())) {
        if (manifest.node().at(at).at(template.onlyWith()).isPresent()) {
          pods.add(template, at, duty, survey);
        }
      }
    }
    return Optional.of(pods);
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

  private void add(Template template, Pointer at, Duty duty, Survey survey) {
    Node object = manifest.node();
    Pointer podSpec = at.then(template.podSpec());
    PodFields fields = template.fields().under(podSpec);
    List<Given> given = fields.read(object);
    Set<Field> inherited = EnumSet.noneOf(Field.class);
    if (template.inherits() && !slots.isEmpty()) {
      inherited = fieldsLeftOut(object.at(podSpec));
      if (inherited.size() == Field.values().length) {
        return;
      }
      for (Given parents : workloads.get(0).given()) {
        if (inherited.contains(parents.setting().field())) {
          given.add(parents);
        }
      }
    }
    Pointer labels =
        template
            .labels()
            .map(at::then)
            .orElse(podSpec.first(Math.max(0, podSpec.length() - 1)).then("metadata", "labels"));
    Workload workload =
        new Workload(
            new WorkloadId(
                manifest.kind(),
                survey.namespaceOf(manifest),
                manifest.name(),
                partName(template, at)),
            manifest.labelsWith(object.at(labels)),
            duty,
            Profile.NONE,
            Optional.of(Pod.read(object.at(podSpec), template.daemon())),
            given,
            object.position());
    slots.add(new Slot(workload, template, at, fields, inherited));
    workloads.add(workload);
  }

  /** A field that is set replaces the inherited one whole, and affinity is one field. */
  private static Set<Field> fieldsLeftOut(Node podSpec) {
    Set<Field> left = EnumSet.allOf(Field.class);
    if (!podSpec.get("tolerations").items().isEmpty()) {
      left.remove(Field.TOLERATION);
    }
    if (!podSpec.get("nodeSelector").fields().isEmpty()) {
      left.remove(Field.NODE_SELECTOR);
    }
    if (podSpec.get("affinity").isPresent()) {
      left.removeAll(List.of(Field.REQUIRED_AFFINITY, Field.PREFERRED_AFFINITY));
    }
    return left;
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

  @Override
  public List<Workload> workloads() {
    return workloads;
  }

  @Override
  public void write(Delivery delivery) {
    for (Slot slot : slots) {
      Placed placed = delivery.placed(slot.workload());
      for (Field field : slot.inherited()) {
        Placed parent = delivery.placed(workloads.get(0));
        delivery.requireShared(placed, parent, field, "the field that it inherits");
        delivery.requireShared(parent, placed, field, "inheritance");
      }
      List<Setting> changes = new ArrayList<>();
      for (Given change : placed.changes()) {
        if (!PlacementPatch.canHold(slot.fields(), change.setting())) {
          delivery.refuse(
              placed, change, "its kind has no such field", "Exclude it from the rule.");
        } else if (!slot.inherited().contains(change.setting().field())) {
          changes.add(change.setting());
        }
      }
      if (!changes.isEmpty()) {
        write(slot, changes, delivery.edits().of(manifest).patch());
        delivery.explain(manifest, placed.changes());
        Recreation.check(manifest, placed, delivery);
      }
    }
  }

  private void write(Slot slot, List<Setting> changes, Patch patch) {
    Template template = slot.template();
    // An index into a list must still mean the same item.
    template.nameFrom().ifPresent(name -> patch.expect(slot.at().then(name)));
    if (template.needsContainers()) {
      Pointer containers = slot.at().then(template.podSpec()).then("containers");
      if (manifest.node().at(containers).isNull()) {
        patch.put(containers, List.of());
      }
    }
    PlacementPatch.write(patch, slot.fields(), changes);
  }
}
