package berth.yaml.shape;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.yaml.Node;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where in a document a value is being checked, and where its faults go. */
public final class Place {
  private static final int LONGEST_QUOTE = 80;

  private final String key;
  private final boolean item;
  private final @Nullable Place parent;
  private final @Nullable Fields owner;
  private final Diagnostics diagnostics;

  private Place(
      String key,
      boolean item,
      @Nullable Place parent,
      @Nullable Fields owner,
      Diagnostics diagnostics) {
    this.key = key;
    this.item = item;
    this.parent = parent;
    this.owner = owner;
    this.diagnostics = diagnostics;
  }

  public static Place document(Diagnostics diagnostics) {
    return new Place("", false, null, null, diagnostics);
  }

  Place field(String name, Fields of) {
    return new Place(name, false, this, of, diagnostics);
  }

  Place entry(Node.Scalar name) {
    return new Place(name.written(), false, this, null, diagnostics);
  }

  Place item() {
    return new Place(key, true, this, null, diagnostics);
  }

  String name() {
    return parent == null ? "the document" : (item ? "an item of `" : "`") + key + "`";
  }

  int errorCount() {
    return diagnostics.errorCount();
  }

  /** The enclosing field beside which a field of this name could stand. */
  Optional<String> outerSiblingOf(String name) {
    for (Place place = this; place != null; place = place.parent) {
      if (place.owner != null && place.owner.has(name)) {
        return Optional.of(place.key);
      }
    }
    return Optional.empty();
  }

  /** Reports a value of the wrong sort, and returns whether it is of the right one. */
  boolean expect(boolean right, Node value, String sort) {
    if (right) {
      return true;
    }
    Optional<String> sibling = item ? Optional.empty() : outerSiblingOf(key);
    String remedy =
        switch (sort) {
          case "a list" -> "Put `- ` before each item, or write `[a, b]`.";
          case "a map" -> "Write `key: value` lines, with a space after the colon and no `- `.";
          default -> "Write one value.";
        };
    boolean slipped = owner == null && sibling.isPresent();
    invalid(value, name() + " must be " + sort, slipped ? misplaced(key, sibling.get()) : remedy);
    return false;
  }

  static String misplaced(String name, String sibling) {
    return "Indent `" + name + "` less: it belongs beside `" + sibling + "`, not under it.";
  }

  void empty(Node value) {
    invalid(value, name() + " is empty", "Fill it in, or remove the field.");
  }

  public void invalid(Node value, String message, String remedy) {
    report(Code.INVALID_VALUE, value, message, remedy);
  }

  public void report(Code code, Node value, String message, String remedy) {
    diagnostics.addOrGiveUp(Diagnostic.of(code, value.position(), message, remedy));
  }

  static String quoted(Node value) {
    String text = value.text();
    return "`"
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + "`";
  }
}
