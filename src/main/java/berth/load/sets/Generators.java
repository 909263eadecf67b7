package berth.load.sets;

import berth.model.scheduling.LabelSelector;
import berth.model.scheduling.Requirement;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Runs a set's generators, and combines those that are nested. */
final class Generators {
  /** A matrix or a merge may hold another, which may hold none. */
  private static final int DEEPEST = 2;

  private static final Set<String> OPERATORS = Set.of("In", "NotIn", "Exists", "DoesNotExist");

  private final SetSpec set;
  private final Templates templates;
  private final GitGenerator git;
  private final ClusterGenerator clusters;

  Generators(SetSpec set, Templates templates, GitGenerator git, ClusterGenerator clusters) {
    this.set = set;
    this.templates = templates;
    this.git = git;
    this.clusters = clusters;
  }

  /** Such as {@code list}. One generator is seldom of several kinds. */
  static List<String> kindsIn(Node generator) {
    return generator.fields().keySet().stream()
        .filter(key -> !key.equals("selector") && generator.get(key).isPresent())
        .toList();
  }

  static LabelSelector selector(Node selector, SetSpec set) {
    LabelSelector read = LabelSelector.read(selector);
    for (Requirement requirement : read.requirements()) {
      if (!OPERATORS.contains(requirement.operator())) {
        throw set.refusal("`" + requirement.operator() + "` is no operator of a selector");
      }
    }
    return read;
  }

  List<Parameters> run(String kind, Node generator) {
    return run(kind, generator.get(kind), generator.get("selector"), 0);
  }

  private List<Parameters> run(String kind, Node spec, Node postSelector, int depth) {
    List<Parameters> all =
        switch (kind) {
          case "list" -> list(spec);
          case "git" -> withValues(git.run(spec), spec);
          case "clusters" -> clusters(spec);
          case "matrix" -> matrix(children(spec, depth), depth + 1);
          case "merge" -> merge(children(spec, depth), spec.get("mergeKeys").texts(), depth + 1);
          default ->
              throw new Unexpandable(
                  "what its `" + kind + "` generator lists is not in the repository");
        };
    set.limit(all.size());
    LabelSelector selector = selector(postSelector, set);
    return all.stream().filter(parameters -> selector.selects(parameters.flattened())).toList();
  }

  private List<Node> children(Node spec, int depth) {
    if (depth == DEEPEST) {
      throw set.refusal("a matrix or a merge may be nested only once");
    }
    List<Node> children = spec.get("generators").items();
    if (children.size() < 2) {
      throw set.refusal("a matrix or a merge needs two generators");
    }
    if (children.stream().anyMatch(child -> kindsIn(child).size() != 1)) {
      throw set.refusal("each entry of a matrix or a merge must hold one generator");
    }
    return children;
  }

  private List<Parameters> runChild(Node child, int depth) {
    String kind = kindsIn(child).get(0);
    return run(kind, child.get(kind), child.get("selector"), depth);
  }

  private List<Parameters> list(Node spec) {
    List<Parameters> all = new ArrayList<>();
    for (Node element : spec.get("elements").items()) {
      all.add(new Parameters(set.usesGo() ? element : flatElement(element)));
    }
    Node more = ArgoYaml.read(spec.get("elementsYaml").text(), "`elementsYaml`", set);
    more.items().forEach(element -> all.add(new Parameters(element)));
    if (!(more instanceof Node.Sequence || Nodes.isEmpty(more))
        || all.stream().anyMatch(one -> !(one.values() instanceof Node.Mapping))) {
      throw set.refusal("the elements of a list generator must be a list of maps");
    }
    return all;
  }

  private Node flatElement(Node element) {
    Map<String, Node> fields = new LinkedHashMap<>(element.fields());
    fields.remove("values");
    element.get("values").fields().forEach((key, value) -> fields.put("values." + key, value));
    fields.forEach(
        (key, value) -> {
          if (!(value.value() instanceof String)) {
            throw set.refusal("without `goTemplate`, `" + key + "` of a list element must be text");
          }
        });
    return element instanceof Node.Mapping ? Parameters.mapping(fields, set.position()) : element;
  }

  private List<Parameters> clusters(Node spec) {
    List<Parameters> each = withValues(clusters.run(spec), spec);
    if (!spec.get("flatList").isTrue()) {
      return each;
    }
    Node list = new Node.Sequence(each.stream().map(Parameters::values).toList(), set.position());
    Set<String> stringMaps = new TreeSet<>();
    each.forEach(one -> stringMaps.addAll(one.stringMaps()));
    return List.of(
        new Parameters(Parameters.mapping(Map.of("clusters", list), set.position()), stringMaps));
  }

