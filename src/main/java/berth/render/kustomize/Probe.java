package berth.render.kustomize;

import berth.render.Manifest;
import berth.render.Manifest.Address;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;

/**
 * A patch that copies an object's metadata aside while Kustomize still has its own notes in it. A
 * build hides the original names and the types of annotations, and both decide what a patch does.
 */
final class Probe {
  private static final String FIELD = "berthProbe";
  private static final String NOTES = "internal.config.kubernetes.io/";

  private Probe() {}

  /** An entry of {@code patches}. */
  static Map<String, Object> on(Map<String, Object> target) {
    return Nodes.map(
        "target", target, "patch", "- {op: copy, from: /metadata, path: /" + FIELD + "}");
  }

  static boolean hasReached(Node object) {
    return object.get(FIELD).isPresent();
  }

  /** The manifest of a built object, probed or not. */
  static Manifest read(Node object) {
    Node metadata = object.get(FIELD);
    if (metadata.isNull()) {
      return Manifest.unmoved(Documents.slim(object), List.of());
    }
    Node annotations = metadata.get("annotations");
    Address current = Address.of(metadata);
    Address original =
        new Address(
            firstOf(annotations.get(NOTES + "previousNames").textOr(current.name())),
            firstOf(annotations.get(NOTES + "previousNamespaces").textOr(current.namespace())));
    Node bare = Documents.without(object, Pointer.of(FIELD));
    return new Manifest(bare, current, original, FragileValues.inBuild(bare, annotations));
  }

  private static String firstOf(String history) {
    return history.split(",", -1)[0];
  }
}
