package berth.compile.check;

import berth.load.LoadedApp;
import berth.load.Release;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Every object that a region deploys, from its bases and from its rendered charts. */
public final class DeployedObjects {
  /** {@code namespace} is where it is deployed; empty if nothing says. */
  public record Deployed(Manifest manifest, String namespace, String app) {
    public Node node() {
      return manifest.node();
    }
  }

  private final Map<String, List<Deployed>> byKind = new HashMap<>();

  public DeployedObjects(List<LoadedApp> apps) {
    for (LoadedApp app : apps) {
      add(app.objects(), app.app().namespace(), app);
      for (Release release : app.releases()) {
        if (release.rendering().isPresent()) {
          add(release.rendering().get().objects(), release.namespace(), app);
        }
      }
    }
  }

  private void add(Manifests objects, String fallback, LoadedApp app) {
    for (Manifest object : objects.all()) {
      String namespace = object.namespace().isEmpty() ? fallback : object.namespace();
      byKind
          .computeIfAbsent(object.group() + "/" + object.kind(), kind -> new ArrayList<>())
          .add(new Deployed(object, namespace, app.app().name()));
    }
  }

  /** The core group is empty. */
  public List<Deployed> ofKind(String group, String kind) {
    return byKind.getOrDefault(group + "/" + kind, List.of());
  }

  public List<Deployed> all() {
    return new TreeMap<>(byKind).values().stream().flatMap(List::stream).toList();
  }
}