  /** Adds a generator's {@code values}, which are templates over its other parameters. */
  private List<Parameters> withValues(List<Parameters> all, Node spec) {
    Map<String, String> values = spec.get("values").textsByKey();
    if (values.isEmpty()) {
      return all;
    }
    return templates.fill(
        all,
        (parameters, filler) -> {
          Map<String, String> filled = new TreeMap<>();
          String prefix = set.usesGo() ? "" : "values.";
          values.forEach((key, text) -> filled.put(prefix + key, filler.apply(text)));
          Map<String, Node> fields = new LinkedHashMap<>(parameters.values().fields());
          fields.putAll(set.node(set.usesGo() ? Map.of("values", filled) : filled).fields());
          Set<String> stringMaps = new TreeSet<>(parameters.stringMaps());
          stringMaps.add(".values");
          return new Parameters(Parameters.mapping(fields, set.position()), stringMaps);
        });
  }

  private List<Parameters> matrix(List<Node> children, int depth) {
    if (children.size() > 2) {
      throw set.refusal("a matrix takes only two generators");
    }
    List<Parameters> firsts = runChild(children.get(0), depth);
    Node second = children.get(1);
    String kind = kindsIn(second).get(0);
    List<Node> specs =
        templates.fill(
            firsts,
            (first, filler) ->
                first.isEmpty() ? second.get(kind) : interpolate(second.get(kind), first, filler));
    if (kind.equals("git") && ClusterGenerator.isIn(children.get(0))) {
      specs.forEach(ClusterGenerator::requireFilled);
    }
    List<Parameters> product = new ArrayList<>();
    for (int i = 0; i < firsts.size(); i++) {
      for (Parameters other : run(kind, specs.get(i), second.get("selector"), depth)) {
        product.add(combine(firsts.get(i), other));
      }
      set.limit(product.size());
    }
    return product;
  }

  /** Fills a matrix's second generator with the parameters of its first. */
  private Node interpolate(Node spec, Parameters first, UnaryOperator<String> filler) {
    Map<String, Node> fields = new LinkedHashMap<>();
    for (Map.Entry<String, Node> field : spec.fields().entrySet()) {
      Node value = field.getValue();
      fields.put(
          field.getKey(),
          switch (field.getKey()) {
            case "values" ->
                Templates.replace(
                    value,
                    text ->
                        templates.canFillEarly(new Templates.Use(text, first))
                            ? filler.apply(text)
                            : text);
            case "generators" ->
                new Node.Sequence(
                    value.items().stream()
                        .map(child -> interpolateChild(child, first, filler))
                        .toList(),
                    value.position());
            default -> Templates.replace(value, filler);
          });
    }
    return Parameters.mapping(fields, spec.position());
  }

  private Node interpolateChild(Node child, Parameters first, UnaryOperator<String> filler) {
    Map<String, Node> fields = new LinkedHashMap<>();
    child.fields().forEach((key, spec) -> fields.put(key, interpolate(spec, first, filler)));
    return Parameters.mapping(fields, child.position());
  }

  private Parameters combine(Parameters first, Parameters second) {
    if (set.usesGo()) {
      return second.overriddenBy(first);
    }
    Map<String, String> both = first.flattened();
    second
        .flattened()
        .forEach(
            (key, value) -> {
              if (!both.computeIfAbsent(key, absent -> value).equals(value)) {
                throw set.refusal("the generators of a matrix disagree on `" + key + "`");
              }
            });
    return new Parameters(set.node(both));
  }

  private List<Parameters> merge(List<Node> children, List<String> mergeKeys, int depth) {
    if (mergeKeys.isEmpty()) {
      throw set.refusal("a merge needs `mergeKeys`");
    }
    Map<List<String>, Parameters> merged = byKeys(runChild(children.get(0), depth), mergeKeys);
    for (Node child : children.subList(1, children.size())) {
      byKeys(runChild(child, depth), mergeKeys)
          .forEach(
              (key, over) -> merged.computeIfPresent(key, (same, base) -> base.overriddenBy(over)));
    }
    return List.copyOf(merged.values());
  }

  /** A key with dots is one key here, also with Go templates, and what lacks it has it as null. */
  private Map<List<String>, Parameters> byKeys(List<Parameters> all, List<String> mergeKeys) {
    Map<List<String>, Parameters> byKeys = new LinkedHashMap<>();
    for (Parameters parameters : all) {
      List<String> key =
          mergeKeys.stream().map(name -> identity(parameters.values().get(name))).toList();
      if (byKeys.put(key, parameters) != null) {
        throw set.refusal("a generator of a merge gives the same `mergeKeys` twice");
      }
    }
    return byKeys;
  }

  private static String identity(Node value) {
    return value.value() instanceof String text
        ? '"' + text
        : value.isNull() ? "" : new TreeMap<>(new Parameters(value).flattened()).toString();
  }
}
