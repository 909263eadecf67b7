package berth.load.sets;

import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes Applications of a set's template, a generator's own, and the {@code templatePatch}. */
final class ApplicationTemplate {
  private static final Pointer PROJECT = Pointer.of("spec", "project");
  private static final Pointer NAMESPACE = Pointer.of("metadata", "namespace");

  private final SetSpec set;
  private final Node template;
  private final Templates templates;

  ApplicationTemplate(SetSpec set, Node generatorsOwn, Templates templates) {
    this.set = set;
    this.template = withDefaults(generatorsOwn, set.get("template"), "");
    this.templates = templates;
  }

  /** Argo CD holds a {@code valuesObject} as one piece of JSON, and does not merge two. */
  private static Node withDefaults(Node own, Node defaults, String field) {
    if (own instanceof Node.Mapping && !field.equals("valuesObject")) {
      Map<String, Node> fields = new LinkedHashMap<>(defaults.fields());
      own.fields()
          .forEach((key, value) -> fields.put(key, withDefaults(value, defaults.get(key), key)));
      return Parameters.mapping(fields, own.position());
    }
    boolean unset = Nodes.isEmpty(own) || Boolean.FALSE.equals(own.value());
    return unset && defaults.isPresent() ? defaults : own;
  }

  /** An Application before its patch, and that patch. */
  private record Filled(Node application, String patch) {}

  List<Node> fill(List<Parameters> all) {
    String patch = set.get("templatePatch").text();
    return templates
        .fill(
            all,
            (parameters, filler) ->
                new Filled(
                    parameters.isEmpty() ? template : Templates.replace(template, filler),
                    filler.apply(patch)))
        .stream()
        .map(this::finish)
        .toList();
  }

  private Node finish(Filled filled) {
    Node patch = ArgoYaml.read(filled.patch(), "its `templatePatch`", set);
    if (!(patch instanceof Node.Mapping)) {
      throw set.refusal("its `templatePatch` is not a map");
    }
    Node patched = patched(filled.application(), patch);
    // A patch can change neither of these.
    patched = Nodes.with(patched, PROJECT, filled.application().at(PROJECT));
    patched = Nodes.with(patched, NAMESPACE, set.manifest().node().at(NAMESPACE));
    Map<String, Object> application =
        Nodes.map("apiVersion", "argoproj.io/v1alpha1", "kind", "Application");
    for (String part : List.of("metadata", "spec")) {
      application.put(part, Objects.requireNonNull(patched.get(part).value()));
    }
    return set.node(application);
  }

  /** A strategic merge patch. No list in an Application's spec has a merge key. */
  private static Node patched(Node node, Node patch) {
    if (!(patch instanceof Node.Mapping)) {
      return patch;
    }
    Map<String, Node> fields = new LinkedHashMap<>(node.fields());
    patch
        .fields()
        .forEach(
            (key, value) -> {
              if (key.matches(
                  "\\$(patch|retainKeys|setElementOrder/.*|deleteFromPrimitiveList/.*)")) {
                throw new Unexpandable("its `templatePatch` has the directive `" + key + "`");
              }
              if (value.isNull()) {
                fields.remove(key);
              } else {
                fields.put(key, patched(node.get(key), value));
              }
            });
    return Parameters.mapping(fields, patch.position());
  }
}
