package berth.compile.check;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Suggestions;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads the pod templates of Kubernetes' own kinds as the API server decodes them, for placement
 * that stands where nothing reads it or is of the wrong type.
 */
final class MisplacedFields {
  private static final Set<String> GROUPS = Set.of("", "apps", "batch");
  private static final List<String> POD_FIELDS =
      List.of(
          "tolerations",
          "nodeSelector",
          "affinity",
          "nodeName",
          "topologySpreadConstraints",
          "runtimeClassName");
  private static final List<String> AFFINITIES =
      List.of("nodeAffinity", "podAffinity", "podAntiAffinity");
  private static final List<String> STRENGTHS = List.of(RequiredAffinity.FIELD, Preference.FIELD);
  private static final List<String> TOLERATION =
      List.of("key", "operator", "value", "effect", "tolerationSeconds");
  private static final List<String> TERM = List.of("matchExpressions", "matchFields");

  private final Judged judged;
  private final Findings findings;
  private final Pointer podSpec;

  private MisplacedFields(Judged judged, Findings findings, Pointer podSpec) {
    this.judged = judged;
    this.findings = findings;
    this.podSpec = podSpec;
  }

  private record Outcome(boolean faulty) {}

  static void check(Judged judged, JudgedRegion region, Findings findings) {
    Outcome outcome =
        judged
            .placed()
            .workload()
            .fact(
                Outcome.class,
                () -> {
                  Findings trial = new Findings(new Diagnostics());
                  report(judged, region, trial);
                  return new Outcome(!trial.unproved().isEmpty());
                });
    if (outcome.faulty()) {
      report(judged, region, findings);
    }
  }

  private static void report(Judged judged, JudgedRegion region, Findings findings) {
    Manifest object = region.sources().get(judged.placed().workload());
    if (object == null
        || !GROUPS.contains(object.group())
        || judged.pod().spec().isEmpty()
        || !object.kind().equals(judged.placed().workload().id().kind())) {
      return;
    }
    Pointer podSpec =
        switch (object.kind()) {
          case "Pod" -> Pointer.of("spec");
          case "PodTemplate" -> Pointer.of("template", "spec");
          case "CronJob" -> Pointer.of("spec", "jobTemplate", "spec", "template", "spec");
          default -> Pointer.of("spec", "template", "spec");
        };
    new MisplacedFields(judged, findings, podSpec).check(object.node());
  }

  private void check(Node object) {
    Node level = object;
    for (String segment : podSpec.segments()) {
      strays(level);
      strays(level.get("metadata"));
      level = level.get(segment);
    }
    for (String list : List.of("containers", "initContainers")) {
      for (Node container : level.get(list).items()) {
        strays(container);
      }
    }
    for (String key : level.fields().keySet()) {
      boolean alike =
          key.regionMatches(true, 0, "node", 0, 4)
              || key.regionMatches(true, 0, "tol", 0, 3)
              || key.regionMatches(true, 0, "aff", 0, 3);
      if ((alike || AFFINITIES.contains(key)) && !POD_FIELDS.contains(key)) {
        unread(level, key, POD_FIELDS);
      }
    }
    for (Node toleration : items(level, "tolerations")) {
      toleration(toleration);
    }
    selector(map(level, "nodeSelector"));
    Node affinity = only(map(level, "affinity"), AFFINITIES);
    only(map(affinity, "podAffinity"), STRENGTHS);
    only(map(affinity, "podAntiAffinity"), STRENGTHS);
    nodeAffinity(only(map(affinity, "nodeAffinity"), STRENGTHS));
  }

  private void toleration(Node toleration) {
    only(toleration, TOLERATION);
    text(toleration.get("key"));
    text(toleration.get("value"));
    number(toleration.get("tolerationSeconds"));
  }

