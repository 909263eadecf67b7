package berth.verify;

import berth.load.Rendering;
import berth.load.ValueProbe;
import berth.render.ObjectData;
import berth.render.helm.RenderedChart;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds what differs between two renders, other than the placement of pods. */
final class SideEffects {
  private final Rendering rendering;
  private final List<PodTarget> pods;

  SideEffects(Rendering rendering, List<PodTarget> pods) {
    this.rendering = rendering;
    this.pods = pods;
  }

  /** As "`spec.replicas` of Deployment/web". Random text and copies of the values do not count. */
  List<String> between(RenderedChart before, RenderedChart after) {
    List<String> found = new ArrayList<>();
    Set<String> keys = new LinkedHashSet<>(before.objects().keySet());
    keys.addAll(after.objects().keySet());
    for (String key : keys) {
      if (!before.objects().containsKey(key) || !after.objects().containsKey(key)) {
        found.add(
            "whether there is a "
                + title((before.objects().containsKey(key) ? before : after).node(key)));
        continue;
      }
      Node old = withoutPlacement(key, before.node(key));
      Node now = withoutPlacement(key, after.node(key));
      for (Pointer at : Differences.between(old, now)) {
        if (!isReordered(old, now, at) && !isIncidental(key, at, old.at(at), now.at(at))) {
          found.add("`" + at.dotted() + "` of " + title(old));
        }
      }
    }
    return found;
  }

  private static String title(Node object) {
    return object.get("kind").text() + "/" + object.get("metadata", "name").text();
  }

  private Node withoutPlacement(String key, Node object) {
    Node rest = object;
    for (PodTarget pod : pods) {
      for (Pointer field : pod.key().equals(key) ? pod.site().fields().all() : List.<Pointer>of()) {
        rest = without(rest, field);
      }
    }
    return rest;
  }

  /** Also without the maps that held nothing else. */
  private static Node without(Node object, Pointer field) {
    Node rest = object;
    for (int length = field.length(); length > 0; length--) {
      Pointer path = field.first(length);
      if (length < field.length() && !Nodes.isEmpty(rest.at(path))) {
        break;
      }
      if (rest.at(field.first(length - 1)) instanceof Node.Mapping) {
        rest = Nodes.with(rest, path, new Node.Missing(object.position()));
      }
    }
    return rest;
  }

  /** A template that walks a map's {@code keys} makes a list in any order. */
  private static boolean isReordered(Node old, Node now, Pointer at) {
    return IntStream.range(0, at.length())
        .mapToObj(at::first)
        .anyMatch(
            list ->
                old.at(list) instanceof Node.Sequence
                    && itemCounts(old.at(list)).equals(itemCounts(now.at(list))));
  }

  private static Map<Optional<Object>, Long> itemCounts(Node list) {
    return list.items().stream()
        .collect(
            Collectors.groupingBy(
                item -> Optional.ofNullable(item.value()), Collectors.counting()));
  }

  /** A token or a checksum is different in every render, and holds no marker in the probe. */
  private boolean isIncidental(String key, Pointer at, Node old, Node now) {
    if (!(old instanceof Node.Scalar && now instanceof Node.Scalar)
        || !rendering.manifests().containsKey(key)) {
      return false;
    }
    for (RenderedChart probe : rendering.probes()) {
      Node object = probe.node(key);
      Node probed = object.at(at);
      String text = ObjectData.textAt(object, at.segments(), probed);
      boolean third = !probed.text().equals(old.text()) && !probed.text().equals(now.text());
      if (ValueProbe.copiesValues(text) || (third && !ValueProbe.holdsMarker(text))) {
        return true;
      }
    }
    return false;
  }
}
