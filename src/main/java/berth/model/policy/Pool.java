package berth.model.policy;

import static berth.model.policy.KubernetesShapes.LABEL_KEY;
import static berth.model.policy.KubernetesShapes.LABEL_VALUE;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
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
 * A node pool, as a policy declares it or a file defines it.
 *
 * @param selector what a rule's {@code pools} selects on, by key
 * @param waitsFor the apps whose pullers a gated pool waits for; empty for all of them
 * @param startupTaints those that a new node has until some agent lifts them
 * @param shared whether a Policy declares it, rather than the region
 */
public record Pool(
    String name,
    Nodeset nodes,
    List<Requirement> selector,
    boolean gated,
    List<String> waitsFor,
    PoolSize size,
    OptionalInt minNodes,
    OptionalInt maxNodes,
    List<Taint> startupTaints,
    boolean shared,
    Position position,
    Provenance provenance) {

  static final Shape SHAPE =
      new Fields()
          .neverBlank(
              "matchLabels",
              KubernetesShapes.LABELS,
              "Adds to each imported pool with these labels, in place of the one of its name.")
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
          .optional(
              "startupTaints",
              new ListOf(KubernetesShapes.TAINT, true),
              "The taints that a new node has until an agent lifts them.")
          .optional(
              "instanceType",
              new ScalarOr(
                  KubernetesShapes.PLAIN_NAME, new ListOf(KubernetesShapes.PLAIN_NAME, false)),
              "The machine type, or several. The default is the label " + PoolSize.TYPE_LABEL + ".")
          .optional(
              "allocatable",
              PoolSize.AMOUNTS,
              "What a node has for pods, as measured. It replaces the estimate from the machine"
                  + " type.")
          .optional(
              "reserved", PoolSize.AMOUNTS, "What the cloud's own DaemonSets take of each node.")
          .optional("minNodes", new Shape.Whole(0, 1_000_000), "The fewest nodes that it has.")
          .optional("maxNodes", new Shape.Whole(0, 1_000_000), "The most nodes that it can have.")
          .agreeing(Pool::check);

  /** From an entry of {@code spec.pools} that has the right shape. */
  public static Pool read(Node.Scalar name, Node node, boolean shared) {
    SortedMap<String, List<String>> labels = labelsOf(node);
    List<String> selectBy = node.get("selectBy").texts();
    List<Requirement> selector = new ArrayList<>();
    for (Map.Entry<String, List<String>> label : labels.entrySet()) {
      if (selectBy.isEmpty() || selectBy.contains(label.getKey())) {
        selector.add(new Requirement(label.getKey(), Requirement.IN, label.getValue()));
      }
    }
    List<String> waitsFor = node.get("gated").texts();
    boolean gated = node.get("gated").isTrue() || !waitsFor.isEmpty();
    return new Pool(
        name.written(),
        new Nodeset(labels, taints(node.get("taints"))),
        selector,
        gated,
        waitsFor,
        PoolSize.read(node, labels),
        count(node.get("minNodes")),
        count(node.get("maxNodes")),
        taints(node.get("startupTaints")),
        shared,
        name.position(),
        Provenance.declared(node));
  }

  /** A pool that no policy has added to. A rule selects it by the label {@code identity}. */
  public static Pool imported(
      String name,
      Nodeset nodes,
      String identity,
      PoolSize size,
      OptionalInt minNodes,
      OptionalInt maxNodes,
      List<Taint> startupTaints,
      Position position,
      Provenance provenance) {
    List<String> values = nodes.valuesOf(identity);
    List<Requirement> selector =
        values.isEmpty() ? List.of() : List.of(new Requirement(identity, Requirement.IN, values));
    return new Pool(
        name,
        nodes,
        selector,
        false,
        List.of(),
        size,
        minNodes,
        maxNodes,
        startupTaints,
        false,
        position,
        provenance);
  }

  /** Its nodes, with what follows for them from its machine type and its maximum. */
  public Nodeset impliedNodes() {
    SortedMap<String, List<String>> labels = nodes.labels();
    if (!provenance.isImported() && !size.instanceTypes().isEmpty()) {
      labels = new TreeMap<>(labels);
      labels.putIfAbsent(Nodeset.TYPE, size.instanceTypes());
    }
    return new Nodeset(
        labels,
        nodes.taints(),
        maxNodes.orElse(1) == 0
            ? nodes.provisioning().failing("its maximum is 0 nodes")
            : nodes.provisioning());
  }

  public Pool named(String other) {
    return with(other, selector);
  }

  public Pool selectedBy(List<Requirement> labels) {
    return with(name, labels);
  }

  private Pool with(String otherName, List<Requirement> labels) {
    return new Pool(
        otherName,
        nodes,
        labels,
        gated,
        waitsFor,
        size,
        minNodes,
        maxNodes,
        startupTaints,
        shared,
        position,
        provenance);
  }

  /** Whether its NodePool lists this as a lasting taint, so that a pod has to tolerate it. */
  public boolean isLastingToKarpenter(Taint taint) {
    return provenance.kind().isKarpenter()
        && provenance.lists(taint)
        && nodes.taints().contains(taint);
  }

  /** Whether some of its nodes have each of these labels. */
  public boolean offers(Map<String, String> labels) {
    return labels.entrySet().stream()
        .allMatch(label -> nodes.offers(label.getKey(), label.getValue()));
  }

  /** The error for an item of {@code selectBy}. */
  public static Diagnostic notAmongLabels(Node key, Set<String> labels) {
    return Diagnostic.of(
        Code.INVALID_VALUE,
        key.position(),
        "`" + key.text() + "` is not among the pool's labels",
        labels.isEmpty() ? "Add it there." : Suggestions.didYouMean(key.text(), labels));
  }

  private static SortedMap<String, List<String>> labelsOf(Node node) {
    SortedMap<String, List<String>> labels = new TreeMap<>();
    for (Map.Entry<String, Node> label : node.get("labels").fields().entrySet()) {
      labels.put(label.getKey(), oneOrSeveral(label.getValue()));
    }
    return labels;
  }

  static List<String> oneOrSeveral(Node value) {
    return value instanceof Node.Sequence
        ? value.texts().stream().distinct().sorted().toList()
        : List.of(value.text());
  }

  private static List<Taint> taints(Node list) {
    List<Taint> taints = new ArrayList<>();
    for (Node taint : list.items()) {
      taints.add(
          new Taint(
              taint.get("key").text(), taint.get("value").text(), taint.get("effect").text()));
    }
    return taints;
  }

  private static OptionalInt count(Node number) {
    return number.isNull() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(number.text()));
  }

  private static void check(Node node, Place place) {
    SortedMap<String, List<String>> labels = labelsOf(node);
    for (Node key : node.get("selectBy").items()) {
      // Without labels of its own, it may select on those of an imported pool.
      if (!labels.isEmpty() && !labels.containsKey(key.text())) {
        Diagnostic fault = notAmongLabels(key, labels.keySet());
        place.invalid(key, fault.message(), fault.remedy());
      }
    }
    if (count(node.get("minNodes")).orElse(0)
        > count(node.get("maxNodes")).orElse(Integer.MAX_VALUE)) {
      place.invalid(node.get("minNodes"), "`minNodes` is above `maxNodes`", "Correct one of them.");
    }
    List<String> types = labels.get(PoolSize.TYPE_LABEL);
    Node named = node.get("instanceType");
    if (types != null && named.isPresent() && !types.equals(oneOrSeveral(named))) {
      place.invalid(
          named,
          "`instanceType` differs from the label " + PoolSize.TYPE_LABEL,
          "Remove it: the label is its default.");
    }
    Set<String> seen = new HashSet<>();
    List<Node> taints = new ArrayList<>(node.get("taints").items());
    taints.addAll(node.get("startupTaints").items());
    for (Node taint : taints) {
      if (!seen.add(taint.get("key").text() + ":" + taint.get("effect").text())) {
        place.invalid(taint, "a node cannot have two taints with one key and effect", "Keep one.");
      }
    }
  }
}
