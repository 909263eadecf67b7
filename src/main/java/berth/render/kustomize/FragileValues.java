package berth.render.kustomize;

import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.PlainScalars;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Finds the values that a JSON patch may change in passing, because Kustomize takes the whole
 * object through JSON to apply one. A find is a suspicion, for {@link RewriteCheck} to settle.
 */
final class FragileValues {
  private static final Pointer ANNOTATIONS = Pointer.of("metadata", "annotations");
  private static final int DIGITS_OF_2_TO_THE_53 = 16;
  private static final Pattern SURVIVOR = Pattern.compile("true|false|null|0|-?[1-9][0-9]{0,5}");

  private FragileValues() {}

  /** In an object as its file has it, where quotes show. */
  static List<Pointer> inSource(Node object) {
    List<Pointer> fragile = anywhere(object);
    for (Map.Entry<String, Node> annotation : object.at(ANNOTATIONS).fields().entrySet()) {
      if (annotation.getValue() instanceof Node.Scalar value
          && value.plain()
          && !PlainScalars.isText(value.written())
          && !SURVIVOR.matcher(value.written()).matches()) {
        fragile.add(ANNOTATIONS.then(annotation.getKey()));
      }
    }
    return fragile;
  }

  /** In a built object, given its annotations as a patch saw them. Their spelling is lost. */
  static List<Pointer> inBuild(Node object, Node annotationsAsJson) {
    List<Pointer> fragile = anywhere(object);
    for (Map.Entry<String, Node> annotation : annotationsAsJson.fields().entrySet()) {
      if (isTyped(annotation.getValue())) {
        fragile.add(ANNOTATIONS.then(annotation.getKey()));
      }
    }
    return fragile;
  }

  private static boolean isTyped(Node value) {
    return !(value.value() instanceof String text)
        || (text.contains("-") && !PlainScalars.isText(text));
  }

  static List<Pointer> anywhere(Node object) {
    List<Pointer> fragile = new ArrayList<>();
    Nodes.walk(
        object,
        (path, node) -> {
          if (node instanceof Node.Scalar scalar
              && (isHuge(scalar) || startsWithTab(scalar.written()))) {
            fragile.add(new Pointer(List.copyOf(path)));
          }
        });
    return fragile;
  }

  private static boolean isHuge(Node.Scalar scalar) {
    return scalar.written().length() >= DIGITS_OF_2_TO_THE_53 && scalar.value() instanceof Number;
  }

  private static boolean startsWithTab(String text) {
    int first = 0;
    while (first < text.length() && text.charAt(first) == '\n') {
      first++;
    }
    return text.startsWith("\t", first) && text.contains("\n");
  }
}
