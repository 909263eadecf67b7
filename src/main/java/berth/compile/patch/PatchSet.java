package berth.compile.patch;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import berth.render.kustomize.Targets;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * An overlay's patches: one file for each distinct edit, aimed at exactly the objects that need it.
 */
public final class PatchSet {
  private static final String MARK = "berth.twin";
  private static final Pointer MARK_PATH = Pointer.of("metadata", "annotations", MARK);
  private static final int LONGEST_STEM = 80;

  /** A patch, with the objects that it is for and the reasons for it. */
  public record File(
      String name, List<Manifest> objects, SortedSet<String> reasons, List<Operation> operations) {}

  /**
   * All that happens to one object.
   *
   * @param readAtStart by name, the workloads of its chart that restart when a value changes
   */
  public record ObjectPatch(
      List<Operation> operations, SortedSet<String> reasons, Map<String, Node> readAtStart) {}

  /** One entry of the kustomization's {@code patches}. */
  public record Step(String file, Map<String, Object> target) {}

  private final Function<Manifest, List<Manifest>> twinsOf;
  private final Map<Manifest, ObjectPatch> byObject = new HashMap<>();
  private final List<File> files = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private final List<Manifest> fragile = new ArrayList<>();
  private final Set<String> names = new HashSet<>(List.of("kustomization.yaml"));

  private PatchSet(Function<Manifest, List<Manifest>> twinsOf) {
    this.twinsOf = twinsOf;
  }

  /** Throws a {@link Failure} if no target can tell an object from its twin. */
  public static PatchSet of(Optional<Base> base, List<Edits.OfObject> edits) {
    PatchSet set = new PatchSet(base.isPresent() ? base.get()::twinsOf : object -> List.of());
    Map<Manifest, Edits.OfObject> byObject = new HashMap<>();
    for (Edits.OfObject edit : edits) {
      byObject.put(edit.manifest(), edit);
      set.byObject.put(
          edit.manifest(),
          new ObjectPatch(edit.patch().operations(), edit.reasons(), edit.readAtStart()));
    }
    Map<String, List<Edits.OfObject>> alike = new LinkedHashMap<>();
    for (Manifest manifest : base.isPresent() ? base.get().manifests() : List.<Manifest>of()) {
      Edits.OfObject edit = byObject.get(manifest);
      if (edit != null) {
        alike.computeIfAbsent(edit.patch().fingerprint(), k -> new ArrayList<>()).add(edit);
      }
    }
    for (List<Edits.OfObject> group : alike.values()) {
      set.addGroup(group);
    }
    return set;
  }

  private void addGroup(List<Edits.OfObject> group) {
    Map<String, List<Edits.OfObject>> byTarget = new LinkedHashMap<>();
    for (Edits.OfObject edit : group) {
      Manifest object = edit.manifest();
      String key = object.group() + "/" + object.kind() + "/" + object.current().namespace();
      byTarget.computeIfAbsent(key, k -> new ArrayList<>()).add(edit);
      rewrite(object);
    }
    List<Edits.OfObject> sharing = new ArrayList<>();
    List<Map<String, Object>> targets = new ArrayList<>();
    for (List<Edits.OfObject> bucket : byTarget.values()) {
      boolean selfContained = hitsOnlyItself(manifests(bucket));
      List<Edits.OfObject> clean = new ArrayList<>();
      for (Edits.OfObject edit : bucket) {
        if (selfContained || twinsOf.apply(edit.manifest()).isEmpty()) {
          clean.add(edit);
        } else {
          addAroundTwins(edit);
        }
      }
      if (!clean.isEmpty()) {
        sharing.addAll(clean);
        targets.add(Targets.of(manifests(clean)));
      }
    }
    if (!sharing.isEmpty()) {
      String file = addFile(sharing, sharing.get(0).patch().operations());
      for (Map<String, Object> target : targets) {
        steps.add(new Step(file, target));
      }
    }
  }

  private boolean hitsOnlyItself(List<Manifest> objects) {
    for (Manifest object : objects) {
      if (!objects.containsAll(twinsOf.apply(object))) {
        return false;
      }
    }
    return true;
  }

