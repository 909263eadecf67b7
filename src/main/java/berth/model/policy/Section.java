package berth.model.policy;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.model.scheduling.LabelSelector;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One valid Region or Policy document, read once however many regions it covers. */
record Section(
    String title,
    Node document,
    LabelSelector regionSelector,
    List<Rule> rules,
    List<Pool> pools,
    Optional<PrePuller> prePuller,
    Optional<Match> recreate,
    List<Acceptance> accept) {

  static Section read(Node document, Diagnostics diagnostics) {
    String kind = document.get("kind").text();
    String title = kind + " " + document.get("metadata", "name").text();
    boolean shared = kind.equals(PolicyShapes.POLICY);
    Node spec = document.get("spec");
    List<Pool> pools = new ArrayList<>();
    for (Node.Scalar name : spec.get("pools").keys()) {
      pools.add(Pool.read(name, spec.get("pools", name.written()), shared));
    }
    Node prePuller = spec.get("prePuller");
    return new Section(
        title,
        document,
        LabelSelector.read(spec.get("regionSelector")),
        rules(spec, title, diagnostics),
        pools,
        prePuller.isNull()
            ? Optional.empty()
            : Optional.of(PrePuller.read(prePuller, spec.positionOf("prePuller"), title, shared)),
        Match.readIfPresent(spec.get("recreate")),
        spec.get("accept").items().stream().map(entry -> new Acceptance(entry, document)).toList());
  }

  private static List<Rule> rules(Node spec, String title, Diagnostics diagnostics) {
    List<Rule> rules = new ArrayList<>();
    Rule regionWide = Rule.regionWide(spec, title);
    if (!regionWide.given().isEmpty()) {
      rules.add(regionWide);
    }
    Map<String, Position> names = new HashMap<>();
    for (Node rule : spec.get("rules").items()) {
      Node name = rule.get("name");
      Position first = names.putIfAbsent(name.text(), name.position());
      if (first != null) {
        diagnostics.add(duplicate("rules of " + title, name, first));
      }
      rules.add(Rule.read(rule, title));
    }
    return rules;
  }

  static Diagnostic duplicate(String things, Node name, Position first) {
    return Diagnostic.of(
            Code.DUPLICATE_NAME,
            name.position(),
            "two " + things + " are named `" + name.text() + "`",
            "Rename one of them, or merge them.")
        .note("the other is here", first);
  }

  Node name() {
    return document.get("metadata", "name");
  }

  Node spec() {
    return document.get("spec");
  }
}
