package berth.model.policy;

import static berth.model.policy.CommonShapes.FLAG;
import static berth.model.policy.CommonShapes.LINE;
import static berth.model.policy.CommonShapes.PATH;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.Pointer;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.ListOf;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What an app says of one Helm release.
 *
 * @param chart which chart it is, where the release does not show that; may be empty
 * @param valuesAt where that chart's values are, when it is a dependency of another
 */
public record ReleaseHints(
    String chart,
    Pointer valuesAt,
    boolean render,
    boolean onlyInlinePlacement,
    List<ChartPod> pods,
    boolean runsNoPods,
    Position position) {

  static final Shape SHAPE =
      new Fields()
          .optional(
              "render",
              FLAG,
              "`false`: write the description as given, and count the release as unproved.")
          .optional("chart", LINE, "The chart's name, where the release does not show it.")
          .optional("valuesAt", PATH, "Where the chart's values are, when another chart wraps it.")
          .optional(
              "onlyInlinePlacement",
              FLAG,
              "Promises that the values which berth cannot read neither add pods nor place them.")
          .optional(
              "pods",
              new ListOf(
                  new Fields()
                      .optional("name", KubernetesShapes.PLAIN_NAME, "Tells several pods apart.")
                      .optional("tolerations", PATH, "The value that holds its tolerations.")
                      .optional("nodeSelector", PATH, "The value that holds its node selector.")
                      .optional("affinity", PATH, "The value that holds its `affinity`.")
                      .optional("daemonSet", FLAG, "Whether a DaemonSet runs it."),
                  true),
              "The pods that a chart starts later, or all those of one that is not rendered. `[]`"
                  + " says that there are none.")
          .agreeing(ReleaseHints::check);

  /** A pod of a chart, and the values that place it. */
  public record ChartPod(String name, PodFields fields, boolean daemon) {}

  public static ReleaseHints none(Position position) {
    return read(new Node.Missing(position), position);
  }

  static ReleaseHints read(Node node, Position position) {
    return new ReleaseHints(
        node.get("chart").text(),
        Pointer.parse(node.get("valuesAt").text()),
        node.get("render").flag().orElse(true),
        node.get("onlyInlinePlacement").isTrue(),
        node.get("pods").items().stream().map(ReleaseHints::pod).toList(),
        node.get("pods").isPresent() && node.get("pods").items().isEmpty(),
        position);
  }

  private static ChartPod pod(Node node) {
    PodFields fields =
        new PodFields(
            path(node.get("tolerations")),
            path(node.get("nodeSelector")),
            path(node.get("affinity")).map(affinity -> affinity.then("nodeAffinity")));
    return new ChartPod(node.get("name").text(), fields, node.get("daemonSet").isTrue());
  }

  private static Optional<Pointer> path(Node node) {
    return node.isNull() ? Optional.empty() : Optional.of(Pointer.parse(node.text()));
  }

  private static void check(Node node, Place place) {
    Set<String> names = new HashSet<>();
    for (Node pod : node.get("pods").items()) {
      if (!names.add(pod.get("name").text())) {
        place.report(
            Code.DUPLICATE_NAME, pod, "two pods have one name", "Give each its own `name`.");
      }
    }
  }
}
