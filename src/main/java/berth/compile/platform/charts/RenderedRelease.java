package berth.compile.platform.charts;

import berth.compile.patch.ReleaseEdits;
import berth.compile.patch.ReleaseEdits.PodSite;
import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.load.PlacementValue;
import berth.load.Release;
import berth.load.Release.Sight;
import berth.load.Rendering;
import berth.load.UnreadValues;
import berth.load.ValueRole;
import berth.model.policy.ReleaseHints.ChartPod;
import berth.model.scheduling.Pod;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The pods that a release's chart makes. They are placed as manifests would be, which gives the
 * objects that the release should render; a later stage finds the values for that.
 */
public final class RenderedRelease implements Carrier {
  private final Release release;
  private final Rendering rendering;
  private final List<Carrier> objects;
  private final List<Carrier> platforms;
  private final Map<Workload, Workload> inRelease = new LinkedHashMap<>();
  private final List<ChartPod> startedLater = new ArrayList<>();

  /**
   * @param objects the carriers of the rendered objects
   * @param platforms those of the pods that these objects make at run time, which write values
   */
  public RenderedRelease(Release release, List<Carrier> objects, List<Carrier> platforms) {
    this.release = release;
    this.rendering = release.rendering().orElseThrow();
    this.objects = objects;
    this.platforms = platforms;
    startedLater.addAll(release.hints().pods());
    for (Carrier carrier : objects) {
      carrier
          .workloads()
          .forEach(
              workload -> inRelease.put(workload, adopt(workload, workload.given(), List.of())));
      carrier.sites().forEach(site -> inRelease.put(site.workload(), adopt(site)));
    }
    for (Carrier carrier : platforms) {
      for (Workload workload : carrier.workloads()) {
        List<Pointer> values = carrier.placingValues().getOrDefault(workload, List.of());
        List<String> described = claim(pod -> pathsOf(pod).stream().anyMatch(values::contains));
        inRelease.put(workload, adopt(workload, located(workload), described));
      }
    }
  }

  /** The names of the described pods that turn out to be a pod which berth sees by itself. */
  private List<String> claim(Predicate<ChartPod> describes) {
    List<ChartPod> describing = release.hints().pods().stream().filter(describes).toList();
    startedLater.removeAll(describing);
    return describing.stream().map(ChartPod::name).toList();
  }

  private List<Pointer> pathsOf(ChartPod pod) {
    return pod.fields().under(release.hints().valuesAt()).all();
  }

  private Workload adopt(Site site) {
    String key = rendering.keyOf(site.manifest());
    List<String> described =
        claim(pod -> valuesOf(pod).anyMatch(value -> value.reaches(key, site.fields())));
    ValueOrigins origins = new ValueOrigins(release, rendering);
    List<SourcedSetting> given =
        site.workload().given().stream()
            .map(one -> origins.trace(one.setting(), site.manifest(), site.fields()))
            .toList();
    return adopt(site.workload(), given, described);
  }

  private List<SourcedSetting> located(Workload workload) {
    Position at = release.manifest().node().position();
    return workload.given().stream()
        .map(
            one ->
                one.position().source().isFile()
                    ? one
                    : new SourcedSetting(one.setting(), one.origin(), at))
        .toList();
  }

  /** Rules can name it by its release too, and by the names that the app's description gives it. */
  private Workload adopt(Workload workload, List<SourcedSetting> given, List<String> described) {
    Manifest owner = release.manifest();
    List<WorkloadId> aliases =
        new ArrayList<>(
            List.of(
                new WorkloadId(owner.kind(), release.namespace(), owner.name(), release.part())));
    described.forEach(
        name ->
            aliases.add(new WorkloadId(owner.kind(), release.namespace(), release.key(), name)));
    aliases.addAll(workload.aliases());
    Map<String, String> labels = owner.labelsWith(new Node.Missing(owner.node().position()));
    labels.putAll(workload.labels());
    return (HiddenValues.maySetRequests(release) ? partlySeen(workload) : workload)
        .within(aliases, labels, given, owner.node().position());
  }

  private static Workload partlySeen(Workload whole) {
    Optional<Pod> pod =
        whole.pod().map(one -> one.spec().map(spec -> one.withSpec(spec, true)).orElse(one));
    Workload partial =
        new Workload(
            whole.id(),
            whole.labels(),
            whole.platformRole(),
            whole.profile(),
            pod,
            whole.given(),
            whole.position());
    return whole.isDormant() ? partial.dormant() : partial;
  }

  private Stream<PlacementValue> valuesOf(ChartPod pod) {
    List<Pointer> paths = pathsOf(pod);
    return rendering.values().stream()
        .filter(value -> value.fields().all().stream().anyMatch(paths::contains));
  }

  /** The described pods that are none of the rendered ones. */
  public Carrier startedLater() {
    List<ChartPod> dead =
        startedLater.stream()
            .filter(
                pod ->
                    valuesOf(pod).noneMatch(value -> value.copied() || !value.landings().isEmpty()))
            .toList();
    return new LaterPods(release, ChartPods.described(release, startedLater, true), dead);
  }

  @Override
  public List<Workload> workloads() {
    return List.copyOf(inRelease.values());
  }

  @Override
  public List<Site> sites() {
    return objects.stream()
        .flatMap(carrier -> carrier.sites().stream())
        .map(site -> new Site(adopted(site.workload()), site.manifest(), site.fields()))
        .toList();
  }

  private Workload adopted(Workload workload) {
    return Objects.requireNonNull(inRelease.get(workload));
  }

  @Override
  public void write(Delivery delivery) {
    List<Placed> all = delivery.placed(workloads());
    List<Pointer> bearing =
        release.unread().stream().map(UnreadValues::sets).filter(ValueRole::bearsOnPods).toList();
    HiddenValues.check(release, bearing, all, delivery);
    reportUnseen(delivery);
    ReleaseEdits edits = delivery.edits().of(release);
    Map<Workload, Placed> results = new HashMap<>();
    inRelease.forEach((own, adopted) -> results.put(own, delivery.placed(adopted)));
    for (Site site : sites()) {
      Placed placed = delivery.placed(site.workload());
      edits.sites().add(new PodSite(placed, site.manifest(), site.fields()));
      delivery.explain(release.manifest(), placed.changes());
    }
    objects.forEach(carrier -> carrier.write(delivery.within(results, edits.pods())));
    platforms.forEach(carrier -> carrier.write(delivery.within(results, delivery.edits())));
  }

  private void reportUnseen(Delivery delivery) {
    List<String> reasons = new ArrayList<>();
    rendering
        .rendered()
        .placedOtherwise()
        .forEach(
            template ->
                reasons.add(
                    "an upgrade places the pods of " + template + " otherwise than an install"));
    rendering
        .chart()
        .podsAmongDefinitions()
        .forEach(file -> reasons.add("Helm installs the pods in " + file + " as they are"));
    if (!reasons.isEmpty()) {
      Sight.Unseen why =
          new Sight.Unseen(
              String.join("; ", reasons), "Change the chart, or check those pods yourself.");
      Workload rest = OpaqueRelease.of(release, why).workload();
      delivery.proof().leaveOut(rest);
      delivery
          .diagnostics()
          .add(
              Diagnostic.of(
                  Code.UNSEEN_PLACEMENT,
                  delivery.app().position(),
                  "berth does not check all pods of " + release.manifest() + ": " + why.reason(),
                  why.remedy()));
    }
  }
}
