package berth.load.tree;

import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.load.StandIns;
import berth.load.ValueRole;
import berth.render.kustomize.FluxSubstitution;
import berth.work.Attempt;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The variables that a Flux Kustomization substitutes, as far as the region shows them. */
final class Variables {
  static final Variables NONE = new Variables();
  private static final Pattern USE = Pattern.compile("(?<!\\$)\\$\\{#?([_A-Za-z]\\w*)(:?[-=])?");
  private static final Pattern RESOURCES =
      Pattern.compile("(^|\\.)resources\\.(requests|limits)|^spec\\.chart");

  private static final Pattern PLACEMENT =
      Pattern.compile("(?i)tolerations|node_?Selector|affinity|nodeName");

  /** A field that berth adds to an object, for the variables in it that rest on a default. */
  private static final String GUESSED = "berthGuessed";

  private final Map<String, String> values = new TreeMap<>();

  /** Those that no source after their own can have replaced. */
  private final Set<String> certain = new HashSet<>();

  /** Whether a source is out of sight, and so may define any name. */
  private boolean open;

  private boolean substitutes;

  /** {@code find} takes a kind and a name; {@code given} is what the region says. */
  static Variables of(
      Node kustomization,
      BiFunction<String, String, Optional<Node>> find,
      Map<String, String> given) {
    Node postBuild = kustomization.get("spec", "postBuild");
    Variables variables = new Variables();
    for (Node reference : postBuild.get("substituteFrom").items()) {
      find.apply(reference.get("kind").text(), reference.get("name").text())
          .ifPresentOrElse(variables::addData, variables::addUnseen);
    }
    postBuild.get("substitute").textsByKey().forEach(variables::add);
    variables.certain.removeAll(kustomization.get(GUESSED).texts());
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

  /** A Secret's values stay unread, since a name or a message could give them away. */
  private void addData(Node object) {
    boolean secret = object.get("kind").text().equals("Secret");
    for (String field : List.of("data", "stringData")) {
      object
          .get(field)
          .textsByKey()
          .forEach(
              (name, value) ->
                  add(name, secret || value.startsWith("ENC[") ? StandIns.of(name) : value));
    }
    certain.removeAll(object.get(GUESSED).texts());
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
    List<Node> substituted = new ArrayList<>(flux.apply(objects, all, at));
    for (int i = 0; i < objects.size(); i++) {
      List<String> guessed = guessedIn(objects.get(i));
      if (!guessed.isEmpty()) {
        substituted.set(
            i, Nodes.with(substituted.get(i), Pointer.of(GUESSED), Nodes.of(guessed, at)));
      }
    }
    return substituted;
  }

  /** The variables that an object can pass on, and whose values come from a doubtful one. */
  private List<String> guessedIn(Node object) {
    Node passed =
        object.get("kind").text().equals("ConfigMap")
            ? object.get("data")
            : object.get("spec", "postBuild", "substitute");
    return passed.textsByKey().entrySet().stream()
        .filter(one -> doubtfulIn(one.getValue()).isPresent())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** An unread variable that may change which pods an object makes, or where they can run. */
  Optional<String> bearingOn(Node beforeSubstitution) {
    boolean substituted = substitutes && FluxSubstitution.affects(beforeSubstitution);
    String kind = beforeSubstitution.get("kind").text();
    // In these, a key's name says nothing. The YAML in a text does.
    boolean holdsTexts = Set.of("ConfigMap", "Secret", "Kustomization").contains(kind);
    Function<String, Optional<String>> unreadIn =
        text -> StandIns.in(text).or(() -> substituted ? doubtfulIn(text) : Optional.empty());
    List<String> found = new ArrayList<>();
    walkUnread(
        beforeSubstitution,
        unreadIn,
        (path, node, variable) -> {
          boolean bears =
              !holdsTexts
                  && (ValueRole.bearsOnPods(path) || RESOURCES.matcher(path.dotted()).find());
          if (bears) {
            found.add(variable);
          } else if (PLACEMENT.matcher(node.text()).find()) {
            found.addAll(inEmbedded(node, unreadIn));
          }
        });
    return found.stream().findFirst();
  }

  /** In a value file or a patch. An operation of a JSON patch has its place under {@code path}. */
  private static List<String> inEmbedded(Node text, Function<String, Optional<String>> unreadIn) {
    Optional<List<Node>> documents =
        Attempt.of(
                () ->
                    YamlReader.asHelmReads(Source.derivedFrom(text.position().file(), text.text())))
            .result();
    if (documents.isEmpty()) {
      return unreadIn.apply(text.text()).stream().toList();
    }
    List<String> found = new ArrayList<>();
    for (Node document : documents.get()) {
      walkUnread(
          document,
          unreadIn,
          (path, node, variable) -> {
            String operation =
                document.at(path.first(Math.min(1, path.length()))).get("path").text();
            if (PLACEMENT.matcher(operation + path + node.text()).find()) {
              found.add(variable);
            }
          });
    }
    return found;
  }

  private interface UnreadVisitor {
    void visit(Pointer path, Node node, String variable);
  }

  private static void walkUnread(
      Node root, Function<String, Optional<String>> unreadIn, UnreadVisitor visitor) {
    Nodes.walk(
        root,
        (path, node) ->
            unreadIn
                .apply(node.text() + " " + (path.isEmpty() ? "" : path.get(path.size() - 1)))
                .ifPresent(
                    variable -> visitor.visit(new Pointer(List.copyOf(path)), node, variable)));
  }

  private Optional<String> doubtfulIn(String text) {
    return USE.matcher(text)
        .results()
        .map(use -> use.group(1))
        .filter(this::isDoubtful)
        .findFirst();
  }
}
