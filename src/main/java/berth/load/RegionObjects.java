package berth.load;

import berth.model.policy.App;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The objects of all a region's bases, which refer to each other across apps. */
public final class RegionObjects {
  private record Entry(Manifest object, String namespace, String app) {}

  private final Map<List<String>, List<Entry>> byName = new HashMap<>();
  private final List<Node> definitions = new ArrayList<>();

  public void add(App app, List<Manifest> objects) {
    for (Manifest object : objects) {
      byName
          .computeIfAbsent(
              List.of(object.group(), object.kind(), object.name()), k -> new ArrayList<>())
          .add(
              new Entry(
                  object,
                  object.namespace().isEmpty() ? app.namespace() : object.namespace(),
                  app.name()));
      if (object.kind().equals("CustomResourceDefinition")) {
        definitions.add(object.node());
      }
    }
  }

  /**
   * An empty namespace, on either side, is one that is given only at the sync. Several objects may
   * then fit, and the one that is synced with {@code app} is in its namespace.
   */
  public Optional<Node> find(String group, String kind, String name, String namespace, App app) {
    return byName.getOrDefault(List.of(group, kind, name), List.of()).stream()
        .filter(
            one ->
                one.namespace().equals(namespace)
                    || one.namespace().isEmpty()
                    || namespace.isEmpty())
        .min(
            Comparator.<Entry, Boolean>comparing(one -> !one.namespace().equals(namespace))
                .thenComparing(one -> !one.app().equals(app.name())))
        .map(one -> one.object().node());
  }

  List<Node> definitions() {
    return definitions;
  }
}
