package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads what {@code kubectl get nodes} prints. A large cluster's list is far beyond what {@link
 * berth.yaml.YamlReader} takes, so it is streamed, and only names, labels and taints are kept.
 */
final class NodeList {
  private static final String REMEDY =
      "Give it what `kubectl get nodes -o json` or `-o yaml` prints.";
  private static final int LOOKAHEAD = 4096;

  /** One node, or a list of them. */
  @SuppressWarnings("serial")
  private static final class Document extends Node {
    @JsonProperty @Nullable List<@Nullable Node> items;
  }

  @JsonIgnoreProperties({"status", "annotations", "managedFields"})
  private interface WithoutBulk {}

  private NodeList() {}

  static List<ClusterNode> read(InputStream bytes, String name) {
    List<ClusterNode> nodes = new ArrayList<>();
    try (BufferedReader text = new BufferedReader(new UnicodeReader(bytes));
        MappingIterator<Document> documents = documents(text)) {
      while (documents.hasNextValue()) {
        Document document = documents.nextValue();
        if (document != null) {
          for (Node node : document.items == null ? List.<Node>of(document) : document.items) {
            nodes.add(ClusterNode.of(checked(node, name)));
          }
        }
      }
    } catch (JsonProcessingException e) {
      // Jackson's words quote the input, which may be some other, secret file.
      JsonLocation at = e.getLocation() == null ? JsonLocation.NA : e.getLocation();
      throw new Failure(
          Code.INVALID_IMPORT,
          InitInputs.at(name, at.getLineNr(), at.getColumnNr()),
          "this is not a list of nodes in YAML or JSON",
          REMEDY);
    } catch (CharacterCodingException e) {
      throw invalid(name, "is not UTF-8 text, nor UTF-16 with a byte order mark");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (nodes.isEmpty()) {
      throw invalid(name, "lists no node");
    }
    return nodes;
  }

  private static Node checked(@Nullable Node node, String name) {
    if (node == null || !"Node".equals(node.getKind()) || node.getMetadata() == null) {
      throw invalid(name, "holds something other than nodes");
    }
    return node;
  }

  private static Failure invalid(String name, String fault) {
    return new Failure(Code.INVALID_IMPORT, InitInputs.at(name, 1, 1), name + " " + fault, REMEDY);
  }

  private static MappingIterator<Document> documents(BufferedReader text) throws IOException {
    char[] start = new char[LOOKAHEAD];
    text.mark(LOOKAHEAD);
    String opening = new String(start, 0, Math.max(0, text.read(start))).stripLeading();
    text.reset();
    boolean json = opening.startsWith("{") || opening.startsWith("[");
    // Jackson would let a merged key replace a map's own, so a repeated key is refused.
    return new ObjectMapper(json ? new JsonFactory() : yaml())
        .enable(DeserializationFeature.ACCEPT_EMPTY_STRING_AS_NULL_OBJECT)
        .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
        .addMixIn(Node.class, WithoutBulk.class)
        .addMixIn(ObjectMeta.class, WithoutBulk.class)
        .readerFor(Document.class)
        .readValues(json ? text : new WithoutStatus(text));
  }

  private static JsonFactory yaml() {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    return new YAMLAnchorReplayingFactory(
        YAMLFactory.builder().loaderOptions(options).build(), null);
  }
}
