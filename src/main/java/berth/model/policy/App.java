package berth.model.policy;

import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.MapOf;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A base that a region deploys.
 *
 * @param base a path from the project root, as written
 * @param namespace where objects without one are deployed; may be empty
 * @param releases what the app says of its Helm releases, by object name
 */
public record App(
    String name,
    String base,
    String namespace,
    Map<String, ReleaseHints> releases,
    Position position) {

  static final Shape SHAPE =
      new Fields()
          .required(
              "base", CommonShapes.LINE, "A folder with a kustomization, from the project root.")
          .optional(
              "namespace", KubernetesShapes.DNS_LABEL, "Where objects without one are deployed.")
          .optional(
              "releases",
              new MapOf(KubernetesShapes.DNS_NAME, ReleaseHints.SHAPE, false),
              "How to place Helm releases, by the name of the HelmRelease or Application.");

  static App read(String name, Node node) {
    Map<String, ReleaseHints> releases = new LinkedHashMap<>();
    Node hints = node.get("releases");
    for (Node.Scalar key : hints.keys()) {
      releases.put(key.written(), ReleaseHints.read(hints.get(key.written()), key.position()));
    }
    Node base = node.get("base");
    return new App(name, base.text(), node.get("namespace").text(), releases, base.position());
  }
}
