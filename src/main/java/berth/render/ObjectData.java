package berth.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.yaml.Node;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Reads the data of ConfigMaps and Secrets. */
public final class ObjectData {
  private ObjectData() {}

  /** Empty if the key is absent, or a Secret's value is not base64. */
  public static Optional<String> text(Node object, String key) {
    Node plain = object.get(isSecret(object) ? "stringData" : "data", key);
    if (plain.isPresent()) {
      return Optional.of(plain.text());
    }
    Node encoded = object.get("data", key);
    // Removing white space takes longer than decoding, and there is seldom any.
    return encoded.isNull()
        ? Optional.empty()
        : decoded(encoded.text()).or(() -> decoded(StringUtils.deleteWhitespace(encoded.text())));
  }

  private static Optional<String> decoded(String base64) {
    try {
      return Optional.of(new String(Base64.getDecoder().decode(base64), UTF_8));
    } catch (IllegalArgumentException encrypted) {
      return Optional.empty();
    }
  }

  /** The text at a path of any object, decoded if it is a Secret's. */
  public static String textAt(Node object, List<String> path, Node value) {
    return path.size() == 2 && path.get(0).equals("data") && isSecret(object)
        ? text(object, path.get(1)).orElse(value.text())
        : value.text();
  }

  private static boolean isSecret(Node object) {
    return object.get("kind").text().equals("Secret");
  }
}
