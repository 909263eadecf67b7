package berth.yaml;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.yaml.Node.Mapping;
import berth.yaml.Node.Scalar;
import berth.yaml.Node.Sequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/**
 * Reads YAML or JSON into nodes. It works from SnakeYAML's events, so that the limits stop a
 * hostile file while it is read, and no scalar is given a type that it might not want.
 */
public final class YamlReader {
  static final int MOST_VALUES = 1_000_000;
  static final int DEEPEST = 200;
  private static final int MANY_VALUES = MOST_VALUES / 4;

  /** An anchored value, with what each use of it adds to the size and depth of the tree. */
  private record Anchor(Node node, int size, long characters, int height) {}

  private final Source source;
  private final boolean plainOnly;
  private boolean lastKeyWins;
  private final Parser parser;
  private final Map<String, Anchor> anchors = new HashMap<>();
  private int size;
  private long characters;
  private int deepestSeen;

  private YamlReader(Source source, boolean plainOnly) {
    this.source = source;
    this.plainOnly = plainOnly;
    this.parser = parser(source);
  }

  static Parser parser(Source source) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    return new ParserImpl(new TextCursor(source.text()), options);
  }

  /** The documents that are not empty. Throws a {@link Failure} at the first fault. */
  public static List<Node> documents(Source source) {
    return documents(source, false);
  }

  /**
   * As {@link #documents}, with a syntax error for what parsers disagree on: a directive, a tag
   * that changes a value, and two merge keys in one map.
   */
  public static List<Node> plainDocuments(Source source) {
    return documents(source, true);
  }

  private static List<Node> documents(Source source, boolean plainOnly) {
    try {
      return new YamlReader(source, plainOnly).readAll();
    } catch (YAMLException e) {
      throw new Failure(SyntaxErrors.describe(source, e));
    }
  }

  /** As {@link #documents}, but of a repeated key the last counts, and tabs may follow a word. */
  public static List<Node> asHelmReads(Source source) {
    YamlReader reader = new YamlReader(TextFiles.withoutTabsOrEscapedSlashes(source), false);
    reader.lastKeyWins = true;
    try {
      return reader.readAll();
    } catch (YAMLException e) {
      throw new Failure(SyntaxErrors.describe(source, e));
    }
  }

  /** The first document that is not empty, if any. */
  public static Node document(Source source) {
    List<Node> documents = documents(source);
    return documents.isEmpty() ? new Node.Missing(source.start()) : documents.get(0);
  }

  private List<Node> readAll() {
    List<Node> documents = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      if (parser.getEvent() instanceof DocumentStartEvent start) {
        Position at = SyntaxErrors.position(source, start.getStartMark());
        if (plainOnly && source.text().startsWith("%", start.getStartMark().getIndex())) {
          throw syntaxError(at, "Kustomize takes no `%` directive", "Remove the line.");
        }
        anchors.clear();
        Node document = read(1);
        if (document.isPresent()) {
          documents.add(document);
        }
      }
    }
    return documents;
  }

  private Node read(int depth) {
    Event event = parser.getEvent();
    Position position = SyntaxErrors.position(source, event.getStartMark());
    if (event instanceof AliasEvent alias) {
      Anchor anchor = anchors.get(alias.getAnchor());
      if (anchor == null) {
        throw syntaxError(
            position,
            "this alias has no finished anchor before it in its document",
            "Define the anchor first. Text that starts with `*`, such as a glob, needs quotes.");
      }
      characters += anchor.characters();
      grow(anchor.size(), depth + anchor.height(), position);
      return anchor.node();
    }
    int sizeBefore = size;
    long charactersBefore = characters;
    int deepestBefore = deepestSeen;
    deepestSeen = 0;
    grow(1, depth, position);
    Node node;
    if (event instanceof ScalarEvent scalar) {
      String tag = scalar.getTag();
      boolean plain = tag == null ? scalar.isPlain() : !tag.endsWith(":str") && !tag.equals("!");
      if (tag != null && !tag.startsWith("tag:") && !tag.equals("!")) {
        throw syntaxError(
            position,
            "this value starts with `!`, which YAML takes for a tag",
            "Put the value in quotes, or remove the tag.");
      }
      node = new Scalar(scalar.getValue(), plain, position);
      characters += scalar.getValue().length();
      if (plainOnly && tag != null && plain && !fits(tag, node.value())) {
        throw syntaxError(position, "this value's tag changes or misstates it", "Remove the tag.");
      }
    } else {
      node = event.is(Event.ID.MappingStart) ? mapping(depth, position) : sequence(depth, position);
    }
    String anchor = ((NodeEvent) event).getAnchor();
    if (anchor != null) {
      anchors.put(
          anchor,
          new Anchor(node, size - sizeBefore, characters - charactersBefore, deepestSeen - depth));
    }
    deepestSeen = Math.max(deepestSeen, deepestBefore);
    return node;
  }

  private static boolean fits(String tag, @Nullable Object value) {
    return switch (tag.substring(tag.lastIndexOf(':') + 1)) {
      case "int" -> value instanceof Number && value.toString().matches("-?[0-9]+");
      case "float" -> value instanceof Number;
      case "bool" -> value instanceof Boolean;
      case "null" -> value == null;
      default -> false;
    };
  }

  private Node sequence(int depth, Position position) {
    List<Node> items = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      items.add(read(depth + 1));
    }
    parser.getEvent();
    return new Sequence(List.copyOf(items), position);
  }

  private Node mapping(int depth, Position position) {
    Map<String, Node> fields = new LinkedHashMap<>(4);
    List<Scalar> keys = new ArrayList<>();
    List<Node> merged = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      Node keyNode = read(depth + 1);
      if (!(keyNode instanceof Scalar key)) {
        throw syntaxError(
            keyNode.position(),
            "a key here is a list or a map",
            "Put text with `{{` or `[` in quotes. A template must be rendered first.");
      }
      Node value = read(depth + 1);
      if (key.plain() && key.written().equals("<<")) {
        if (plainOnly && !merged.isEmpty()) {
          throw syntaxError(
              key.position(), "`<<` stands twice in one map", "Give one `<<` a list of the maps.");
        }
        merged.addAll(value instanceof Sequence ? value.items() : List.of(value));
      } else if (fields.put(key.written(), value) == null) {
        keys.add(key);
      } else if (!lastKeyWins) {
        throw duplicate(key, new Mapping(fields, keys, position).positionOf(key.written()));
      }
    }
    parser.getEvent();
    for (Node defaults : merged) {
      if (!(defaults instanceof Mapping)) {
        throw syntaxError(position, "`<<` merges something that is no map", "Give it a map.");
      }
      for (Scalar key : defaults.keys()) {
        if (fields.putIfAbsent(key.written(), defaults.get(key.written())) == null) {
          keys.add(key);
        }
      }
    }
    return new Mapping(fields, List.copyOf(keys), position);
  }

  private void grow(int values, int depth, Position position) {
    if (size < MANY_VALUES && size + values >= MANY_VALUES) {
      refuseEarly();
    }
    size += values;
    deepestSeen = Math.max(deepestSeen, depth);
    if (size > MOST_VALUES) {
      throw tooManyValues(position);
    }
    if (characters > TextFiles.MOST_BYTES) {
      throw new Failure(
          Code.LIMIT_EXCEEDED,
          position,
          "the file has more than "
              + (TextFiles.MOST_BYTES >> 20)
              + " MiB of text, with its aliases expanded",
          "Split the file, or use fewer aliases.");
    }
    if (depth > DEEPEST) {
      throw new Failure(
          Code.LIMIT_EXCEEDED,
          position,
          "values are nested more than " + DEEPEST + " deep",
          "Flatten the document.");
    }
  }

  /** Counts without keeping anything, as a tree at the limit would fill a small heap. */
  private void refuseEarly() {
    Parser counter = parser(source);
    int values = 0;
    while (!counter.checkEvent(Event.ID.StreamEnd)) {
      if (counter.getEvent() instanceof NodeEvent event && ++values > MOST_VALUES) {
        throw tooManyValues(SyntaxErrors.position(source, event.getStartMark()));
      }
    }
  }

  private static Failure tooManyValues(Position position) {
    return new Failure(
        Code.LIMIT_EXCEEDED,
        position,
        "the file has more than " + MOST_VALUES + " keys and values, with its aliases expanded",
        "Split the file, or use fewer aliases.");
  }

  private static Failure duplicate(Scalar key, Position first) {
    String name = key.position().source().isQuotable() ? "`" + key.written() + "`" : "a key";
    return new Failure(
        Diagnostic.of(
                Code.YAML_SYNTAX,
                key.position(),
                name + " stands twice in one map",
                "Keep one of them. Separate documents with a line `---`.")
            .note("it is first set here", first));
  }

  private static Failure syntaxError(Position position, String message, String remedy) {
    return new Failure(Code.YAML_SYNTAX, position, message, remedy);
  }
}
