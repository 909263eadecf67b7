package berth.platform.jupyterhub;

import berth.base.Manifest;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.patch.Edits;
import berth.platform.Carrier;
import berth.platform.Delivery;
import berth.platform.Mounts;
import berth.platform.Survey;
import berth.workload.Workload;
import berth.workload.WorkloadId;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The user servers of a hub whose manifests are in the base. The hook is mounted into the hub. */
record RenderedHub(Mounts hub, UserServers users, Optional<String> obstacle) implements Carrier {
  private static final String CONFIG = "/usr/local/etc/jupyterhub/jupyterhub_config.py";
  private static final String CONFIG_FOLDER = "/usr/local/etc/jupyterhub/jupyterhub_config.d";
  private static final String VALUES = "values.yaml";
  private static final String FILE = "berth_placement.py";

  static Carrier of(Manifest deployment, Survey survey) {
    Mounts hub =
        Mounts.find(deployment, container -> container.get("name").text().equals("hub"))
            .orElse(new Mounts(deployment, 0));
    WorkloadId id =
        new WorkloadId(deployment.kind(), survey.namespaceOf(deployment), deployment.name(), "");
    UserServers users =
        new UserServers(values(hub, survey), id, JupyterHub.labelsOf(deployment), survey);
    return new RenderedHub(hub, users, obstacle(hub));
  }

  /** The hub reads the chart's values from its Secret. */
  private static HubValues values(Mounts hub, Survey survey) {
    Manifest deployment = hub.owner();
    String secretName =
        hub.providing("/usr/local/etc/jupyterhub/secret/" + VALUES)
            .map(mount -> hub.volumeOf(mount).get("secret", "secretName").text())
            .orElse(deployment.name());
    Optional<Manifest> secret = survey.base().find("Secret", secretName, deployment);
    Optional<Node> values = secret.flatMap(found -> parse(found.node()));
    Position holder = secret.orElse(deployment).node().position();
    if (values.isEmpty() || !values.get().get("hub", "existingSecret").text().isEmpty()) {
      survey
          .diagnostics()
          .add(
              unseen(
                  values.isEmpty()
                      ? "the hub's Secret is not readable in the base"
                      : "`hub.existingSecret` can hold more values",
                  holder));
    }
    return values
        .map(all -> HubValues.complete(all, holder))
        .orElseGet(() -> HubValues.overDefaults(new Node.Missing(holder), holder));
  }

  static Diagnostic unseen(String reason, Position position) {
    return Diagnostic.of(
        Code.UNSEEN_PLACEMENT,
        position,
        reason + ", so the user servers may have profiles and placement that are not checked",
        "Keep `singleuser`'s placement and profiles in the chart's own values. The policies reach"
            + " every user pod all the same.");
  }

  private static Optional<Node> parse(Node secret) {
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

  private static Optional<String> obstacle(Mounts hub) {
    List<String> words = new ArrayList<>(hub.container().get("command").texts());
    words.addAll(hub.container().get("args").texts());
    if (hub.container().isNull()) {
      return Optional.of("the hub has no container");
    }
    return hub.providing(CONFIG_FOLDER + "/" + FILE)
        .filter(mount -> hub.volumeOf(mount).get("emptyDir") instanceof Node.Missing)
        .map(mount -> "a volume at " + Mounts.pathOf(mount) + " leaves no room for the file")
        .or(() -> skipsConfig(words));
  }

  /** Without a command, the image loads the chart's config by itself. */
  static Optional<String> skipsConfig(List<String> command) {
    return command.isEmpty() || String.join(" ", command).contains(CONFIG)
        ? Optional.empty()
        : Optional.of("the hub's command does not load " + CONFIG);
  }

  static Diagnostic unreachable(String reason, Position hub, Delivery delivery) {
    return Diagnostic.of(
            Code.CANNOT_PLACE,
            delivery.app().position(),
            "berth places user servers through the chart's Python config, but " + reason,
            "Start the hub with the chart's config file, and mount files of your own one by one"
                + " (`hub.extraFiles`).")
        .note("the hub is here", hub);
  }

  @Override
  public List<Workload> workloads() {
    return users.workloads();
  }

  @Override
  public void write(Delivery delivery) {
    Optional<String> source = SpawnHook.source(users, delivery, Workload::placement);
    if (source.isEmpty()) {
      return;
    }
    Manifest deployment = hub.owner();
    if (obstacle.isPresent()) {
      delivery
          .diagnostics()
          .add(unreachable(obstacle.get(), deployment.node().position(), delivery));
      return;
    }
    String configMap = deployment.name() + "-berth";
    String file = delivery.edits().unusedFileName("user-servers", ".py");
    Edits.OfObject edits =
        delivery
            .edits()
            .of(deployment)
            .because("mounts " + file + ", which places the user servers");
    hub.mount(
        edits.patch(), "berth-placement", configMap, Map.of(CONFIG_FOLDER + "/" + FILE, file));
    delivery
        .edits()
        .generate(
            new Edits.ConfigMap(
                configMap,
                deployment.namespace(),
                new TreeMap<>(Map.of(file, source.get())),
                new TreeMap<>()));
  }
}
