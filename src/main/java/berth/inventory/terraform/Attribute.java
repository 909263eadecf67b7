package berth.inventory.terraform;

import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value of a resource, with Terraform's marks on it. A sensitive value counts as unknown, so that
 * it is never shown, and an unknown one reads as absent.
 *
 * @param unknown mirrors the value, with true where it is known only after the apply
 * @param sensitive likewise
 */
record Attribute(Node value, Node unknown, Node sensitive) {
  /** A value that berth supplies, or none, at another's place. */
  Attribute replacedBy(@Nullable String text) {
    Node none = new Node.Missing(value.position());
    return new Attribute(Nodes.of(text, value.position()), none, none);
  }

  boolean isUnknown() {
    return unknown.isTrue() || sensitive.isTrue();
  }

  Attribute get(String key) {
    return isUnknown() ? this : new Attribute(value.get(key), unknown.get(key), sensitive.get(key));
  }

  /** Terraform gives a nested block as a list of one. */
  Attribute block(String name) {
    return get(name).get("0");
  }

  boolean isPresent() {
    return !isUnknown() && value.isPresent();
  }

  String text() {
    return isUnknown() ? "" : value.text();
  }

  boolean isTrue() {
    return !isUnknown() && value.isTrue();
  }

  OptionalInt count() {
    return text().matches("[0-9]{1,6}")
        ? OptionalInt.of(Integer.parseInt(text()))
        : OptionalInt.empty();
  }

  List<Attribute> items() {
    int count = isUnknown() ? 0 : Math.max(value.items().size(), unknown.items().size());
    return IntStream.range(0, count).mapToObj(index -> get(Integer.toString(index))).toList();
  }

  /** A plan leaves an unknown entry out of the value, and has it among the marks alone. */
  SortedSet<String> keys() {
    SortedSet<String> keys = new TreeSet<>();
    if (!isUnknown()) {
      keys.addAll(value.fields().keySet());
      keys.addAll(unknown.fields().keySet());
    }
    return keys;
  }

  /** Empty unless the list and all its items are known. */
  Optional<List<String>> texts() {
    return isUnknown() || items().stream().anyMatch(Attribute::isUnknown)
        ? Optional.empty()
        : Optional.of(items().stream().map(Attribute::text).distinct().sorted().toList());
  }
}
