package berth.compile.check;

import berth.load.LoadedApp;
import berth.load.PlacementValue;
import berth.load.Release;
import berth.load.Rendering;
import berth.load.ValueRole;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every object that a region deploys, from its bases and from its rendered charts. */
public final class DeployedObjects {
  /** {@code namespace} is where it is deployed; empty if nothing says. */
  public record Deployed(Manifest manifest, String namespace, String app) {
    public Node node() {
      return manifest.node();
    }
  }

  private final Map<String, List<Deployed>> byKind = new HashMap<>();
  private final List<Release> rendered = new ArrayList<>();

  public DeployedObjects(List<LoadedApp> apps) {
    for (LoadedApp app : apps) {
      add(app.objects(), app.app().namespace(), app);
      for (Release release : app.releases()) {
        if (release.rendering().isPresent()) {
          add(release.rendering().get().objects(), release.namespace(), app);
          rendered.add(release);
        }
      }
    }
  }

  private void add(Manifests objects, String fallback, LoadedApp app) {
    for (Manifest object : objects.all()) {
      String namespace = object.namespace().isEmpty() ? fallback : object.namespace();
      byKind
          .computeIfAbsent(object.type(), kind -> new ArrayList<>())
          .add(new Deployed(object, namespace, app.app().name()));
    }
  }

  /** The core group is empty. */
  public List<Deployed> ofKind(String group, String kind) {
    return byKind.getOrDefault(group + "/" + kind, List.of());
  }

  /** For a kind that has no namespace. */
  Optional<Deployed> named(String group, String kind, String name) {
    return ofKind(group, kind).stream()
        .filter(one -> one.manifest().name().equals(name))
        .findFirst();
  }

  /**
   * The other objects that get any toleration which a chart's values give to this one. Flux can
   * patch one object alone.
   */
  public List<Manifest> sharingTolerations(Manifest object) {
    for (Release release : rendered) {
      Rendering rendering = release.rendering().orElseThrow();
      if (!Release.isFlux(release.manifest()) && rendering.manifests().containsValue(object)) {
        String key = rendering.keyOf(object);
        return rendering.values().stream()
            .filter(value -> value.role() == ValueRole.TOLERATIONS)
            .map(
                value ->
                    value.landings().stream()
                        .map(PlacementValue.Landing::object)
                        .distinct()
                        .sorted()
                        .toList())
            .filter(reached -> reached.contains(key))
            .min(Comparator.comparingInt(List::size))
            .orElse(List.of())
            .stream()
            .filter(other -> !other.equals(key))
            .flatMap(other -> Stream.ofNullable(rendering.manifests().get(other)))
            .toList();
      }
    }
    return List.of();
  }

  public List<Deployed> all() {
    return new TreeMap<>(byKind).values().stream().flatMap(List::stream).toList();
  }
}
