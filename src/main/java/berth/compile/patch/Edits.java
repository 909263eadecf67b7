package berth.compile.patch;

import berth.load.Release;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** All that one overlay does to its base. */
public final class Edits {
  /**
   * A ConfigMap that the overlay generates. Its name gets a hash, so a change restarts its pods.
   *
   * @param namespace that of the workload that mounts it; may be empty
   * @param files content that can start with berth's header, kept in files of the overlay
   * @param literals content that cannot, kept in the kustomization
   */
  public record ConfigMap(
      String name,
      String namespace,
      SortedMap<String, String> files,
      SortedMap<String, String> literals) {}

  /** The edits to one object, and why they are made. */
  public static final class OfObject {
    private final Manifest manifest;
    private final Patch patch;
    private final SortedSet<String> reasons = new TreeSet<>();
    private final Map<String, ReleaseEdits> releases = new TreeMap<>();

    private final Map<String, Node> readAtStart = new HashMap<>();
    private boolean guarded;

    private OfObject(Manifest manifest) {
      this.manifest = manifest;
      this.patch = new Patch(manifest.node());
    }

    public Manifest manifest() {
      return manifest;
    }

    public Patch patch() {
      return patch;
    }

    /** Fails the build once this value changes, because the overlay holds a copy of it. */
    public void guard(Pointer path) {
      patch.expect(path);
      guarded = true;
    }

    /** By name, the workloads of this object's chart that restart when a value changes. */
    Map<String, Node> readAtStart() {
      return readAtStart;
    }

    public OfObject because(String reason) {
      reasons.add(reason);
      return this;
    }

    public SortedSet<String> reasons() {
      return reasons;
    }
  }

  private final Map<Manifest, OfObject> objects = new LinkedHashMap<>();
  private final List<ConfigMap> configMaps = new ArrayList<>();

  public OfObject of(Manifest manifest) {
    return objects.computeIfAbsent(manifest, OfObject::new);
  }

  public ReleaseEdits of(Release release) {
    return of(release.manifest())
        .releases
        .computeIfAbsent(release.part(), k -> new ReleaseEdits(release));
  }

  /** Notes that a chart restarts a workload when this value, as edited so far, changes. */
  public void restarts(Release release, String workload, Pointer value) {
    of(release.manifest())
        .readAtStart
        .put(workload, of(release).values().result().at(release.pathTo(value)));
  }

  public void generate(ConfigMap configMap) {
    configMaps.add(configMap);
  }

  /** For the file of the next ConfigMap: an app with two hubs needs two. */
  public String unusedFileName(String stem, String extension) {
    return stem + (configMaps.isEmpty() ? "" : "-" + (configMaps.size() + 1)) + extension;
  }

  public List<ConfigMap> configMaps() {
    return configMaps;
  }

  /** The objects that change. Call it once, when all edits are made. */
  public List<OfObject> finish() {
    List<OfObject> changed = new ArrayList<>();
    for (OfObject object : objects.values()) {
      if (object.patch.changesAnything() || object.guarded) {
        changed.add(object);
      }
    }
    return changed;
  }
}
