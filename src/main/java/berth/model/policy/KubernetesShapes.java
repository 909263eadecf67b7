package berth.model.policy;

import berth.diagnostic.Code;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Term;
import berth.model.scheduling.Toleration;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.Choice;
import berth.yaml.shape.Shape.ListOf;
import berth.yaml.shape.Shape.MapOf;
import berth.yaml.shape.Shape.Text;
import berth.yaml.shape.Shape.Whole;

/** Kubernetes' own types, checked as the API server checks them. */
public final class KubernetesShapes {
  private static final String DNS_PART = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
  private static final String DOMAIN = DNS_PART + "(?:\\." + DNS_PART + ")*";
  private static final String NAME = "[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  private static final String KEY = "(?:(?=[^/]{1,253}/)" + DOMAIN + "/)?" + NAME;
  private static final String NAME_RULE =
      "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end.";
  private static final String KEY_RULE =
      "Use an optional lower-case domain and `/`, then " + NAME_RULE;

  // Kustomize rounds larger numbers in a patch.
  private static final long LARGEST_EXACT = 1L << 53;

  public static final Text LABEL_KEY = Text.of("a label or taint key", KEY, 317, KEY_RULE);
  public static final Text LABEL_VALUE =
      Text.of("a label value", "(?:" + NAME + ")?", 63, "Use " + NAME_RULE);
  public static final Text PLAIN_NAME = Text.of("a name", NAME, 63, "Use " + NAME_RULE);
  public static final Text DNS_LABEL =
      Text.of(
          "a name that Kubernetes takes",
          DNS_PART,
          63,
          "Use up to 63 lower-case letters, digits and `-`, with a letter or digit at each end.");
  public static final Text DNS_NAME =
      Text.of(
          "a name that Kubernetes takes",
          DOMAIN,
          253,
          "Use lower-case letters, digits, `-` and `.`, with a letter or digit at each end.");

  static final Shape LABELS = new MapOf(LABEL_KEY, LABEL_VALUE, false);
  static final Choice EFFECT =
      Choice.of(Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE);

  static final Shape TAINT =
      new Fields()
          .required("key", LABEL_KEY, "The taint's key.")
          .optional("value", LABEL_VALUE, "The taint's value.")
          .required("effect", EFFECT, "NoSchedule, PreferNoSchedule or NoExecute.");

  private static final Text TAINT_KEY = Text.of("a taint key", "(?:" + KEY + ")?", 317, KEY_RULE);
  private static final Text RULE_KEY = Placeholders.allowedIn(LABEL_KEY);
  private static final Shape RULE_VALUE =
      new Placeholders.Template(Placeholders.allowedIn(LABEL_VALUE));

  static final Shape TOLERATIONS = tolerations(TAINT_KEY, LABEL_VALUE);
  static final Shape RULE_TOLERATIONS =
      tolerations(new Placeholders.Template(Placeholders.allowedIn(TAINT_KEY)), RULE_VALUE);

  private static final Choice SET_OPERATOR =
      Choice.of(Requirement.IN, Requirement.NOT_IN, Requirement.EXISTS, Requirement.DOES_NOT_EXIST);
  private static final Choice NODE_OPERATOR =
      Choice.of(
          Requirement.IN,
          Requirement.NOT_IN,
          Requirement.EXISTS,
          Requirement.DOES_NOT_EXIST,
          Requirement.GT,
          Requirement.LT);

  static final Shape LABEL_SELECTOR =
      new Fields()
          .optional("matchLabels", LABELS, "Labels that must all have these values.")
          .optional(
              "matchExpressions",
              requirements(LABEL_KEY, SET_OPERATOR, LABEL_VALUE),
              "Conditions that must all hold.");

  private static final Shape TERM =
      new Fields()
          .optional(
              "matchExpressions",
              requirements(new Placeholders.Template(RULE_KEY), NODE_OPERATOR, RULE_VALUE),
              "Conditions on the node's labels that must all hold.")
          .optional(
              "matchFields",
              requirements(
                  Choice.of("metadata.name"),
                  Choice.of(Requirement.IN, Requirement.NOT_IN),
                  DNS_NAME),
              "Conditions on the node's name.")
          .agreeing(KubernetesShapes::checkTerm);

