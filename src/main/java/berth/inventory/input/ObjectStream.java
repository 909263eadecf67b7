package berth.inventory.input;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.inventory.terraform.TerraformFile;
import berth.yaml.Node;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the objects of a file one at a time: each document, or each item of a list. What kubectl
 * and Terraform print is far beyond what {@link YamlReader} takes, so it is streamed, and what has
 * no bearing on placement is skipped. No error shows any of the text.
 */
final class ObjectStream {
  /** YAML up to this length may be hand-written, with aliases and merge keys, and is read whole. */
  private static final int LONGEST_READ_WHOLE = 1 << 20;

  /** By the key of the map that has them; the empty key is the object's own. */
  private static final Map<String, Set<String>> SKIPPED =
      Map.of(
          "",
              Set.of(
                  "data",
                  "stringData",
                  "configuration",
                  "variables",
                  "prior_state",
                  "resource_drift",
                  "output_changes",
                  "checks",
                  "relevant_attributes"),
          "values", Set.of("outputs"),
          "planned_values", Set.of("outputs"),
          "metadata", Set.of("annotations", "managedFields"),
          "spec", Set.of("volumes"),
          "containers", Set.of("env", "args", "command", "volumeMounts"),
          "initContainers", Set.of("env", "args", "command", "volumeMounts"),
          "status", Set.of("images", "containerStatuses", "initContainerStatuses"));

  private static final Set<String> RESOURCE_LISTS = Set.of("resources", "resource_changes");

  private final JsonParser parser;
  private final Source source;
  private final Consumer<Node> sink;

  private ObjectStream(JsonParser parser, String name, Consumer<Node> sink) {
    this.parser = parser;
    this.source = Source.file(name, "");
    this.sink = sink;
  }

  /** {@code remedy} says what the file should have been. */
  static void read(InputStream bytes, String name, String remedy, Consumer<Node> sink) {
    try (BufferedReader text = new BufferedReader(new UnicodeReader(bytes))) {
      char[] buffer = new char[LONGEST_READ_WHOLE];
      text.mark(buffer.length + 1);
      String start = new String(buffer, 0, IOUtils.read(text, buffer));
      text.reset();
      if (start.stripLeading().startsWith("[") || start.matches("(?s)\\s*\\{\\s*\".*")) {
        stream(new JsonFactory().createParser(text), name, sink);
      } else if (start.length() == buffer.length) {
        stream(yaml().createParser(new WithoutBulk(text)), name, sink);
      } else {
        whole(Source.file(name, start), remedy).forEach(document -> unwrap(document, sink));
      }
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation() == null ? JsonLocation.NA : e.getLocation();
      throw malformed(ImportedFiles.at(name, at.getLineNr(), at.getColumnNr()), remedy);
    } catch (CharacterCodingException e) {
      throw new Failure(
          Code.INVALID_IMPORT,
          ImportedFiles.at(name, 1, 1),
          name + " is not UTF-8 text, nor UTF-16 with a byte order mark",
          remedy);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Node> whole(Source source, String remedy) {
    try {
      return ImportedFiles.documents(source);
    } catch (Failure unreadable) {
      Position at = unreadable.diagnostics().get(0).position();
      throw unreadable.is(Code.LIMIT_EXCEEDED) || at == null ? unreadable : malformed(at, remedy);
    }
  }

  private static Failure malformed(Position at, String remedy) {
    return new Failure(
        Code.INVALID_IMPORT, at, "this is not valid YAML or JSON, or it is cut short", remedy);
  }

  private static void unwrap(Node document, Consumer<Node> sink) {
    Node list = document instanceof Node.Sequence ? document : document.get("items");
    (list instanceof Node.Sequence ? list.items() : List.of(document)).forEach(sink);
  }

  private static JsonFactory yaml() {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    return new YAMLAnchorReplayingFactory(
        YAMLFactory.builder().loaderOptions(options).build(), null);
  }

  private static void stream(JsonParser parser, String name, Consumer<Node> sink)
      throws IOException {
    // Jackson would let a merged key replace a map's own, so a repeated key is refused.
    parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
    ObjectStream stream = new ObjectStream(parser, name, sink);
    while (parser.nextToken() != null) {
      if (parser.isExpectedStartArrayToken()) {
        stream.items();
      } else {
        sink.accept(stream.value("", true));
      }
    }
  }

  private void items() throws IOException {
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      sink.accept(value("", false));
    }
  }

  /** The value at the current token, which stands under this key. */
  private Node value(String key, boolean document) throws IOException {
    JsonLocation start = parser.currentTokenLocation();
    Position at = new Position(source, start.getLineNr(), start.getColumnNr());
    if (parser.isExpectedStartObjectToken()) {
      return mapping(key, document, at);
    }
    if (!parser.isExpectedStartArrayToken()) {
      return new Node.Scalar(parser.getText(), parser.currentToken() != JsonToken.VALUE_STRING, at);
    }
    List<Node> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      Node item = value(key, false);
      if (!RESOURCE_LISTS.contains(key) || TerraformFile.reads(item)) {
        items.add(item);
      }
    }
    return new Node.Sequence(items, at);
  }

  private Node mapping(String key, boolean document, Position at) throws IOException {
    Set<String> skipped = SKIPPED.getOrDefault(key, Set.of());
    Map<String, Node> fields = new LinkedHashMap<>(4);
    List<Node.Scalar> keys = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      parser.nextToken();
      if (document && name.equals("items") && parser.isExpectedStartArrayToken()) {
        items();
      } else if (skipped.contains(name)) {
        parser.skipChildren();
      } else {
        Node field = value(name, false);
        fields.put(name, field);
        keys.add(new Node.Scalar(name, false, field.position()));
      }
    }
    return new Node.Mapping(fields, keys, at);
  }
}