  /** Marks the twins, patches what has no mark, and takes the marks off again. */
  private void addAroundTwins(Edits.OfObject edit) {
    Manifest object = edit.manifest();
    addMarkerFiles();
    for (Manifest twin : twinsOf.apply(object)) {
      if (twinsOf.apply(twin).contains(object)) {
        throw new Failure(
            Code.INEXACT_PATCH,
            object.node().position(),
            "no Kustomize target can tell "
                + object
                + " from "
                + twin
                + ", as each has had the other's name",
            "Give one of them another name in its source file.");
      }
      rewrite(twin);
      twinsOf.apply(twin).forEach(this::rewrite);
      steps.add(new Step("twin-mark.yaml", Targets.of(List.of(twin))));
    }
    List<Operation> operations = new ArrayList<>();
    operations.add(Operation.test(Pointer.of("metadata", "name"), object.current().name()));
    operations.addAll(edit.patch().operations());
    Map<String, Object> unmarked = Targets.of(List.of(object));
    unmarked.put("annotationSelector", "!" + MARK);
    steps.add(new Step(addFile(List.of(edit), operations), unmarked));
    steps.add(new Step("twin-unmark.yaml", Nodes.map("annotationSelector", MARK)));
  }

  private void addMarkerFiles() {
    if (names.add("twin-mark.yaml")) {
      names.add("twin-unmark.yaml");
      String why = "A target also matches objects that once had its name. This keeps them out.";
      addMarkerFile("twin-mark.yaml", why, Operation.add(MARK_PATH, "true"));
      addMarkerFile(
          "twin-unmark.yaml", "Takes off what twin-mark.yaml put on.", Operation.remove(MARK_PATH));
    }
  }

  private void addMarkerFile(String name, String reason, Operation operation) {
    files.add(new File(name, List.of(), new TreeSet<>(List.of(reason)), List.of(operation)));
  }

  private String addFile(List<Edits.OfObject> edits, List<Operation> operations) {
    SortedSet<String> reasons = new TreeSet<>();
    for (Edits.OfObject edit : edits) {
      reasons.addAll(edit.reasons());
    }
    String stem = stemOf(edits.get(0).manifest());
    String name = stem + ".yaml";
    for (int n = 2; name.startsWith("twin-") || !names.add(name); n++) {
      name = n + "-" + stem + ".yaml";
    }
    files.add(new File(name, manifests(edits), reasons, operations));
    return name;
  }

  /** Safe on every file system, whatever a base calls its objects. */
  private static String stemOf(Manifest object) {
    StringBuilder stem =
        new StringBuilder((object.kind() + "-" + object.current().name()).toLowerCase(Locale.ROOT));
    stem.setLength(Math.min(stem.length(), LONGEST_STEM));
    for (int i = 0; i < stem.length(); i++) {
      char c = stem.charAt(i);
      stem.setCharAt(i, (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ? c : '-');
    }
    return stem.toString();
  }

  private void rewrite(Manifest object) {
    // Kustomize keeps an object's earlier names in one text, with commas between them.
    if (object.name().contains(",") || object.namespace().contains(",")) {
      throw new Failure(
          Code.INVALID_BASE,
          object.node().get("metadata", "name").position(),
          "Kustomize cannot patch " + object + ", whose name or namespace has a comma",
          "Rename it: Kubernetes takes no such name either.");
    }
    if (!object.fragile().isEmpty() && !fragile.contains(object)) {
      fragile.add(object);
    }
  }

  private static List<Manifest> manifests(List<Edits.OfObject> edits) {
    List<Manifest> manifests = new ArrayList<>();
    for (Edits.OfObject edit : edits) {
      manifests.add(edit.manifest());
    }
    return manifests;
  }

  public List<File> files() {
    return files;
  }

  /** Empty for an object that the overlay leaves alone. */
  public Optional<ObjectPatch> patchOf(Manifest object) {
    return Optional.ofNullable(byObject.get(object));
  }

  /** The object as the overlay builds it. */
  public Node built(Manifest object) {
    return patchOf(object)
        .map(patch -> Patch.of(object.node(), patch.operations()).result())
        .orElse(object.node());
  }

  public List<Step> steps() {
    return steps;
  }

  /** The objects that some patch touches and that hold a value which it might change. */
  public List<Manifest> fragile() {
    return fragile;
  }
}
