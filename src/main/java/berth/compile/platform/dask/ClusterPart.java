package berth.compile.platform.dask;

import berth.compile.platform.PythonSettings;
import berth.compile.platform.StartedPod;
import berth.compile.platform.StartedPod.Doubt;
import berth.compile.platform.Survey;
import berth.load.Release;
import berth.model.policy.PodFields;
import berth.model.scheduling.Pod;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The two sorts of pod in a Dask cluster, and how the gateway's controller makes each. */
enum ClusterPart {
  SCHEDULER("scheduler", "DaskScheduler"),
  WORKER("worker", "DaskWorker");

  static final Pointer BACKEND = Pointer.of("gateway", "backend");
  private static final String DEFAULT_CORES = "1";
  private static final String DEFAULT_MEMORY = "2147483648";

  private final String key;
  private final String kind;

  ClusterPart(String key, String kind) {
    this.key = key;
    this.kind = kind;
  }

  /** In the chart's values. */
  PodFields fields() {
    return PodFields.STANDARD.under(BACKEND.then(key, "extraPodConfig"));
  }

  StartedPod of(GatewayConfig config, Manifest gateway, Optional<Release> chart, Survey survey) {
    Map<String, String> labels = gateway.labelsWith(new Node.Missing(config.holder()));
    labels.put("app.kubernetes.io/component", "dask-" + key);
    PythonSettings amounts = new PythonSettings(config.values(), config.holder());
    Pod pod = Pod.read(spec(config, amounts), false);
    boolean sized =
        amounts.areKnown()
            && mentioned(config, List.of("_cores", "_memory", "_extra_container_config")).isEmpty();
    Optional<Doubt> doubt = doubt(config);
    Workload workload =
        new Workload(
            new WorkloadId(
                kind,
                config.values().at(BACKEND).get("namespace").textOr(survey.namespaceOf(gateway)),
                gateway.name().replaceFirst("^api-", "") + "-" + key,
                ""),
            labels,
            PlatformRole.DASK,
            Profile.NONE,
            Optional.of(sized ? pod : StartedPod.unsized(pod)).filter(any -> doubt.isEmpty()),
            StartedPod.given(config.values(), fields(), chart, config.holder()),
            config.holder());
    return new StartedPod(workload, doubt, amounts.faults());
  }

  private Optional<Doubt> doubt(GatewayConfig config) {
    if (config.values().at(BACKEND).isNull()) {
      return Optional.of(Doubt.unreadable("Dask Gateway's config"));
    }
    return mentioned(config, List.of("_extra_pod_config", "backend_class", "cluster_config_class"))
        .map(word -> "Dask Gateway's `extraConfig` mentions `" + word.replaceFirst("^_", "") + "`")
        .map(Doubt::ofCode);
  }

  /** Code may put a setting's name together, so only the other part's settings are ruled out. */
  private Optional<String> mentioned(GatewayConfig config, List<String> words) {
    String other = (this == WORKER ? SCHEDULER : WORKER).key;
    return PythonSettings.mentioned(config.code().replaceAll(other + "_\\w+", ""), words);
  }

  private Node spec(GatewayConfig config, PythonSettings amounts) {
    Pointer own = BACKEND.then(key);
    String cores = amounts.cores(own.then("cores", "request"), DEFAULT_CORES);
    String memory = amounts.bytes(own.then("memory", "request"), DEFAULT_MEMORY);
    Object resources =
        Nodes.map(
            "requests",
            Nodes.map("cpu", cores, "memory", memory),
            "limits",
            Nodes.map(
                "cpu",
                amounts.cores(own.then("cores", "limit"), cores),
                "memory",
                amounts.bytes(own.then("memory", "limit"), memory)));
    Node container =
        merged(
            Nodes.of(Nodes.map("name", "dask-" + key, "resources", resources), config.holder()),
            config.values().at(own).get("extraContainerConfig"));
    Node pod = Nodes.of(Nodes.map("containers", List.of(container.value())), config.holder());
    // The values' own positions lead into text that may hold a password.
    return Nodes.of(
        merged(pod, config.values().at(own).get("extraPodConfig")).value(), config.holder());
  }

  /** Maps merge, and lists are joined. */
  private static Node merged(Node lower, Node upper) {
    if (lower instanceof Node.Sequence && upper instanceof Node.Sequence) {
      return new Node.Sequence(
          Stream.concat(lower.items().stream(), upper.items().stream()).toList(), lower.position());
    }
    if (!(lower instanceof Node.Mapping && (upper instanceof Node.Mapping || upper.isNull()))) {
      return upper;
    }
    Node result = lower;
    for (String field : upper.fields().keySet()) {
      result = Nodes.with(result, Pointer.of(field), merged(lower.get(field), upper.get(field)));
    }
    return result;
  }
}
