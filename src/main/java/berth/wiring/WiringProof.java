package berth.wiring;

import berth.compile.patch.Edits;
import berth.compile.patch.Operation;
import berth.compile.patch.Patch;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.emit.Overlays;
import berth.load.Followed;
import berth.load.tree.SyncNode;
import berth.load.tree.SyncedFolder;
import berth.render.Manifest;
import berth.work.Attempt;
import berth.work.Parallel;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Builds a tree as it would be synced, with berth's files and with each printed edit, and compares
 * every object with the plan. A release's pods follow from its object, as Helm has confirmed.
 */
public final class WiringProof {
  private static final String MOVE =
      "Move the patch that sets this into a Component, listed before berth's. Or have it add to"
          + " what is there.";

  private record Step(SyncNode node, SyncedFolder folder) {}

  private final Wired wired;
  private final Map<String, String> components;
  private final Diagnostics diagnostics;

  /** The sync objects that differ from what berth has planned on. */
  private final Map<SyncNode, Node> synced = new ConcurrentHashMap<>();

  private final Map<SyncedFolder, Map<ObjectKey, SyncNode>> children = new HashMap<>();

  private WiringProof(Wired wired, Map<String, String> generated, Diagnostics diagnostics) {
    this.wired = wired;
    this.components = new HashMap<>(generated);
    // The overlay of one of `apps` is that app's, and has been left out of the plan here too.
    components.keySet().removeIf(name -> !isInComponent(name, generated));
    this.diagnostics = diagnostics;
    for (SyncNode node : wired.tree.nodes()) {
      node.descent()
          .flatMap(SyncNode.Descent::folder)
          .ifPresent(
              home ->
                  children
                      .computeIfAbsent(home, key -> new HashMap<>())
                      .put(ObjectKey.of(node.object().node()), node));
    }
  }

  /**
   * {@code generated} has the texts of berth's files, of all regions, by path from the project
   * root.
   */
  public static void check(Wired wired, Map<String, String> generated, Diagnostics diagnostics) {
    new WiringProof(wired, generated, diagnostics).check();
  }

  /** berth's folders that the tree lists, from the project root. */
  public static List<String> foldersListedBy(Wired wired) {
    return wired.tree.nodes().stream()
        .flatMap(node -> node.folders().stream())
        .flatMap(folder -> folder.generated().stream())
        .distinct()
        .toList();
  }

  private void check() {
    for (List<SyncNode> level : wired.tree.levels()) {
      List<Step> steps =
          level.stream()
              .flatMap(node -> node.folders().stream().map(folder -> new Step(node, folder)))
              .toList();
      int before = diagnostics.errorCount();
      Parallel.map(steps, step -> Attempt.of(() -> faultsOf(step)))
          .forEach(attempt -> attempt.report(diagnostics).ifPresent(diagnostics::addAll));
      if (diagnostics.errorCount() > before) {
        return;
      }
    }
  }

  private List<Diagnostic> faultsOf(Step step) {
    SyncedFolder folder = step.folder();
    Node own = step.node().object().node();
    FolderPlan plan = wired.folders.getOrDefault(folder, FolderPlan.UNCHANGED);
    Node syncObject = synced.getOrDefault(step.node(), own);
    boolean sameOptions =
        Differences.between(syncObject.at(folder.options()), own.at(folder.options())).isEmpty();
    if (plan.operations().isEmpty() && folder.generated().isEmpty() && sameOptions) {
      return List.of();
    }
    List<Node> built;
    try {
      built = folder.build(new SyncedFolder.Trial(syncObject, plan.component(), components));
    } catch (Failure failure) {
      throw failure.is(Code.KUSTOMIZE_FAILED) ? doesNotApply(step, failure) : failure;
    }
    List<Diagnostic> faults = compare(step, plan, folder.asLoaded(), built);
    return faults.isEmpty() || !folder.isPlain()
        ? faults
        : compare(
            step,
            plan,
            folder.build(new SyncedFolder.Trial(own, Optional.empty(), Map.of())),
            built);
  }

  private static boolean isInComponent(String file, Map<String, String> generated) {
    return generated
        .getOrDefault(Overlays.folderOf(file) + "/" + Overlays.KUSTOMIZATION, "")
        .contains("\nkind: \"Component\"");
  }

  private static Failure doesNotApply(Step step, Failure failure) {
    Diagnostic error =
        Diagnostic.of(
            Code.PATCH_UNDONE,
            step.node().object().node().position(),
            "berth's patches do not apply to `"
                + step.folder().name()
                + "`: a later patch or a variable sets what they test",
            MOVE);
    for (Diagnostic.Note note : failure.diagnostics().get(0).notes()) {
      error = error.note(note.text());
    }
    return new Failure(error);
  }

