package berth.load.tree;

import berth.diagnostic.Position;
import berth.load.StandIns;
import berth.load.ValueRole;
import berth.render.ObjectData;
import berth.render.kustomize.FluxSubstitution;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** The variables that a Flux Kustomization substitutes, as far as the region shows them. */
final class Variables {
  static final Variables NONE = new Variables();
  private static final Pattern USE = Pattern.compile("(?<!\\$)\\$\\{#?([_A-Za-z]\\w*)(:?[-=])?");
  private static final Pattern RESOURCES =
      Pattern.compile("(^|\\.)resources\\.(requests|limits)|^spec\\.chart");

  private final Map<String, String> values = new TreeMap<>();

  /** Those that no source after their own can have replaced. */
  private final Set<String> certain = new HashSet<>();

  /** Whether a source is out of sight, and so may define any name. */
  private boolean open;

  private boolean substitutes;

  /** {@code find} takes a kind and a name; {@code given} is what the region says. */
  static Variables of(
      Node postBuild, BiFunction<String, String, Optional<Node>> find, Map<String, String> given) {
    Variables variables = new Variables();
    for (Node reference : postBuild.get("substituteFrom").items()) {
      find.apply(reference.get("kind").text(), reference.get("name").text())
          .ifPresentOrElse(variables::addData, variables::addUnseen);
    }
    postBuild.get("substitute").textsByKey().forEach(variables::add);
    variables.substitutes =
        variables.open
            || !variables.values.isEmpty()
            || postBuild.get("substituteStrategy").text().equals("Always");
    given.forEach(
        (name, value) -> {
          if (variables.isDoubtful(name)) {
            variables.add(name, value);
          }
        });
    return variables;
  }

  private void addData(Node object) {
    for (String field : List.of("data", "stringData")) {
      for (String name : object.get(field).fields().keySet()) {
        Optional<String> text =
            ObjectData.text(object, name).filter(value -> !value.startsWith("ENC["));
        add(name, text.orElse(StandIns.of(name)));
      }
    }
  }

  private void addUnseen() {
    open = true;
    certain.clear();
  }

  private void add(String name, String value) {
    values.put(name, value);
    if (StandIns.in(value).isPresent()) {
      certain.remove(name);
    } else {
      certain.add(name);
    }
  }

  private boolean isDoubtful(String name) {
    return !certain.contains(name) && (open || values.containsKey(name));
  }

  List<Node> substitute(List<Node> objects, FluxSubstitution flux, Position at) {
    if (!substitutes) {
      return objects;
    }
    Map<String, String> all = new TreeMap<>(values);
    for (Node object : open ? objects : List.<Node>of()) {
      // A default is likelier to be of the right type than a stand-in.
      USE.matcher(String.valueOf(object.value()))
          .results()
          .filter(use -> use.group(2) == null)
          .forEach(use -> all.putIfAbsent(use.group(1), StandIns.of(use.group(1))));
    }
    return flux.apply(objects, all, at);
  }

  /** An unread variable that may change which pods an object makes, or where they can run. */
  Optional<String> bearingOn(Node beforeSubstitution) {
    List<String> found = new ArrayList<>();
    boolean substituted = substitutes && FluxSubstitution.affects(beforeSubstitution);
    Nodes.walk(
        beforeSubstitution,
        (path, node) -> {
          String text = node.text() + " " + (path.isEmpty() ? "" : path.get(path.size() - 1));
          Optional<String> variable =
              StandIns.in(text).or(() -> substituted ? doubtfulIn(text) : Optional.empty());
          if (variable.isPresent()) {
            Pointer at = new Pointer(path);
            if (ValueRole.bearsOnPods(at) || RESOURCES.matcher(at.dotted()).find()) {
              found.add(variable.get());
            }
          }
        });
    return found.stream().findFirst();
  }

  private Optional<String> doubtfulIn(String text) {
    return USE.matcher(text)
        .results()
        .map(use -> use.group(1))
        .filter(this::isDoubtful)
        .findFirst();
  }
}
