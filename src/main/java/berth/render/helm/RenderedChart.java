package berth.render.helm;

import berth.diagnostic.Source;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * What Helm makes of a chart.
 *
 * @param objects by a key that {@link #keyedLike} carries to another render, even if the name is
 *     random
 * @param definitions the text of each CustomResourceDefinition, which can take megabytes and is
 *     seldom needed
 * @param placedOtherwise the templates whose objects an upgrade places otherwise than an install
 */
public record RenderedChart(
    Map<String, RenderedObject> objects, List<String> definitions, List<String> placedOtherwise) {
  private static final Set<String> PLACEMENT =
      Set.of("tolerations", "nodeSelector", "nodeAffinity", "nodeName");
  private static final String HEADER = "\n---\n# Source: ";
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^kind: \"?CustomResourceDefinition\"?\\s*$");

  /**
   * One object.
   *
   * @param template such as {@code parent/charts/child/templates/job.yaml}
   * @param text the document that holds it; empty for all but the first item of a List
   */
  public record RenderedObject(String template, Node node, String text) {
    public String name() {
      return node.get("metadata", "name").text();
    }

    public boolean isHook() {
      return node.get("metadata", "annotations", "helm.sh/hook").isPresent();
    }

    private String sort() {
      return template + " " + node.get("kind").text();
    }

    /** Its scalars of placement, whatever their order. */
    private Set<String> placement() {
      Set<String> found = new HashSet<>();
      Nodes.walk(
          node,
          (path, value) -> {
            if (value instanceof Node.Scalar
                && value.isPresent()
                && path.stream().anyMatch(PLACEMENT::contains)) {
              found.add(
                  path.stream().filter(key -> !StringUtils.isNumeric(key)).toList() + value.text());
            }
          });
      return found;
    }

    List<String> identity() {
      return List.of(node.get("kind").text(), node.get("metadata", "namespace").text(), name());
    }
  }

  /** {@code reader} takes a template's name and one of its documents, as {@link #read} does. */
  static RenderedChart parse(
      String output, BiFunction<String, String, List<RenderedObject>> reader) {
    List<RenderedObject> objects = new ArrayList<>();
    List<String> definitions = new ArrayList<>();
    String[] parts = StringUtils.splitByWholeSeparatorPreserveAllTokens("\n" + output, HEADER);
    for (int i = 1; i < parts.length; i++) {
      String text = StringUtils.substringAfter(parts[i], '\n') + (i + 1 < parts.length ? "\n" : "");
      if (text.contains("CustomResourceDefinition") && DEFINITION.matcher(text).find()) {
        definitions.add(text);
      } else {
        objects.addAll(reader.apply(StringUtils.substringBefore(parts[i], '\n'), text));
      }
    }
    return of(objects, definitions, List.of());
  }

  static List<RenderedObject> read(String template, String text) {
    List<RenderedObject> objects = new ArrayList<>();
    for (Node document : YamlReader.asHelmReads(Source.derivedFrom(template, text))) {
      for (Node object : flattened(document).toList()) {
        if (object.get("kind").isPresent()) {
          objects.add(new RenderedObject(template, object, objects.isEmpty() ? text : ""));
        }
      }
    }
    return objects;
  }

  private static Stream<Node> flattened(Node document) {
    return document.get("kind").text().endsWith("List") && document.get("items").isPresent()
        ? document.get("items").items().stream().flatMap(RenderedChart::flattened)
        : Stream.of(document);
  }

  static RenderedChart of(
      List<RenderedObject> objects, List<String> definitions, List<String> placedOtherwise) {
    Map<String, RenderedObject> byKey = new LinkedHashMap<>();
    Map<String, Integer> counts = new HashMap<>();
    for (RenderedObject object : objects) {
      String sort = object.sort();
      byKey.put(sort + " " + counts.merge(sort, 1, Integer::sum), object);
    }
    return new RenderedChart(byKey, definitions, placedOtherwise);
  }

  /**
   * Gives each object the key that it has in the other render. A template that walks a map's {@code
   * keys} puts its objects in any order, so they are paired by name, or else by the nearest name.
   */
  public RenderedChart keyedLike(RenderedChart other) {
    List<RenderedObject> left = new ArrayList<>(objects.values());
    Map<String, RenderedObject> byKey = new LinkedHashMap<>();
    for (boolean byName : List.of(true, false)) {
      other.objects.forEach(
          (key, wanted) ->
              left.stream()
                  .filter(one -> !byKey.containsKey(key) && one.sort().equals(wanted.sort()))
                  .filter(one -> !byName || one.identity().equals(wanted.identity()))
                  .min(
                      Comparator.comparing(
                          one ->
                              StringUtils.countMatches(sharedName(wanted.name(), one.name()), '*')))
                  .ifPresent(
                      one -> {
                        byKey.put(key, one);
                        left.remove(one);
                      }));
    }
    left.forEach(one -> byKey.put(one.sort() + " new " + byKey.size(), one));
    return new RenderedChart(byKey, definitions, placedOtherwise);
  }

  /** With the objects that only the other has. {@code repeated} shows which names are random. */
  RenderedChart plus(RenderedChart other, Supplier<RenderedChart> repeated) {
    Set<List<String>> known =
        objects.values().stream().map(RenderedObject::identity).collect(Collectors.toSet());
    List<RenderedObject> added = new ArrayList<>(other.objects.values());
    added.removeIf(object -> known.contains(object.identity()));
    if (!added.isEmpty()) {
      RenderedChart again = repeated.get().keyedLike(this);
      objects.forEach(
          (key, own) -> {
            String name = sharedName(own.name(), again.objects.getOrDefault(key, own).name());
            added.stream()
                .filter(object -> name.contains("*") && object.sort().equals(own.sort()))
                .filter(object -> sharedName(name, object.name()).equals(name))
                .findFirst()
                .ifPresent(added::remove);
          });
    }
    return of(
        Stream.concat(objects.values().stream(), added.stream()).toList(),
        definitions,
        placedOtherwiseIn(other, added));
  }

  private List<String> placedOtherwiseIn(RenderedChart other, List<RenderedObject> added) {
    Map<String, RenderedObject> paired = other.keyedLike(this).objects;
    List<String> templates = new ArrayList<>();
    objects.forEach(
        (key, own) -> {
          RenderedObject theirs = paired.getOrDefault(key, own);
          if (!added.contains(theirs) && !own.placement().equals(theirs.placement())) {
            templates.add(own.template());
          }
        });
    return templates;
  }

  /** The first name, with {@code *} for each word that the other does not have in that place. */
  public static String sharedName(String name, String other) {
    String[] words = name.split("-", -1);
    String[] others = other.split("-", -1);
    for (int i = 0; i < words.length; i++) {
      words[i] = i < others.length && others[i].equals(words[i]) ? words[i] : "*";
    }
    return String.join("-", words);
  }

  public Node node(String key) {
    return Objects.requireNonNull(objects.get(key)).node();
  }
}