  private void selector(Node selector) {
    for (Map.Entry<String, Node> label : selector.fields().entrySet()) {
      if (label
          .getValue()
          .text()
          .equals(judged.placed().placement().nodeSelector().get(label.getKey()))) {
        text(label.getValue());
      }
    }
  }

  private void nodeAffinity(Node affinity) {
    Node required = only(map(affinity, RequiredAffinity.FIELD), List.of(RequiredAffinity.TERMS));
    if (required instanceof Node.Mapping
        && required.get(RequiredAffinity.TERMS).items().isEmpty()
        && judged.placed().placement().required().isEmpty()) {
      refuse(
          required,
          "its required node affinity has no term",
          "List one under `nodeSelectorTerms`, or remove the affinity.");
    }
    for (Node term : required.get(RequiredAffinity.TERMS).items()) {
      term(term);
    }
    for (Node preference : items(affinity, Preference.FIELD)) {
      Node weight = only(preference, List.of("weight", "preference")).get("weight");
      number(weight);
      if (weight.textOr("0").equals("0")) {
        refuse(weight, "a preference has no weight", "Use 1 to 100.");
      }
      term(map(preference, "preference"));
    }
  }

  private void term(Node term) {
    only(term, TERM);
    for (String list : TERM) {
      for (Node requirement : items(term, list)) {
        for (Node value : items(requirement, "values")) {
          text(value);
        }
      }
    }
  }

  /** Reports the pod's fields in a map that is not the pod's spec. */
  private void strays(Node holder) {
    for (String key : holder.fields().keySet()) {
      if (POD_FIELDS.contains(key) || AFFINITIES.contains(key)) {
        unread(holder, key, List.of());
      }
    }
  }

  private Node only(Node holder, List<String> known) {
    for (String key : holder.fields().keySet()) {
      if (!known.contains(key)) {
        unread(holder, key, known);
      }
    }
    return holder;
  }

  /** One sync drops an unknown field and another refuses the object, so it is unproved. */
  private void unread(Node holder, String key, List<String> known) {
    if (Nodes.isEmpty(holder.get(key))) {
      return;
    }
    String remedy =
        POD_FIELDS.contains(key)
            ? moveTo(podSpec.then(key))
            : AFFINITIES.contains(key)
                ? moveTo(podSpec.then("affinity", key))
                : Suggestions.didYouMean(key, known);
    findings.disprove(
        judged,
        judged.finding(
            Code.IGNORED_PLACEMENT,
            holder.positionOf(key),
            "Kubernetes has no field `" + key + "` here, so it does not place the pods",
            remedy));
  }

  private static String moveTo(Pointer place) {
    return "Move it to `" + place.dotted() + "`.";
  }

  private List<Node> items(Node holder, String key) {
    Node list = holder.get(key);
    if (list.isPresent() && !(list instanceof Node.Sequence)) {
      refuse(list, "`" + key + "` is not a list", "Put `- ` before each item.");
    }
    return list.items();
  }

  private Node map(Node holder, String key) {
    Node map = holder.get(key);
    if (map.isPresent() && !(map instanceof Node.Mapping)) {
      refuse(
          map,
          "`" + key + "` is not a map",
          "Write its fields without `- `, each with a colon and a space.");
    }
    return map;
  }

  private void text(Node value) {
    if (value.isPresent() && !(value.value() instanceof String)) {
      refuse(value, "a label's or taint's value is not text", "Put it in quotes.");
    }
  }

  private void number(Node value) {
    if (value.isPresent()
        && !(value.value() instanceof Number number && number.doubleValue() % 1 == 0)) {
      refuse(
          value,
          "`" + value.text() + "` is not a whole number",
          "Write digits, without quotes or a unit.");
    }
  }

  /** Flux substitutes variables in the text, so one may stand for a value of any type. */
  private void refuse(Node value, String reason, String remedy) {
    if (!value.text().contains("${")) {
      InvalidPlacement.refuse(judged, findings, value.position(), reason, remedy);
    }
  }
}
