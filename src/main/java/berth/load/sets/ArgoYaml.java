package berth.load.sets;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the YAML or JSON that the controller parses itself, in which {@code no} is false. */
final class ArgoYaml {
  private ArgoYaml() {}

  /** The first document. {@code what} names the text in a refusal, which does not quote it. */
  static Node read(String text, String what, SetSpec set) {
    try {
      List<Node> documents = YamlReader.asHelmReads(Source.derivedFrom(what, text));
      return documents.isEmpty() ? set.node(Map.of()) : set.node(value(documents.get(0)));
    } catch (Failure failure) {
      throw failure.is(Code.YAML_SYNTAX) ? set.refusal(what + " is not valid YAML") : failure;
    }
  }

  private static @Nullable Object value(Node node) {
    if (node instanceof Node.Mapping) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (Node.Scalar key : node.keys()) {
        Object typed = value(key);
        fields.put(
            typed instanceof Boolean ? typed.toString() : key.written(),
            value(node.get(key.written())));
      }
      return fields;
    }
    if (node instanceof Node.Sequence) {
      List<@Nullable Object> items = new ArrayList<>();
      node.items().forEach(item -> items.add(value(item)));
      return items;
    }
    if (node instanceof Node.Scalar scalar && scalar.plain()) {
      if (scalar.text().matches("[yYnN]")) {
        return scalar.text().equalsIgnoreCase("y");
      }
      if (scalar.flag().isPresent()) {
        return scalar.isTrue();
      }
    }
    return node.value();
  }
}
