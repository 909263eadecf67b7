package berth.compile.platform.binder;

import berth.compile.platform.Mounts;
import berth.compile.platform.PythonSettings;
import berth.compile.platform.StartedPod;
import berth.compile.platform.StartedPod.Doubt;
import berth.compile.platform.Survey;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.load.Release;
import berth.load.ValueRole;
import berth.model.scheduling.Pod;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The chart's values that BinderHub reads from its Secret.
 *
 * @param values missing if berth cannot read them
 * @param isService whether the chart is binderhub-service
 */
record BinderConfig(Node values, boolean isService, Position holder) {
  private static final String HUB_FILE = "/etc/binderhub/config/values.yaml";
  private static final String SERVICE_FILE = "/etc/binderhub/mounted-secret/chart-config.yaml";
  private static final Pointer EXECUTOR = Pointer.of("config", "KubernetesBuildExecutor");
  private static final Pointer ANY_EXECUTOR = Pointer.of("config", "BuildExecutor");
  private static final Pointer APP = Pointer.of("config", "BinderHub");

  static final Pointer SELECTOR = EXECUTOR.then("node_selector");

  /** Counts where {@link #SELECTOR} is absent. The chart binderhub gives it to its DaemonSets. */
  static final Pointer SHARED_SELECTOR = APP.then("build_node_selector");

  /** BinderHub gives every build these, and has no setting for others. */
  private static final List<String> TOLERATED =
      List.of("hub.jupyter.org/dedicated", "hub.jupyter.org_dedicated");

  static boolean isReadBy(Node container) {
    for (Node mount : container.get("volumeMounts").items()) {
      String folder = mount.get("mountPath").text();
      if (folder.startsWith("/etc/binderhub/")
          && (HUB_FILE.startsWith(folder) || SERVICE_FILE.startsWith(folder))) {
        return true;
      }
    }
    return Mounts.runsImage(container, "k8s-binderhub")
        || Mounts.runsImage(container, "binderhub-service");
  }

  static BinderConfig read(Mounts binder, Manifests objects) {
    Position holder = binder.owner().node().position();
    boolean isService = binder.providing(SERVICE_FILE).isPresent();
    String text = binder.secretFile(isService ? SERVICE_FILE : HUB_FILE, objects).orElse("");
    try {
      Node values = YamlReader.document(Source.derivedFrom(holder.file(), text));
      return new BinderConfig(values, isService, holder);
    } catch (Failure encrypted) {
      return new BinderConfig(new Node.Missing(holder), isService, holder);
    }
  }

  /** The chart gained this value a few months after BinderHub gained its executors. */
  boolean hasExecutors() {
    return isService || values.get("imageBuilderType").isPresent();
  }

  /** The value that gives the builds their selector. */
  Pointer selector() {
    return firstSet(SELECTOR, SHARED_SELECTOR, ANY_EXECUTOR.then("node_selector"));
  }

  private Pointer firstSet(Pointer... ranked) {
    return Stream.of(ranked)
        .filter(path -> values.at(path).isPresent())
        .findFirst()
        .orElse(ranked[0]);
  }

  StartedPod buildPod(Manifest binder, Optional<Release> chart, Survey survey) {
    List<SourcedSetting> given = new ArrayList<>();
    for (String key : TOLERATED) {
      Object toleration =
          Nodes.map("key", key, "operator", "Equal", "value", "user", "effect", "NoSchedule");
      given.add(
          new SourcedSetting(Toleration.read(Nodes.of(toleration, holder)), "BinderHub", holder));
    }
    given.addAll(
        StartedPod.given(values, ValueRole.NODE_SELECTOR.fieldsAt(selector()), chart, holder));
    PythonSettings amounts = new PythonSettings(values, holder);
    Object container = Nodes.map("name", "builder", "resources", resources(amounts));
    Pod pod = Pod.read(Nodes.of(Nodes.map("containers", List.of(container)), holder), false);
    boolean sized =
        amounts.areKnown()
            && mentioned(List.of("resources", "memory_request", "memory_limit")).isEmpty();
    Map<String, String> labels = binder.labelsWith(new Node.Missing(holder));
    labels.put("component", "binderhub-build");
    Optional<Doubt> doubt = doubt();
    Workload workload =
        new Workload(
            new WorkloadId(
                "BinderBuild",
                values
                    .at(firstSet(EXECUTOR.then("namespace"), APP.then("build_namespace")))
                    .textOr(survey.namespaceOf(binder)),
                binder.name() + "-build",
                ""),
            labels,
            PlatformRole.BUILD,
            Profile.NONE,
            Optional.of(sized ? pod : StartedPod.unsized(pod)).filter(any -> doubt.isEmpty()),
            given,
            holder);
    return new StartedPod(workload, doubt, amounts.faults());
  }

  private Object resources(PythonSettings amounts) {
    Object whole = values.at(EXECUTOR).get("resources").value();
    if (whole != null) {
      return whole;
    }
    String request =
        amounts.bytes(
            firstSet(EXECUTOR.then("memory_request"), APP.then("build_memory_request")), "0");
    String limit =
        amounts.bytes(
            firstSet(
                EXECUTOR.then("memory_limit"),
                ANY_EXECUTOR.then("memory_limit"),
                APP.then("build_memory_limit")),
            "0");
    if (!limit.equals("0")) {
      return Nodes.map("requests", Map.of("memory", request), "limits", Map.of("memory", limit));
    }
    return request.equals("0") ? Map.of() : Map.of("requests", Map.of("memory", request));
  }

  private Optional<Doubt> doubt() {
    if (values.get("config").isNull()) {
      return Optional.of(Doubt.unreadable("BinderHub's Secret"));
    }
    if (values.at(APP).get("build_class").isPresent()) {
      return Optional.of(new Doubt("BinderHub has a `build_class` of its own", "Remove it"));
    }
    return mentioned(List.of("node_selector", "build_class", "toleration", "affinity"))
        .map(word -> "BinderHub's `extraConfig` mentions `" + word + "`")
        .map(Doubt::ofCode);
  }

  private Optional<String> mentioned(List<String> words) {
    return PythonSettings.mentioned(
        String.join("\n", values.get("extraConfig").textsByKey().values()), words);
  }
}
