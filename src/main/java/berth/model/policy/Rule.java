package berth.model.policy;

import static berth.model.policy.CommonShapes.FLAG;
import static berth.model.policy.CommonShapes.LINE;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.model.scheduling.SourcedSetting;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.Whole;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settings for the workloads that a match picks. A document's region-wide fields are one too. */
public final class Rule {
  /** Below every priority that a rule can have. */
  private static final long REGION_WIDE = Long.MIN_VALUE;

  private static final List<String> SETTINGS =
      List.of("tolerations", "nodeSelector", "nodeAffinity");

  static final Shape SHAPE =
      new Fields()
          .required("name", LINE, "Shown wherever a value is explained.")
          .neverBlank("match", Match.SHAPE, "The workloads to place. Without it, all.")
          .neverBlank("exclude", Match.SHAPE, "Workloads to leave out.")
          .optional(
              "tolerations", KubernetesShapes.RULE_TOLERATIONS, "Added to the workload's own.")
          .optional(
              "nodeSelector",
              KubernetesShapes.ruleSelector(true),
              "Merged by key. With `override`, null removes a key.")
          .optional("nodeAffinity", KubernetesShapes.NODE_AFFINITY, "Kubernetes' own shape.")
          .neverBlank(
              "pools",
              new Shape.ListOf(new Placeholders.Template(LINE), false),
              "Pools to run on: their selector and their tolerations.")
          .neverBlank(
              "poolLabels",
              KubernetesShapes.ruleSelector(false),
              "In place of `pools`: these labels as the selector, and the tolerations of every pool"
                  + " that has them.")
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
  private final boolean hasPlaceholders;
  private final @Nullable Rule template;

  private Rule(Node node, String title, long priority, @Nullable Rule template) {
    this.node = node;
    this.title = title;
    this.priority = priority;
    this.template = template;
    // A document's own `pools` declares them.
    this.pools = priority == REGION_WIDE ? List.of() : Glob.readAll(node.get("pools"));
    this.hasPlaceholders = template == null && Placeholders.areIn(node, fields());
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
        null);
  }

  static Rule regionWide(Node spec, String document) {
    return new Rule(spec, document, REGION_WIDE, null);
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
    if (node.get("pools").isPresent() && node.get("poolLabels").isPresent()) {
      place.invalid(
          node.get("poolLabels"),
          "a rule chooses pools by their names or by their labels",
          "Keep `pools` or `poolLabels`.");
    }
    if (settingsOf(node, "").isEmpty()
        && node.get("pools").isNull()
        && node.get("poolLabels").isNull()) {
      place.report(
          Code.MISSING_FIELD,
          node,
          "rule " + node.get("name").text() + " sets nothing",
          "Give it `tolerations`, `nodeSelector`, `nodeAffinity` or `pools`.");
    }
  }

  public boolean hasPlaceholders() {
    return hasPlaceholders;
  }

  /** The rule for the workloads of one app and namespace. A result that is invalid is a fault. */
  public Rule filled(Placeholders values, Consumer<Diagnostic> faults) {
    return new Rule(values.fill(node, fields(), faults), title, priority, this);
  }

  /** The rule as its document has it, before any placeholder was filled in. */
  public Rule asWritten() {
    return template == null ? this : template;
  }

  /** Those that may hold placeholders. */
  private List<String> fields() {
    return isRegionWide()
        ? SETTINGS
        : Stream.concat(SETTINGS.stream(), Stream.of("pools", "poolLabels")).toList();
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

  /** The labels by which it chooses pools, if it does not name them. */
  public Map<String, String> poolLabels() {
    return node.get("poolLabels").textsByKey();
  }

  public boolean choosesPools() {
    return !pools.isEmpty() || node.get("poolLabels").isPresent();
  }

  public Position position() {
    return node.position();
  }

  public Position poolsPosition() {
    return node.positionOf(pools.isEmpty() ? "poolLabels" : "pools");
  }
}
