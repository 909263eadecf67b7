package berth.model.policy;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.Match.Subject;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What {@code {app}}, {@code {namespace}} and {@code {region}} stand for in a rule, for one
 * workload.
 *
 * @param namespace empty when neither the object nor its app says
 */
public record Placeholders(String app, String namespace, String region) {
  private static final String APP = "{app}";
  private static final String NAMESPACE = "{namespace}";
  private static final String REGION = "{region}";
  private static final String TEMPLATE =
      "(?:[-A-Za-z0-9_./]*\\{(?:app|namespace|region)\\})+[-A-Za-z0-9_./]*";

  public static Placeholders of(Subject subject, String region) {
    return new Placeholders(subject.app(), subject.workload().id().namespace(), region);
  }

  /** Such text, or a template for it, which is checked once it is filled in. */
  static Text allowedIn(Text plain) {
    return Text.of(
        plain.noun(), plain.pattern().pattern() + "|" + TEMPLATE, plain.longest(), plain.rule());
  }

  /** Tells of the usual mistakes: a misspelt placeholder, or an unquoted one, which is a map. */
  record Template(Text text) implements Shape {
    @Override
    public void check(Node value, Place place) {
      String written = value.keys().size() == 1 ? "{" + value.keys().get(0).written() + "}" : "";
      if (areIn(written)) {
        place.invalid(
            value, "YAML reads `" + written + "` as a map", "Quote it: `\"" + written + "\"`.");
      } else if (!text.accepts(value.text()) && hasOtherPlaceholder(value.text())) {
        place.invalid(
            value, "this has an unknown placeholder", "Use `{app}`, `{namespace}` or `{region}`.");
      } else {
        text.check(value, place);
      }
    }

    @Override
    public Map<String, Object> schema() {
      return text.schema();
    }
  }

  /** A variable such as {@code ${ZONE}} is meant for another program. */
  private static boolean hasOtherPlaceholder(String text) {
    return !text.contains("$")
        && text.replace(APP, "").replace(NAMESPACE, "").replace(REGION, "").contains("{");
  }

  private static boolean areIn(String text) {
    return text.contains(APP) || text.contains(NAMESPACE) || text.contains(REGION);
  }

  static boolean areIn(Node rule, List<String> fields) {
    for (String field : fields) {
      if (areIn(rule.get(field))) {
        return true;
      }
    }
    return false;
  }

  private static boolean areIn(Node node) {
    boolean found = areIn(node.text());
    for (Map.Entry<String, Node> field : node.fields().entrySet()) {
      found = found || areIn(field.getKey()) || areIn(field.getValue());
    }
    for (Node item : node.items()) {
      found = found || areIn(item);
    }
    return found;
  }

  /** The rule with these filled in. Each result that Kubernetes would refuse is a fault. */
  Node fill(Node rule, List<String> fields, Consumer<Diagnostic> faults) {
    Node filled = rule;
    for (String field : fields) {
      if (rule.get(field).isPresent()) {
        Pointer path = Pointer.of(field);
        filled = Nodes.with(filled, path, fill(rule.get(field), path, faults));
      }
    }
    return filled;
  }

  private Node fill(Node node, Pointer path, Consumer<Diagnostic> faults) {
    if (node instanceof Node.Scalar scalar) {
      return fill(scalar, shapeAt(path.segments()), faults);
    }
    if (node instanceof Node.Sequence) {
      return new Node.Sequence(
          node.items().stream().map(item -> fill(item, path, faults)).toList(), node.position());
    }
    Map<String, Node> fields = new LinkedHashMap<>();
    List<Node.Scalar> keys = new ArrayList<>();
    for (Node.Scalar key : node.keys()) {
      Node.Scalar name = fill(key, Optional.of(KubernetesShapes.LABEL_KEY), faults);
      Node value = fill(node.get(key.written()), path.then(key.written()), faults);
      if (fields.putIfAbsent(name.written(), value) == null) {
        keys.add(name);
      } else {
        faults.accept(
            Diagnostic.of(
                Code.INVALID_VALUE,
                key.position(),
                "two keys of the selector become `" + name.written() + "`",
                "Remove one, or `exclude` the workload."));
      }
    }
    return new Node.Mapping(fields, keys, node.position());
  }

  private Node.Scalar fill(
      Node.Scalar template, Optional<Text> shape, Consumer<Diagnostic> faults) {
    String written = template.written();
    if (!areIn(written)) {
      return template;
    }
    String text = written.replace(APP, app).replace(REGION, region).replace(NAMESPACE, namespace);
    // A guess at where the sync deploys it would select another namespace's nodes.
    if (written.contains(NAMESPACE) && !KubernetesShapes.DNS_LABEL.accepts(namespace)) {
      faults.accept(
          Diagnostic.of(
              Code.INVALID_VALUE,
              template.position(),
              "`{namespace}` has no value: "
                  + (namespace.isEmpty()
                      ? "neither the object nor its app names a namespace"
                      : "`" + namespace + "` is not the name of a namespace"),
              (namespace.isEmpty() ? "Give the app a `namespace`" : "Write the name in the base")
                  + ", or `exclude` the workload."));
    } else if (shape.isPresent() && !shape.get().accepts(text)) {
      faults.accept(
          Diagnostic.of(
              Code.INVALID_VALUE,
              template.position(),
              "`" + written + "` becomes `" + text + "`, which is not " + shape.get().noun(),
              shape.get().rule()));
    }
    return new Node.Scalar(text, false, template.position());
  }

  /** Empty for a pool's name, which is held against the region's pools instead. */
  private static Optional<Text> shapeAt(List<String> path) {
    if (path.get(0).equals("pools")) {
      return Optional.empty();
    } else if (!List.of("nodeSelector", "poolLabels").contains(path.get(0))
        && path.get(path.size() - 1).equals("key")) {
      return Optional.of(KubernetesShapes.LABEL_KEY);
    }
    return Optional.of(KubernetesShapes.LABEL_VALUE);
  }
}
