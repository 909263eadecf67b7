package berth.load.sets;

import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** One of the two template languages of a set. */
interface Templates {
  /** A template, and what it is filled with. */
  record Use(String text, Parameters parameters) {}

  /** Readies these at one go, for {@link #evaluate} to be quick. */
  void prepare(List<Use> uses);

  String evaluate(Use use);

  /** Whether a template can be filled before the parameters of its own generator are known. */
  boolean canFillEarly(Use use);

  /**
   * For each of the parameters, what {@code build} makes with a function that fills a template. It
   * is called twice, first only to learn the templates.
   */
  default <T> List<T> fill(
      List<Parameters> all, BiFunction<Parameters, UnaryOperator<String>, T> build) {
    List<Use> uses = new ArrayList<>();
    for (Parameters parameters : all) {
      T unused =
          build.apply(
              parameters,
              text -> {
                uses.add(new Use(text, parameters));
                return text;
              });
    }
    prepare(uses);
    return all.stream()
        .map(parameters -> build.apply(parameters, text -> evaluate(new Use(text, parameters))))
        .toList();
  }

  /** A copy with every text and key filled in. Argo CD drops the null fields as it does so. */
  static Node replace(Node tree, UnaryOperator<String> filler) {
    if (tree instanceof Node.Mapping) {
      Map<String, Node> fields = new LinkedHashMap<>();
      tree.fields()
          .forEach(
              (key, value) -> {
                if (value.isPresent()) {
                  fields.put(filler.apply(key), replace(value, filler));
                }
              });
      return Parameters.mapping(fields, tree.position());
    }
    if (tree instanceof Node.Sequence) {
      return new Node.Sequence(
          tree.items().stream().map(item -> replace(item, filler)).toList(), tree.position());
    }
    return tree.value() instanceof String text
        ? Nodes.of(filler.apply(text), tree.position())
        : tree;
  }
}
