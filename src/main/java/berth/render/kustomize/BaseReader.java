package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads bases: plain ones in process, all others through Kustomize. Safe for several threads. */
public final class BaseReader {
  /** The names that a kustomization's file may have. */
  public static final List<String> KUSTOMIZATIONS = TreeWalker.FILE_NAMES;

  private final ProjectFiles project;
  private final WalkedFiles walked;
  private final FileSnapshots files;
  private final Kustomize kustomize;
  private final Set<String> patchableKinds;

  /** Only for objects of the patchable kinds does it find out what a patch would do to them. */
  public BaseReader(
      ProjectFiles project, Map<String, String> environment, Set<String> patchableKinds) {
    this.project = project;
    this.walked = new WalkedFiles(project);
    this.files = new FileSnapshots(project);
    this.kustomize = new Kustomize(environment);
    this.patchableKinds = new TreeSet<>(patchableKinds);
  }

  /** Throws a {@link Failure}, at the policy's line where the fault has none of its own. */
  public Base read(String path, Position at) {
    return read(TreeWalker.walk(walked, path, at), at);
  }

  /** Takes the objects from another revision's base, where that has the same files. */
  public Base read(String path, Position at, SharedBases shared) {
    BaseTree tree = TreeWalker.walk(walked, path, at);
    return new Base(
        tree, shared.manifests(files, tree, patchableKinds, () -> read(tree, at).manifests()));
  }

  private Base read(BaseTree tree, Position at) {
    refuseUnrepeatable(tree.kustomization());
    return new Base(tree, PlainBase.readOr(project, tree, patchableKinds, () -> render(tree, at)));
  }

  /** The sources of a base, without building it. */
  public BaseTree tree(String path, Position at) {
    return TreeWalker.walk(walked, path, at);
  }

  private static void refuseUnrepeatable(Node kustomization) {
    if (kustomization.get("kind").text().equals("Component")) {
      throw new Failure(
          Code.INVALID_BASE,
          kustomization.get("kind").position(),
          "a Component cannot be a base",
          "Name a Kustomization that lists it under `components`.");
    }
    for (Node option : kustomization.get("buildMetadata").items()) {
      if (option.text().endsWith("Annotations")) {
        throw new Failure(
            Code.INEXACT_PATCH,
            option.position(),
            "with `" + option.text() + "`, an overlay would change an annotation of every object",
            "Remove it from `buildMetadata`: it records paths from the top kustomization.");
      }
    }
  }

  private List<Manifest> render(BaseTree tree, Position at) {
    try {

      return kustomize.build(files, tree, probeOfEveryKind(), at).stream()
          .map(Probe::read)
          .toList();
    } catch (Failure failure) {
      if (!failure.is(Code.KUSTOMIZE_FAILED)) {
        throw failure;
      }
      return renderAroundUnpatchable(tree, at);
    }
  }

  private List<Map<String, Object>> probeOfEveryKind() {
    return List.of(Probe.on(Nodes.map("kind", String.join("|", patchableKinds))));
  }

  /** Either the base is broken, as a bare build will say, or some object takes no patch at all. */
  private List<Manifest> renderAroundUnpatchable(BaseTree tree, Position at) {
    List<Map<String, Object>> probes = new ArrayList<>();
    for (Node object : kustomize.build(files, tree, List.of(), at)) {
      Manifest manifest = Manifest.unmoved(object, List.of());
      if (patchableKinds.contains(manifest.kind()) && FragileValues.anywhere(object).isEmpty()) {
        Map<String, Object> target = Targets.of(List.of(manifest));
        // The name may end in a generator's hash, which a target does not see.
        target.put(
            "name", Targets.literal(manifest.name()).replaceFirst("-[a-z0-9]{10}$", "($0)?"));
        probes.add(Probe.on(target));
      }
    }
    List<Manifest> manifests = new ArrayList<>();
    for (Node object : kustomize.build(files, tree, probes, at)) {
      Manifest manifest = Probe.read(object);
      List<Pointer> fragile = FragileValues.anywhere(manifest.node());
      manifests.add(fragile.isEmpty() ? manifest : Manifest.unmoved(manifest.node(), fragile));
    }
    return manifests;
  }

  /** Errors for each of these objects that a patch would change in more than it says. */
  public List<Diagnostic> checkRewrites(Base base, List<Manifest> patched, Position at) {
    return RewriteCheck.run(
        patches -> kustomize.build(files, base.tree(), patches, at),
        probeOfEveryKind(),
        patched,
        at);
  }
}
