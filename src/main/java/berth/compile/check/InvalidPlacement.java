package berth.compile.check;

import berth.diagnostic.Code;
import berth.diagnostic.Position;
import berth.diagnostic.Suggestions;
import berth.model.policy.KubernetesShapes;
import berth.model.scheduling.AdmittedPod;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Term;
import berth.model.scheduling.Toleration;
import berth.yaml.shape.Shape;
import java.util.List;
import java.util.Optional;

/** Finds the placement in a base for which the API server would refuse the pod. */
final class InvalidPlacement {
  private static final List<String> EFFECTS =
      List.of(Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE);

  /** {@code Gt} and {@code Lt} need a feature gate, which the cluster may have. */
  private static final List<String> OPERATORS =
      List.of(Toleration.EQUAL, Toleration.EXISTS, Requirement.GT, Requirement.LT);

  private final Judged judged;
  private final Findings findings;
  private final SourcedSetting given;

  private InvalidPlacement(Judged judged, Findings findings, SourcedSetting given) {
    this.judged = judged;
    this.findings = findings;
    this.given = given;
  }

  static void check(Judged judged, Findings findings) {
    Optional<AdmittedPod.Rejection> rejection = judged.admission().rejection();
    if (rejection.isPresent() && !judged.placed().workload().isDormant() && !judged.idle()) {
      refuse(
          judged,
          findings,
          rejection.get().position(),
          rejection.get().reason(),
          rejection.get().remedy());
    }
    for (SourcedSetting given : judged.placed().workload().given()) {
      InvalidPlacement one = new InvalidPlacement(judged, findings, given);
      if (given.setting() instanceof Toleration toleration) {
        one.toleration(toleration);
      } else if (given.setting() instanceof Selection selection) {
        one.selection(selection);
      } else if (given.setting() instanceof RequiredAffinity required) {
        for (Term term : required.terms()) {
          one.term(term, true);
        }
      } else if (given.setting() instanceof Preference preference) {
        one.preference(preference);
      }
    }
  }

  static void refuse(Judged judged, Findings findings, Position at, String reason, String remedy) {
    findings.disprove(
        judged,
        judged.finding(
            Code.INVALID_POD, at, "the API server would refuse its pods: " + reason, remedy));
  }

  private void toleration(Toleration toleration) {
    if (toleration.key().isEmpty()) {
      if (!toleration.anyValue()) {
        fault(
            "a toleration without a key needs the operator Exists",
            "Add the taint's key, or that operator to tolerate every taint.");
      }
    } else {
      text(toleration.key(), KubernetesShapes.LABEL_KEY);
    }
    if (!toleration.anyValue()) {
      text(toleration.value(), KubernetesShapes.LABEL_VALUE);
    } else if (!toleration.value().isEmpty()) {
      fault(
          "a toleration with the operator Exists takes no value",
          "Remove the value, or use the operator Equal.");
    }
    word(toleration.operator(), "toleration's operator", OPERATORS);
    word(toleration.effect(), "taint's effect", EFFECTS);
    if (toleration.seconds() != null && !toleration.effect().equals(Taint.NO_EXECUTE)) {
      fault(
          "`tolerationSeconds` needs the effect NoExecute",
          "Use that effect, or remove `tolerationSeconds`.");
    }
  }

  private void selection(Selection selection) {
    // A rule may have replaced or removed it.
    if (selection.value() != null && judged.placed().placement().has(selection)) {
      text(selection.key(), KubernetesShapes.LABEL_KEY);
      text(selection.value(), KubernetesShapes.LABEL_VALUE);
    }
  }

  private void preference(Preference preference) {
    // Zero also stands for a weight that is no number, as a variable's is.
    if (preference.weight() < 0 || preference.weight() > 100) {
      fault("a preference's weight is out of range", "Use 1 to 100.");
    }
    term(preference.term(), false);
  }

  private void term(Term term, boolean required) {
    for (Requirement label : term.labels()) {
      text(label.key(), KubernetesShapes.LABEL_KEY);
      int count = label.values().size();
      switch (label.operator()) {
        case Requirement.IN, Requirement.NOT_IN -> values(label, count > 0, "at least one value");
        case Requirement.EXISTS, Requirement.DOES_NOT_EXIST ->
            values(label, count == 0, "no values");
        case Requirement.GT, Requirement.LT -> values(label, count == 1, "one value");
        default ->
            fault(
                "`" + label.operator() + "` is no operator of node affinity",
                "Use In, NotIn, Exists, DoesNotExist, Gt or Lt.");
      }
      for (String value : required ? label.values() : List.<String>of()) {
        text(value, KubernetesShapes.LABEL_VALUE);
      }
    }
    for (Requirement field : term.fields()) {
      if (!field.key().equals("metadata.name")
          || field.values().size() != 1
          || !List.of(Requirement.IN, Requirement.NOT_IN).contains(field.operator())) {
        fault(
            "`matchFields` takes the key metadata.name, In or NotIn, and one value",
            "Write one term for each node.");
      } else {
        text(field.values().get(0), KubernetesShapes.DNS_NAME);
      }
    }
  }

  private void values(Requirement label, boolean right, String wanted) {
    if (!right) {
      fault(
          "the operator " + label.operator() + " takes " + wanted,
          "Correct the values of " + label.key() + ".");
    }
  }

  private void text(String text, Shape.Text shape) {
    if (!shape.accepts(text)) {
      fault("`" + text + "` is not " + shape.noun(), shape.rule());
    }
  }

  private void word(String word, String noun, List<String> words) {
    if (!word.isEmpty() && !words.contains(word)) {
      fault("`" + word + "` is no " + noun, Suggestions.didYouMean(word, words));
    }
  }

  /** Flux, Argo's tools and KubeSpawner fill variables in before the API server sees them. */
  private void fault(String reason, String remedy) {
    String whole =
        given.setting() instanceof Toleration toleration
            ? toleration.toValue().values().toString()
            : given.setting().toString();
    if (!whole.matches("(?s).*(\\{.+}|\\$|<.+>).*")) {
      refuse(judged, findings, given.position(), reason, remedy);
    }
  }
}
