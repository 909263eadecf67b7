package berth.render;

import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.yaml.Node;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a CustomResourceDefinition's schema says of pods, which is all that berth keeps of it. */
public final class PodSchema {
  /** Takes the place of the schemas in a definition that has been trimmed. */
  public static final Pointer SUMMARY = Pointer.of("spec", "berthPodSettings");

  private PodSchema() {}

  /**
   * The paths at which objects of the kind can hold a pod's settings, with {@code *} for an item.
   * Empty if the definition does not describe its objects.
   */
  public static Optional<List<String>> places(Node definition) {
    if (definition.at(SUMMARY).isPresent()) {
      return Optional.of(definition.at(SUMMARY).texts());
    }
    List<Node> schemas = new ArrayList<>(List.of(definition.get("spec", "validation")));
    definition.get("spec", "versions").items().forEach(one -> schemas.add(one.get("schema")));
    Set<String> places = new TreeSet<>();
    boolean described = false;
    for (Node schema : schemas) {
      Node root = schema.get("openAPIV3Schema");
      Node spec = root.get("properties", "spec");
      described |= !(spec.isPresent() ? spec : root).get("properties").fields().isEmpty();
      collect(spec, "spec", places);
    }
    return described ? Optional.of(List.copyOf(places)) : Optional.empty();
  }

  private static void collect(Node schema, String path, Set<String> places) {
    if (schema.isNull()) {
      return;
    }
    Node properties = schema.get("properties");
    if (properties.get("tolerations", "type").text().equals("array")
        || (properties.get("nodeSelector").isPresent()
            && Stream.of("affinity", "resources", "image")
                .anyMatch(properties.fields()::containsKey))
        || (path.toLowerCase(Locale.ROOT).endsWith("podtemplate") && properties.isNull())) {
      places.add(path);
      return;
    }
    properties.fields().forEach((key, child) -> collect(child, path + "." + key, places));
    collect(schema.get("items"), path + ".*", places);
    collect(schema.get("additionalProperties"), path + ".*", places);
  }

  public static boolean defines(Node definition, String group, String kind) {
    return definition.get("spec", "group").text().equals(group)
        && definition.get("spec", "names", "kind").text().equals(kind);
  }

  /** The same for a kind that this text may define. Only the document that names it is parsed. */
  public static Optional<List<String>> placesIn(String text, String group, String kind) {
    if (!text.contains(group)) {
      return Optional.empty();
    }
    Pattern named = Pattern.compile("\\bkind\"?: *[\"']?" + Pattern.quote(kind) + "\\b");
    try {
      return Pattern.compile("(?m)^---")
          .splitAsStream(text)
          .filter(document -> named.matcher(document).find())
          .flatMap(document -> YamlReader.asHelmReads(Source.derivedFrom(kind, document)).stream())
          .filter(definition -> defines(definition, group, kind))
          .findFirst()
          .flatMap(PodSchema::places);
    } catch (Failure unreadable) {
      return Optional.empty();
    }
  }
}
