package berth.model.policy;

import static berth.model.policy.CommonShapes.FLAG;
import static berth.model.policy.CommonShapes.GLOBS;
import static berth.model.policy.CommonShapes.LINE;
import static berth.model.policy.KubernetesShapes.LABEL_KEY;
import static berth.model.policy.KubernetesShapes.LABEL_VALUE;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.model.scheduling.SourcedSetting;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.MapOf;
import berth.yaml.shape.Shape.Whole;
import java.util.List;
import java.util.Optional;

/** Settings for the workloads that a match picks. A document's region-wide fields are one too. */
public final class Rule {
  /** Below every priority that a rule can have. */
  private static final long REGION_WIDE = Long.MIN_VALUE;

  static final Shape SHAPE =
      new Fields()
          .required("name", LINE, "Shown wherever a value is explained.")
          .neverBlank("match", Match.SHAPE, "The workloads to place. Without it, all.")
          .neverBlank("exclude", Match.SHAPE, "Workloads to leave out.")
          .optional("tolerations", KubernetesShapes.TOLERATIONS, "Added to the workload's own.")
          .optional(
              "nodeSelector",
              new MapOf(LABEL_KEY, LABEL_VALUE, true),
              "Merged by key. With `override`, null removes a key.")
          .optional("nodeAffinity", KubernetesShapes.NODE_AFFINITY, "Kubernetes' own shape.")
          .neverBlank("pools", GLOBS, "Pools to run on: their selector and their tolerations.")
          .optional(
              "priority",
              new Whole(Integer.MIN_VALUE, Integer.MAX_VALUE),
              "The highest wins a selector key, and `pools`. The default is 0.")
          .optional("override", FLAG, "Lets the rule replace a selector value that the base sets.")
          .optional("optional", FLAG, "Lets the rule match nothing.")
          .agreeing(Rule::check);

  private final Node node;
  private final String title;
  private final long priority;
  private final Match match;
  private final Optional<Match> exclude;
  private final List<SourcedSetting> given;
  private final List<Glob> pools;

  private Rule(Node node, String title, long priority, List<Glob> pools) {
    this.node = node;
    this.title = title;
    this.priority = priority;
    this.pools = pools;
    this.match = Match.read(node.get("match"));
    this.exclude = Match.readIfPresent(node.get("exclude"));
    this.given = settingsOf(node, title);
  }

  /** A rule of the document with this title. */
  static Rule read(Node node, String document) {
    return new Rule(
        node,
        "rule " + node.get("name").text() + " of " + document,
        Long.parseLong(node.get("priority").textOr("0")),
        Glob.readAll(node.get("pools")));
  }

  static Rule regionWide(Node spec, String document) {
    return new Rule(spec, document, REGION_WIDE, List.of());
  }

  private static List<SourcedSetting> settingsOf(Node node, String title) {
    return SourcedSetting.readAll(
        node.get("tolerations"), node.get("nodeSelector"), node.get("nodeAffinity"), title);
  }

  private static void check(Node node, Place place) {
    Node selector = node.get("nodeSelector");
    for (Node.Scalar key : selector.keys()) {
      if (selector.get(key.written()).isNull() && !node.get("override").isTrue()) {
        place.invalid(
            key,
            "`" + key.written() + "` has no value, which removes the key only with `override`",
            "Give it a value (`\"\"` is the empty one), or add `override: true`.");
      }
    }
    if (settingsOf(node, "").isEmpty() && node.get("pools").isNull()) {
      place.report(
          Code.MISSING_FIELD,
          node,
          "rule " + node.get("name").text() + " sets nothing",
          "Give it `tolerations`, `nodeSelector`, `nodeAffinity` or `pools`.");
    }
  }

  public boolean appliesTo(Match.Subject subject) {
    return match.picks(subject) && !(exclude.isPresent() && exclude.get().picks(subject));
  }

  /** "rule gpu of Region eu-west", or just the document for its region-wide fields. */
  public String title() {
    return title;
  }

  public long priority() {
    return priority;
  }

  public boolean isRegionWide() {
    return priority == REGION_WIDE;
  }

  public boolean overrides() {
    return node.get("override").isTrue();
  }

  public boolean mayMatchNothing() {
    return isRegionWide() || node.get("optional").isTrue();
  }

  public Match match() {
    return match;
  }

  public Optional<Match> exclude() {
    return exclude;
  }

  public List<SourcedSetting> given() {
    return given;
  }

  public List<Glob> pools() {
    return pools;
  }

  public Position position() {
    return node.position();
  }

  public Position poolsPosition() {
    return node.positionOf("pools");
  }
}
