package berth.model.policy;

import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Shape;
import java.util.Map;
import java.util.Optional;

/**
 * A cluster as Argo CD knows it.
 *
 * @param server its API server's address
 */
public record Cluster(
    String name, String server, Map<String, String> labels, Map<String, String> annotations) {
  /** The one that Argo CD runs in. */
  public static final Cluster LOCAL =
      new Cluster("in-cluster", "https://kubernetes.default.svc", Map.of(), Map.of());

  static final Shape SHAPE =
      new Fields()
          .optional("name", CommonShapes.LINE, "The default is `" + LOCAL.name() + "`.")
          .optional("server", CommonShapes.LINE, "The default is `" + LOCAL.server() + "`.")
          .optional("labels", KubernetesShapes.LABELS, "Those of the cluster's Secret.")
          .optional(
              "annotations",
              new Shape.MapOf(
                  KubernetesShapes.LABEL_KEY,
                  Shape.Text.of("text", "[\\s\\S]*", 100_000, "Shorten it."),
                  false),
              "Those of the cluster's Secret.");

  static Optional<Cluster> read(Node node) {
    return node.isNull()
        ? Optional.empty()
        : Optional.of(
            new Cluster(
                node.get("name").textOr(LOCAL.name()),
                node.get("server").textOr(LOCAL.server()),
                node.get("labels").textsByKey(),
                node.get("annotations").textsByKey()));
  }
}
