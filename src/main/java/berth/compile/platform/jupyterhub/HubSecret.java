package berth.compile.platform.jupyterhub;

import berth.compile.platform.Mounts;
import berth.compile.platform.Survey;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;

/** Reads the chart's values from the hub's Secret, as the hub does. */
final class HubSecret {
  private static final String VALUES = "values.yaml";

  private HubSecret() {}

  static HubValues values(Mounts hub, Survey survey) {
    Manifest deployment = hub.owner();
    String secretName =
        hub.providing("/usr/local/etc/jupyterhub/secret/" + VALUES)
            .map(mount -> hub.volumeOf(mount).get("secret", "secretName").text())
            .orElse(deployment.name());
    Optional<Manifest> secret = survey.base().find("Secret", secretName, deployment);
    Optional<Node> values = secret.flatMap(found -> parse(found.node()));
    Position holder = secret.orElse(deployment).node().position();

    return values
        .map(all -> HubValues.complete(all, holder))
        .orElseGet(() -> HubValues.unread(holder));
  }

  static Optional<Node> parse(Node secret) {
    try {
      String text = secret.get("stringData", VALUES).text();
      if (text.isEmpty()) {
        String encoded = secret.get("data", VALUES).text().replace("\n", "").replace("\r", "");
        text = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
      }
      Node values = YamlReader.document(Source.derivedFrom(secret.position().file(), text));
      return values instanceof Node.Mapping ? Optional.of(values) : Optional.empty();
    } catch (IllegalArgumentException | Failure encryptedOrBroken) {
      return Optional.empty();
    }
  }
}
