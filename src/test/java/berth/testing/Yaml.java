package berth.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** YAML and JSON for tests, through Jackson rather than berth's own reader. */
public final class Yaml {
  private static final YAMLMapper YAML = new YAMLMapper();
  private static final ObjectMapper JSON = new ObjectMapper();

  private Yaml() {}

  public static JsonNode parse(String yaml) {
    return documents(yaml).get(0);
  }

  public static List<JsonNode> documents(String yaml) {
    try {
      return YAML.readValues(YAML.createParser(yaml), JsonNode.class).readAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static JsonNode json(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The tree of maps, lists and scalars. Its {@code toString} is JSON, and so YAML too. */
  public static JsonNode tree(Object value) {
    return JSON.valueToTree(value);
  }
}
