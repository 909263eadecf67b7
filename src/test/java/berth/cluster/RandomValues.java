package berth.cluster;

import static berth.cluster.Manifests.tree;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Policy values on both sides of Kubernetes' rules, with one doubtful part here and there. */
final class RandomValues {
  private static final List<String> NAMES =
      List.of(
          "a",
          "A.b_c-D",
          "0",
          "on",
          "y",
          "010",
          "1e3",
          "null",
          "true",
          "2024-01-01",
          "n".repeat(63));
  private static final List<String> ODD_NAMES =
      List.of(
          "",
          "n".repeat(64),
          "-a",
          "a-",
          "a.",
          "_a",
          "a b",
          " a",
          "a\n",
          "a=b",
          "a:b",
          "*",
          "~",
          "caf\u00e9",
          "a/b",
          "\u0661");
  private static final List<String> DOMAINS =
      List.of("example.com", "a", "1.2", "kubernetes.io", "d".repeat(64) + ".com", "d".repeat(253));
  private static final List<String> ODD_DOMAINS =
      List.of("", "Example.com", "a..b", ".a", "a-.b", "a_b", "d".repeat(254));
  private static final List<String> EFFECTS =
      List.of("NoSchedule", "PreferNoSchedule", "NoExecute");

  private final Dice dice = new Dice();

  /** Some of a rule's tolerations, nodeSelector and nodeAffinity. */
  ObjectNode placement() {
    return tree(
        switch (dice.pick(
            List.of("toleration", "toleration", "selector", "required", "required", "preferred"))) {
          case "toleration" -> Map.of("tolerations", List.of(toleration()));
          case "selector" -> Map.of("nodeSelector", labels());
          case "required" ->
              Map.of(
                  "nodeAffinity",
                  Map.of(
                      RandomFleet.REQUIRED,
                      Map.of(
                          "nodeSelectorTerms",
                          dice.some(dice.percent(90) ? 1 : 0, 1, () -> term(true)))));
          default -> {
            Object preference =
                Map.of(
                    "weight",
                    mostly(List.of(1, 100), List.of(0, -1, 101, "heavy", 1.5)),
                    "preference",
                    term(false));
            yield Map.of(
                "nodeAffinity",
                Map.of("preferredDuringSchedulingIgnoredDuringExecution", List.of(preference)));
          }
        });
  }

  ObjectNode pool() {
    Object key = key();
    return tree(
        dice.percent(30)
            ? Map.of("labels", labels())
            : Map.of(
                "taints",
                dice.some(1, 2, () -> Map.of("key", key, "value", name(), "effect", effect()))));
  }

  private ObjectNode toleration() {
    ObjectNode toleration =
        tree(
            Map.of(
                "key", key(),
                "operator", mostly(List.of("Equal", "Exists"), List.of("", "exists", "In", "Gt")),
                "value", name(),
                "effect", effect(),
                "tolerationSeconds",
                    mostly(List.of(0, -1, 300, 1L << 53), List.of("5m", 1.5, true))));
    Map<String, Integer> chanceOfAbsence =
        new TreeMap<>(
            Map.of("key", 15, "operator", 25, "value", 50, "effect", 25, "tolerationSeconds", 75));
    chanceOfAbsence.forEach(
        (field, chance) -> {
          if (dice.percent(chance)) {
            toleration.remove(field);
          }
        });
    if (dice.percent(4)) {
      toleration.put("efect", "NoSchedule");
    }
    return toleration;
  }

  /** The API server checks the values of required terms alone. */
  private Object term(boolean oddValues) {
    if (dice.percent(20)) {
      Object field =
          Map.of(
              "key", mostly(List.of("metadata.name"), List.of("spec.unschedulable")),
              "operator", mostly(List.of("In", "NotIn"), List.of("Exists", "Gt")),
              "values", mostly(List.of(List.of(domain())), List.of(List.of(), List.of("a", "b"))));
      return Map.of("matchFields", List.of(field));
    }
    String operator = mostly(RandomFleet.OPERATORS, List.of("Equal", "in", ""));
    int count = mostly(List.of(operator.contains("Exist") ? 0 : 1), List.of(0, 1, 2));
    List<String> values =
        dice.some(
            count,
            count,
            () ->
                List.of("Gt", "Lt").contains(operator)
                    ? mostly(
                        List.of("0", "010", "9223372036854775807"),
                        oddValues ? List.of("-1", "+1") : List.of("1"))
                    : oddValues ? name() : dice.pick(NAMES));
    return Map.of(
        "matchExpressions", List.of(Map.of("key", key(), "operator", operator, "values", values)));
  }

  private Map<String, String> labels() {
    return Map.of(key(), name());
  }

  private String key() {
    return dice.percent(50) ? name() : domain() + "/" + name();
  }

  private String name() {
    return mostly(NAMES, ODD_NAMES);
  }

  private String domain() {
    return mostly(DOMAINS, ODD_DOMAINS);
  }

  private String effect() {
    return mostly(EFFECTS, List.of("", "noschedule", "NoScheduleNoAdmit"));
  }

  private <T> T mostly(List<? extends T> usual, List<? extends T> odd) {
    return dice.percent(85) ? dice.pick(usual) : dice.pick(odd);
  }
}
