package berth.model.policy;

import static berth.model.policy.KubernetesShapes.LABEL_KEY;
import static berth.model.policy.KubernetesShapes.LABEL_VALUE;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.diagnostic.Suggestions;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.ListOf;
import berth.yaml.shape.Shape.MapOf;
import berth.yaml.shape.Shape.ScalarOr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A node pool, as declared.
 *
 * @param selector what a rule's {@code pools} selects on, by key
 * @param waitsFor the apps whose pullers a gated pool waits for; empty for all of them
 * @param shared whether a Policy declares it, rather than the region
 */
public record Pool(
    String name,
    Nodeset nodes,
    List<Requirement> selector,
    boolean gated,
    List<String> waitsFor,
    OptionalInt maxNodes,
    boolean shared,
    Position position) {

  static final Shape SHAPE =
      new Fields()
          .optional(
              "labels",
              new MapOf(
                  LABEL_KEY, new ScalarOr(LABEL_VALUE, new ListOf(LABEL_VALUE, false)), false),
              "The nodes' labels. A mixed pool lists several values for one.")
          .optional(
              "selectBy",
              new ListOf(LABEL_KEY, false),
              "The labels that a rule's `pools` selects on. The default is all of them.")
          .optional("taints", new ListOf(KubernetesShapes.TAINT, true), "The nodes' taints.")
          .optional(
              "gated",
              new ScalarOr(CommonShapes.FLAG, new ListOf(KubernetesShapes.DNS_LABEL, false)),
              "Whether new nodes wait for the pullers, or the apps whose pullers they wait for.")
          .optional("maxNodes", new Shape.Whole(0, 1_000_000), "The most nodes that it can have.")
          .agreeing(Pool::check);

  static Pool read(Node.Scalar name, Node node, boolean shared) {
    SortedMap<String, List<String>> labels = labelsOf(node);
    List<String> selectBy = node.get("selectBy").texts();
    List<Requirement> selector = new ArrayList<>();
    for (Map.Entry<String, List<String>> label : labels.entrySet()) {
      if (selectBy.isEmpty() || selectBy.contains(label.getKey())) {
        selector.add(new Requirement(label.getKey(), Requirement.IN, label.getValue()));
      }
    }
    List<Taint> taints = new ArrayList<>();
    for (Node taint : node.get("taints").items()) {
      taints.add(
          new Taint(
              taint.get("key").text(), taint.get("value").text(), taint.get("effect").text()));
    }
    List<String> waitsFor = node.get("gated").texts();
    boolean gated = node.get("gated").isTrue() || !waitsFor.isEmpty();
    return new Pool(
        name.written(),
        new Nodeset(labels, taints),
        selector,
        gated,
        waitsFor,
        node.get("maxNodes").isNull()
            ? OptionalInt.empty()
            : OptionalInt.of(Integer.parseInt(node.get("maxNodes").text())),
        shared,
        name.position());
  }

  private static SortedMap<String, List<String>> labelsOf(Node node) {
    SortedMap<String, List<String>> labels = new TreeMap<>();
    for (Map.Entry<String, Node> label : node.get("labels").fields().entrySet()) {
      Node value = label.getValue();
      labels.put(
          label.getKey(),
          value instanceof Node.Sequence
              ? value.texts().stream().distinct().sorted().toList()
              : List.of(value.text()));
    }
    return labels;
  }

  private static void check(Node node, Place place) {
    SortedMap<String, List<String>> labels = labelsOf(node);
    for (Node key : node.get("selectBy").items()) {
      if (!labels.containsKey(key.text())) {
        place.invalid(
            key,
            "`" + key.text() + "` is not among the pool's labels",
            labels.isEmpty()
                ? "Add it there."
                : Suggestions.didYouMean(key.text(), labels.keySet()));
      }
    }
    double combinations = 1;
    for (List<String> values : labels.values()) {
      combinations *= values.size();
    }
    if (combinations > Nodeset.MOST_COMBINATIONS) {
      place.report(
          Code.LIMIT_EXCEEDED,
          node.get("labels"),
          "the pool's labels combine in more than " + Nodeset.MOST_COMBINATIONS + " ways",
          "Leave out the labels that nothing selects on.");
    }
    Set<String> seen = new HashSet<>();
    for (Node taint : node.get("taints").items()) {
      if (!seen.add(taint.get("key").text() + ":" + taint.get("effect").text())) {
        place.invalid(taint, "a node cannot have two taints with one key and effect", "Keep one.");
      }
    }
  }
}
