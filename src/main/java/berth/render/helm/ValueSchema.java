package berth.render.helm;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;

/** A chart's values.schema.json. Helm fetches whatever one refers to, from any host or file. */
final class ValueSchema {
  private static final Set<String> REFERENCES = Set.of("$ref", "$dynamicRef", "$recursiveRef");
  private static final Pattern BUILT_IN_DRAFT =
      Pattern.compile(
          "https?://json-schema\\.org/(draft-0[467]/|draft/(2019-09|2020-12)/)?schema#?");
  private static final JsonFactory JSON = new JsonFactory();

  private ValueSchema() {}

  static boolean isSelfContained(String schema) {
    try (JsonParser parser = JSON.createParser(schema)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        String key = token == JsonToken.VALUE_STRING ? parser.currentName() : null;
        if (key != null
            && (key.equals("$schema")
                ? !BUILT_IN_DRAFT.matcher(parser.getText()).matches()
                : REFERENCES.contains(key) && !parser.getText().startsWith("#"))) {
          return false;
        }
      }
      return true;
    } catch (IOException notJson) {
      return false;
    }
  }
}