  static final Shape NODE_AFFINITY =
      new Fields()
          .optional(
              RequiredAffinity.FIELD,
              new Fields()
                  .required(
                      RequiredAffinity.TERMS,
                      new ListOf(TERM, false),
                      "Terms of which a node must meet one."),
              "ANDed with what the base and other rules require.")
          .optional(
              Preference.FIELD,
              new ListOf(
                  new Fields()
                      .required("weight", new Whole(1, 100), "From 1 to 100.")
                      .required("preference", TERM, "The nodes to prefer."),
                  true),
              "Added to what the base prefers.");

  private KubernetesShapes() {}

  static Shape ruleSelector(boolean takesNull) {
    return new MapOf(RULE_KEY, RULE_VALUE, takesNull);
  }

  private static Shape tolerations(Shape key, Shape value) {
    return new ListOf(
        new Fields()
            .optional("key", key, "The taint's key. Without one, `Exists` tolerates every taint.")
            .optional(
                "operator",
                Choice.of(Toleration.EQUAL, Toleration.EXISTS, ""),
                "`Equal` (the default) compares the value; `Exists` takes any.")
            .optional("value", value, "The taint's value.")
            .optional(
                "effect",
                Choice.of(Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE, ""),
                "The taint's effect. Without one, all effects.")
            .optional(
                "tolerationSeconds",
                new Whole(-LARGEST_EXACT, LARGEST_EXACT),
                "How long the pod stays once a NoExecute taint appears.")
            .agreeing(KubernetesShapes::checkToleration),
        true);
  }

  private static Shape requirements(Shape key, Choice operator, Shape value) {
    return new ListOf(
        new Fields()
            .required("key", key, "What to test.")
            .required("operator", operator, "One of " + String.join(", ", operator.words()) + ".")
            .optional("values", new ListOf(value, true), "What to compare with.")
            .agreeing(KubernetesShapes::checkRequirement),
        true);
  }

  private static void checkToleration(Node node, Place place) {
    Toleration toleration = Toleration.read(node);
    if (toleration.key().isEmpty() && !toleration.anyValue()) {
      place.report(
          Code.MISSING_FIELD,
          node,
          "a toleration without a `key` needs `operator: Exists`",
          "Add the taint's key.");
    }
    if (toleration.anyValue() && !toleration.value().isEmpty()) {
      place.invalid(
          node.get("value"),
          "a toleration with `operator: Exists` takes no value",
          "Remove `value`, or use `operator: Equal`.");
    }
    if (toleration.seconds() != null && !toleration.effect().equals(Taint.NO_EXECUTE)) {
      place.invalid(
          node.get("tolerationSeconds"),
          "`tolerationSeconds` needs `effect: NoExecute`",
          "Set `effect: NoExecute`, or remove `tolerationSeconds`.");
    }
  }

  private static void checkRequirement(Node node, Place place) {
    String operator = node.get("operator").text();
    Node values = node.get("values");
    int count = values.items().size();
    switch (operator) {
      case Requirement.IN, Requirement.NOT_IN -> {
        if (count == 0) {
          place.invalid(values, "`" + operator + "` needs `values`", "List at least one.");
        }
      }
      case Requirement.GT, Requirement.LT -> {
        if (count != 1 || Requirement.integer(values.get("0").text()).isEmpty()) {
          place.invalid(
              values,
              "`" + operator + "` needs one whole number",
              "List just that number under `values`.");
        }
      }
      default -> {
        if (count > 0) {
          place.invalid(
              values, "`" + operator + "` takes no `values`", "Remove them, or use `In`.");
        }
      }
    }
  }

  private static void checkTerm(Node node, Place place) {
    if (Term.read(node).isEmpty()) {
      place.invalid(node, "an empty term matches no node", "Give it `matchExpressions`.");
    }
    for (Node field : node.get("matchFields").items()) {
      if (field.get("values").items().size() > 1) {
        place.invalid(
            field.get("values"), "`matchFields` takes one value", "Write one term for each node.");
      }
    }
  }
}
