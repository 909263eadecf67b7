package berth.render.helm;

import berth.diagnostic.Source;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What Helm makes of a chart.
 *
 * @param objects by a key that an object keeps from one render to the next, even if its name is
 *     random
 * @param definitions the text of each CustomResourceDefinition, which can take megabytes and is
 *     seldom needed
 */
public record RenderedChart(Map<String, RenderedObject> objects, List<String> definitions) {
  private static final Pattern HEADER = Pattern.compile("(?m)^---\\n# Source: (.*)\\n");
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

    List<String> identity() {
      return List.of(node.get("kind").text(), node.get("metadata", "namespace").text(), name());
    }
  }

  static RenderedChart parse(String output) {
    List<RenderedObject> objects = new ArrayList<>();
    List<String> definitions = new ArrayList<>();
    List<MatchResult> headers = HEADER.matcher(output).results().toList();
    for (int i = 0; i < headers.size(); i++) {
      int end = i + 1 < headers.size() ? headers.get(i + 1).start() : output.length();
      String text = output.substring(headers.get(i).end(), end);
      if (text.contains("CustomResourceDefinition") && DEFINITION.matcher(text).find()) {
        definitions.add(text);
      } else {
        objects.addAll(read(headers.get(i).group(1), text));
      }
    }
    return of(objects, definitions);
  }

  static List<RenderedObject> read(String template, String text) {
    List<RenderedObject> objects = new ArrayList<>();
    for (Node document : YamlReader.asHelmReads(Source.derivedFrom(template, text))) {
      boolean list =
          document.get("kind").text().endsWith("List") && document.get("items").isPresent();
      for (Node object : list ? document.get("items").items() : List.of(document)) {
        if (object.get("kind").isPresent()) {
          objects.add(new RenderedObject(template, object, objects.isEmpty() ? text : ""));
        }
      }
    }
    return objects;
  }

  static RenderedChart of(List<RenderedObject> objects, List<String> definitions) {
    Map<String, RenderedObject> byKey = new LinkedHashMap<>();
    Map<String, Integer> counts = new HashMap<>();
    for (RenderedObject object : objects) {
      String sort = object.template() + " " + object.node().get("kind").text();
      byKey.put(sort + " " + counts.merge(sort, 1, Integer::sum), object);
    }
    return new RenderedChart(byKey, definitions);
  }

  /** With the objects that only the other has. */
  RenderedChart plus(RenderedChart other) {
    Map<String, RenderedObject> all = new LinkedHashMap<>(objects);
    other.objects.forEach(all::putIfAbsent);
    return new RenderedChart(all, definitions);
  }

  public Node node(String key) {
    return Objects.requireNonNull(objects.get(key)).node();
  }
}
