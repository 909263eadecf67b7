package berth.compile.platform.jupyterhub;

import berth.compile.patch.Edits;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Mounts;
import berth.compile.platform.Survey;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The user servers of a hub whose manifests are in the base. The hook is mounted into the hub. */
record RenderedHub(Mounts hub, UserServers users, Optional<String> obstacle) implements Carrier {
  private static final String CONFIG = "/usr/local/etc/jupyterhub/jupyterhub_config.py";
  private static final String CONFIG_FOLDER = "/usr/local/etc/jupyterhub/jupyterhub_config.d";
  private static final String FILE = "berth_placement.py";

  static Carrier of(Manifest deployment, Survey survey) {
    Mounts hub = container(deployment);
    return new RenderedHub(hub, userServers(hub, survey), obstacle(hub));
  }

  static Mounts container(Manifest deployment) {
    return Mounts.find(deployment, container -> container.get("name").text().equals("hub"))
        .orElse(new Mounts(deployment, 0));
  }

  /** The pods that this hub spawns, by the values in its Secret. */
  static UserServers userServers(Mounts hub, Survey survey) {
    Manifest deployment = hub.owner();
    WorkloadId id =
        new WorkloadId(deployment.kind(), survey.namespaceOf(deployment), deployment.name(), "");
    HubValues values = HubSecret.values(hub, survey);
    Map<String, String> labels = JupyterHub.labelsOf(deployment);
    return new UserServers(values, ChartVersion.ofRendered(values, labels), id, labels, survey);
  }

  private static Optional<String> obstacle(Mounts hub) {
    List<String> words = hub.commandLine();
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
