package berth.compile.platform.jupyterhub;

import berth.compile.platform.Carrier;
import berth.compile.platform.Survey;
import berth.compile.platform.charts.ChartPods;
import berth.compile.platform.charts.HiddenValues;
import berth.load.Release;
import berth.model.scheduling.Pod;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The workloads that a release of the chart will have, worked out from its values. */
final class HubRelease {
  private final Release release;
  private final HubValues values;
  private final Node none;

  private HubRelease(Release release) {
    Node object = release.manifest().node();
    this.release = release;
    HubValues read = HubValues.overDefaults(release.values(), object.position());
    this.values = HiddenValues.maySetRequests(release) ? read.asPartial() : read;
    this.none = new Node.Missing(object.position());
  }

  static List<Carrier> carriers(Release release, Survey survey) {
    HubRelease hub = new HubRelease(release);
    List<ChartPods.Slot> core = hub.corePods();
    Workload deployment = core.get(0).workload();
    UserServers users =
        new UserServers(
            hub.values, ChartVersion.of(release), deployment.id(), deployment.labels(), survey);
    return List.of(
        new ChartPods(release, core, true),
        new UserValues(release, deployment.id().name(), hub.values, hub.followers(), users));
  }

  private List<ChartPods.Slot> corePods() {
    List<ChartPods.Slot> slots = new ArrayList<>();
    slots.add(core(Component.HUB, "hub"));
    slots.add(core(Component.PROXY, "proxy.chp"));
    if (values.get("proxy.https.enabled").isTrue()
        && values.get("proxy.https.type").text().equals("letsencrypt")
        && !values.get("proxy.https.hosts").items().isEmpty()) {
      slots.add(core(Component.AUTOHTTPS, "proxy.traefik"));
    }
    if (values.get("scheduling.userScheduler.enabled").isTrue()) {
      slots.add(core(Component.USER_SCHEDULER, "scheduling.userScheduler"));
    }
    if (values.get("prePuller.hook.enabled").isTrue()) {
      slots.add(core(Component.AWAITER, "prePuller.hook"));
    }
    return slots;
  }

  /** The chart has no value for a core pod's own affinity, outside {@code extraPodSpec}. */
  private ChartPods.Slot core(Component component, String section) {
    List<SourcedSetting> given =
        values.tolerations("scheduling.corePods.tolerations", section + ".tolerations");
    given.addAll(values.selector(section + ".nodeSelector"));
    if (component != Component.AWAITER) {
      given.addAll(values.required("core", none));
      given.addAll(values.preferred("core", none));
    }
    ExtraPodSpec extra = new ExtraPodSpec(values, section);
    return new ChartPods.Slot(workload(component, extra.over(given)), extra.fields());
  }

  /** The pods that follow the users: the placeholder first, then the pullers. */
  private List<Workload> followers() {
    List<SourcedSetting> shared =
        values.tolerations("scheduling.userPods.tolerations", UserValues.TOLERATIONS);
    shared.addAll(values.selector(UserValues.SELECTOR));
    shared.addAll(values.required("user", values.get(UserValues.REQUIRED)));
    List<Workload> followers = new ArrayList<>();
    if (values.get("scheduling.userPlaceholder.enabled").isTrue()) {
      List<SourcedSetting> given = new ArrayList<>(shared);
      given.addAll(values.preferred("user", values.get(UserValues.PREFERRED)));
      followers.add(
          workload(Component.PLACEHOLDER, ExtraPodSpec.ofPlaceholder(values).over(given)));
    }
    shared.addAll(values.tolerations(UserValues.PULLER_TOLERATIONS));
    if (values.get("prePuller.continuous.enabled").isTrue()) {
      followers.add(workload(Component.CONTINUOUS_PULLER, shared));
    }
    if (values.get("prePuller.hook.enabled").isTrue()) {
      followers.add(workload(Component.HOOK_PULLER, shared));
    }
    return followers;
  }

  private Workload workload(Component component, List<SourcedSetting> given) {
    // The chart's default is the empty string, for no prefix; only null asks for Helm's usual one.
    Node override = values.get("fullnameOverride");
    String prefix =
        override.isNull() && !(override instanceof Node.Missing)
            ? release.fullName()
            : override.text();
    String name = (prefix.isEmpty() ? "" : prefix + "-") + component.objectName();
    String app = values.get("nameOverride").textOr(JupyterHub.CHART);
    Map<String, String> labels = new TreeMap<>(release.manifest().labelsWith(none));
    labels.putAll(
        Map.of(
            "app",
            app,
            "app.kubernetes.io/name",
            app,
            "release",
            release.name(),
            "app.kubernetes.io/instance",
            release.name(),
            Component.LABEL,
            component.label(),
            Component.STANDARD_LABEL,
            component.label()));
    Workload workload =
        new Workload(
            new WorkloadId(component.kind(), release.namespace(), name, ""),
            labels,
            component.platformRole(),
            Profile.NONE,
            Optional.of(
                Pod.plain(component.platformRole().isPuller())
                    .withSpec(new ComponentSpec(values).of(component), values.mayHideResources())),
            given,
            values.holder());
    return isScaledToZero(component) ? workload.dormant() : workload;
  }

  private boolean isScaledToZero(Component component) {
    if (component != Component.PLACEHOLDER && component != Component.USER_SCHEDULER) {
      return false;
    }
    String section = component == Component.PLACEHOLDER ? "userPlaceholder" : "userScheduler";
    String replicas = "scheduling." + section + ".replicas";
    Pointer path = release.hints().valuesAt().then(Pointer.parse(replicas));
    // A number that comes from elsewhere may be any.
    boolean hidden =
        release.unread().stream().anyMatch(other -> path.startsWith(other.sets()))
            || (release.hints().valuesAt().length() > 0
                && release.values().at(Pointer.parse(replicas)).isNull());
    return !hidden && values.get(replicas).text().equals("0");
  }
}
