package berth.render.helm;

import berth.diagnostic.Source;
import berth.yaml.Node;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The values that a release hands to Helm, from the lowest rank to the highest.
 *
 * @param files value files, ConfigMaps and strings of YAML
 * @param inline the map in the release's own object, which is what a patch can add to
 */
public record ValueLayers(List<ValueFile> files, Node inline, List<Assignment> parameters) {
  /**
   * Values as text, which goes to Helm as it is.
   *
   * @param title such as "the value file prod.yaml"
   */
  public record ValueFile(String title, String text, Node values) {
    public static ValueFile read(String title, Source source) {
      Node values = new Node.Missing(source.start());
      for (Node document : YamlReader.asHelmReads(source)) {
        values = merge(values, document);
      }
      return new ValueFile(title, source.text(), values);
    }
  }

  /** As Helm merges: maps key by key, and all else whole. A null stays, and hides what is below. */
  public static Node merge(Node lower, Node upper) {
    if (!(lower instanceof Node.Mapping && upper instanceof Node.Mapping)) {
      return upper instanceof Node.Missing ? lower : upper;
    }
    Map<String, Node> fields = new LinkedHashMap<>(lower.fields());
    Map<String, Node.Scalar> keys = new LinkedHashMap<>();
    lower.keys().forEach(key -> keys.put(key.written(), key));
    for (Node.Scalar key : upper.keys()) {
      keys.put(key.written(), key);
      fields.put(key.written(), merge(lower.get(key.written()), upper.get(key.written())));
    }
    return new Node.Mapping(fields, List.copyOf(keys.values()), upper.position());
  }

  /** The first list on the way to a value. Helm replaces a list, so one layer holds it whole. */
  public static Optional<Pointer> outermostList(Node values, Pointer path) {
    for (int depth = 0; depth < path.length(); depth++) {
      if (values.at(path.first(depth)) instanceof Node.Sequence) {
        return Optional.of(path.first(depth));
      }
    }
    return Optional.empty();
  }

  private Node belowInline() {
    Node values = new Node.Missing(inline.position());
    for (ValueFile file : files) {
      values = merge(values, file.values());
    }
    return values;
  }

  public Node merged() {
    Node values = inline.isNull() ? belowInline() : merge(belowInline(), inline);
    // Helm applies every --set before any --set-string.
    for (Assignment parameter :
        parameters.stream().sorted(Comparator.comparing(Assignment::forceString)).toList()) {
      values = parameter.applyTo(values);
    }
    return values;
  }

  public ValueLayers withInline(Node other) {
    return new ValueLayers(files, other, parameters);
  }

  public ValueLayers plus(List<Assignment> more) {
    return new ValueLayers(
        files, inline, Stream.concat(parameters.stream(), more.stream()).toList());
  }
}
