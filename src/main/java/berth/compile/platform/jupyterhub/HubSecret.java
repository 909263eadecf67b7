package berth.compile.platform.jupyterhub;

import berth.compile.platform.Mounts;
import berth.compile.platform.Survey;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.Manifest;
import berth.render.ObjectData;
import berth.yaml.Node;
import berth.yaml.YamlReader;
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
    Optional<Manifest> secret = survey.objects().find("Secret", secretName, deployment);
    Optional<Node> values = secret.flatMap(found -> parse(found.node()));
    Position holder = secret.orElse(deployment).node().position();

    return values
        .map(all -> HubValues.complete(all, holder))
        .orElseGet(() -> HubValues.unread(holder));
  }

  static Optional<Node> parse(Node secret) {
    try {
      String text = ObjectData.text(secret, VALUES).orElse("");
      Node values = YamlReader.document(Source.derivedFrom(secret.position().file(), text));
      return values instanceof Node.Mapping ? Optional.of(values) : Optional.empty();
    } catch (Failure encryptedOrBroken) {
      return Optional.empty();
    }
  }
}
