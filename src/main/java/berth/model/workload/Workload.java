package berth.model.workload;

import berth.diagnostic.Position;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Pod;
import berth.model.scheduling.SourcedSetting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Pods that are placed alike: one pod template of a manifest, or one sort of pod that a platform
 * makes at run time. One instance serves every region that uses its base.
 */
public final class Workload {
  private final WorkloadId id;
  private final Map<String, String> labels;
  private final PlatformRole platformRole;
  private final Profile profile;
  private final Optional<Pod> pod;
  private final List<SourcedSetting> given;
  private final Placement placement;
  private final Position position;
  private final boolean dormant;
  private final List<WorkloadId> aliases;
  private final Map<Class<?>, Object> facts = new ConcurrentHashMap<>(4);

  /** Without a pod, the workload is one that berth cannot see into. */
  public Workload(
      WorkloadId id,
      Map<String, String> labels,
      PlatformRole platformRole,
      Profile profile,
      Optional<Pod> pod,
      List<SourcedSetting> given,
      Position position) {
    this(id, labels, platformRole, profile, pod, given, position, false, List.of());
  }

  private Workload(
      WorkloadId id,
      Map<String, String> labels,
      PlatformRole platformRole,
      Profile profile,
      Optional<Pod> pod,
      List<SourcedSetting> given,
      Position position,
      boolean dormant,
      List<WorkloadId> aliases) {
    this.aliases = aliases;
    this.dormant = dormant;
    this.id = id;
    this.labels = labels;
    this.platformRole = platformRole;
    this.profile = profile;
    this.pod = pod;
    this.given = List.copyOf(given);
    this.placement = SourcedSetting.placement(given);
    this.position = position;
  }

  /** The same workload, which starts no pod as its base stands. */
  public Workload dormant() {
    return new Workload(id, labels, platformRole, profile, pod, given, position, true, aliases);
  }

  /** The same pods, as part of a Helm release. */
  public Workload within(
      List<WorkloadId> releaseIds,
      Map<String, String> allLabels,
      List<SourcedSetting> traced,
      Position release) {
    return new Workload(
        id, allLabels, platformRole, profile, pod, traced, release, dormant, releaseIds);
  }

  /** What else a match may call it: its release, and that release's described pods. */
  public List<WorkloadId> aliases() {
    return aliases;
  }

  /** A dormant workload is placed like any other, and needs no pool. */
  public boolean isDormant() {
    return dormant;
  }

  public WorkloadId id() {
    return id;
  }

  /** The object's labels, overlaid with its pod template's. */
  public Map<String, String> labels() {
    return labels;
  }

  public PlatformRole platformRole() {
    return platformRole;
  }

  public Profile profile() {
    return profile;
  }

  public Optional<Pod> pod() {
    return pod;
  }

  public boolean isDaemon() {
    return pod.isPresent() && pod.get().daemon();
  }

  /** What it has before any policy, value by value. */
  public List<SourcedSetting> given() {
    return given;
  }

  /** What it has before any policy. */
  public Placement placement() {
    return placement;
  }

  public Position position() {
    return position;
  }

  /** Tells apart several installs of one chart in one app. */
  public String release() {
    String name = labels.getOrDefault("app.kubernetes.io/instance", "");
    return id.namespace() + "/" + labels.getOrDefault("release", name);
  }

  /** Something that is the same in every region, and so is worked out once. */
  public <T> T fact(Class<T> sort, Supplier<T> find) {
    Object known = facts.get(sort);
    if (known == null) {
      known = find.get();
      facts.put(sort, known);
    }
    return sort.cast(known);
  }
}
