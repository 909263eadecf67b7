package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a folder with a kustomization builds. It is read once, however many regions use it. */
public final class Base {
  private final BaseTree tree;
  private final Manifests objects;
  private final Map<String, List<Manifest>> byKindAndName = new HashMap<>();

  public Base(BaseTree tree, List<Manifest> manifests) {
    this.tree = tree;
    this.objects = new Manifests(manifests);
    for (Manifest manifest : objects.all()) {
      requireApiVersion(manifest);
      index(manifest, manifest.current().name());
      if (!manifest.original().name().equals(manifest.current().name())) {
        index(manifest, manifest.original().name());
      }
    }
  }

  /** Without one, a Deployment would pass for a kind that runs no pods. */
  private static void requireApiVersion(Manifest manifest) {
    if (manifest.node().get("apiVersion").text().isEmpty()) {
      throw new Failure(
          Code.INVALID_BASE,
          manifest.node().position(),
          manifest + " has no `apiVersion`",
          "Add it. If it seems to be there, remove the byte order mark before it.");
    }
  }

  private void index(Manifest manifest, String name) {
    byKindAndName
        .computeIfAbsent(manifest.kind() + "/" + name, k -> new ArrayList<>())
        .add(manifest);
  }

  /** The files and folders that it is built from. */
  public BaseTree tree() {
    return tree;
  }

  public Manifests objects() {
    return objects;
  }

  public List<Manifest> manifests() {
    return objects.all();
  }

  /** The top kustomization. */
  public Node kustomization() {
    return tree.kustomization();
  }

  /**
   * The other objects that a patch aimed at this one would hit. Kustomize tries a target's name and
   * its namespace each on both the original and the current one, and no group matches any group.
   */
  public List<Manifest> twinsOf(Manifest target) {
    List<Manifest> twins = new ArrayList<>();
    String namespace = target.current().namespace();
    String key = target.kind() + "/" + target.current().name();
    for (Manifest other : byKindAndName.getOrDefault(key, List.of())) {
      if (!other.equals(target)
          && (target.group().isEmpty() || target.group().equals(other.group()))
          && (other.current().namespace().equals(namespace)
              || other.original().namespace().equals(namespace))) {
        twins.add(other);
      }
    }
    return twins;
  }
}