  private List<Diagnostic> compare(
      Step step, FolderPlan plan, List<Node> before, List<Node> after) {
    Map<ObjectKey, Node> bases = new LinkedHashMap<>();
    before.forEach(object -> bases.put(ObjectKey.of(object), object));
    Map<String, String> names = unhashed(bases.keySet(), after, plan);
    Map<ObjectKey, Node> built = new HashMap<>();
    for (Node object : after) {
      ObjectKey key = ObjectKey.of(object);
      built.put(key.named(names.getOrDefault(key.name(), key.name())), object);
    }
    List<Diagnostic> faults = new ArrayList<>();
    bases.forEach(
        (key, base) -> {
          Node actual = built.getOrDefault(key, new Node.Missing(base.position()));
          Optional<SyncNode> child =
              Optional.ofNullable(children.getOrDefault(step.folder(), Map.of()).get(key));
          child.ifPresent(node -> synced.put(node, actual));
          List<Operation> operations = plan.operations().getOrDefault(key, List.of());
          boolean ofThisRegion =
              !operations.isEmpty()
                  || child
                      .map(SyncNode::isInRegion)
                      .orElse(
                          step.node().isInRegion()
                              && !Followed.isApplication(Manifest.unmoved(base, List.of())));
          Node planned = Patch.of(base, operations).result();
          Differences.between(planned, actual).stream()
              .filter(
                  path ->
                      ofThisRegion
                          && !planned.at(path).text().equals(names.get(actual.at(path).text())))
              .filter(path -> child.isEmpty() || !isHandedOn(child.get(), path, planned, actual))
              .findFirst()
              .ifPresent(path -> faults.add(fault(step, key, path, operations)));
        });
    return faults;
  }

  /** A generated ConfigMap's name ends in a hash of its content. By new name, the planned one. */
  private static Map<String, String> unhashed(
      Set<ObjectKey> before, List<Node> after, FolderPlan plan) {
    Map<String, String> byStem = new HashMap<>();
    before.stream()
        .filter(key -> key.kind().equals("ConfigMap"))
        .forEach(key -> byStem.put(stemOf(key.name()), key.name()));
    Map<String, String> names = new HashMap<>();
    for (Node object : after) {
      ObjectKey key = ObjectKey.of(object);
      if (key.kind().equals("ConfigMap") && !before.contains(key)) {
        Optional.ofNullable(byStem.get(stemOf(key.name())))
            .or(
                () ->
                    plan.configMaps().stream()
                        .map(Edits.ConfigMap::name)
                        .filter(key.name()::contains)
                        .max(Comparator.comparing(String::length)))
            .ifPresent(name -> names.put(key.name(), name));
      }
    }
    return names;
  }

  private static String stemOf(String name) {
    return name.replaceFirst("-[a-z0-9]{10}$", "");
  }

  /**
   * What a sync object passes on is judged by the folder that it builds, unless it is cut short.
   */
  private static boolean isHandedOn(SyncNode child, Pointer path, Node planned, Node actual) {
    return child.folders().stream()
        .flatMap(folder -> Stream.of("patches", "components").map(folder.options()::then))
        .anyMatch(
            list ->
                (path.startsWith(list) || (list.startsWith(path) && planned.at(path).isNull()))
                    && actual.at(list).items().size() >= planned.at(list).items().size());
  }

  private static Diagnostic fault(
      Step step, ObjectKey object, Pointer path, List<Operation> operations) {
    Position at = step.node().object().node().position();
    String where = "`" + path.dotted() + "` of " + object + " in `" + step.folder().name() + "`";
    boolean planned =
        operations.stream()
            .filter(Operation::changes)
            .map(
                one ->
                    one.path().toString().endsWith("/-")
                        ? one.path().first(one.path().length() - 1)
                        : one.path())
            .anyMatch(own -> path.startsWith(own) || own.startsWith(path));
    if (planned) {
      return Diagnostic.of(
          Code.PATCH_UNDONE, at, "a later patch undoes berth's change to " + where, MOVE);
    }
    return Diagnostic.of(
        Code.INEXACT_PATCH,
        at,
        "with berth's files, " + where + " changes, which no rule of this region asks for",
        "If it is a number or a date, put it in quotes. If the folder lists another region's"
            + " Component, give each region an entry of its own.");
  }
}
