package berth.view.diff;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.NodeAgents;
import berth.compile.check.capacity.Capacity;
import berth.compile.resolve.Gating;
import berth.compile.resolve.RegionPool;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.policy.Sync;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Verdict;
import berth.view.diff.Change.Status;
import berth.view.diff.Rollout.Effect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the two plans of one region. */
final class RegionChanges {
  private final Status whenNew;
  private final List<Change> changes = new ArrayList<>();

  private final Optional<SeatChanges> seats;

  private RegionChanges(Status whenNew, Optional<SeatChanges> seats) {
    this.seats = seats;
    this.whenNew = whenNew;
  }

  /** {@code whenNew} is the status of what only the new plan has. */
  static List<Change> between(
      Optional<RegionPlan> before, Optional<RegionPlan> after, Status whenNew) {
    RegionChanges region =
        new RegionChanges(
            whenNew,
            before.flatMap(
                was ->
                    after.map(
                        is ->
                            new SeatChanges(
                                new Capacity(was.judged()), new Capacity(is.judged())))));
    Lists.pair(charts(before), charts(after), region::compareChart);
    Lists.pair(apps(before), apps(after), region::compareApp);
    if (after.isPresent()) {
      Lists.pair(pools(before), pools(after), region::comparePool);
      region.compareSync(before.flatMap(plan -> plan.region().sync()), after.get().region().sync());
      Lists.pair(
          before.map(RegionPlan::documents).orElse(Map.of()),
          after.get().documents(),
          region::compareFile);
    }
    return region.changes;
  }

  private static Map<String, Map<List<Object>, Deployed>> apps(Optional<RegionPlan> region) {
    Map<String, Map<List<Object>, Deployed>> apps = new TreeMap<>();
    region.ifPresent(
        plan -> plan.apps().forEach(app -> apps.put(app.name(), Deployed.allOf(plan, app))));
    return apps;
  }

  /** By {@code app/release}. */
  private static Map<String, String> charts(Optional<RegionPlan> region) {
    Map<String, String> charts = new TreeMap<>();
    for (AppPlan app : region.map(RegionPlan::apps).orElse(List.of())) {
      app.loaded()
          .releases()
          .forEach(
              release ->
                  charts.put(
                      app.name() + "/" + release.key(),
                      (release.chart() + " " + release.version()).strip()));
    }
    return charts;
  }

  private void compareChart(String release, Optional<String> before, Optional<String> after) {
    if (before.isPresent() && after.isPresent() && !before.equals(after)) {
      String[] names = release.split("/", 2);
      changes.add(new Change.ChartUpgrade(names[0], names[1], before.get(), after.get()));
    }
  }

  private static Map<String, RegionPool> pools(Optional<RegionPlan> region) {
    Map<String, RegionPool> pools = new TreeMap<>();
    region.ifPresent(plan -> plan.gating().pools().forEach(pool -> pools.put(pool.name(), pool)));
    return pools;
  }

  private Status status(Optional<?> before, Optional<?> after) {
    return before.isEmpty() ? whenNew : after.isEmpty() ? Status.REMOVED : Status.CHANGED;
  }

  private void compareApp(
      String app,
      Optional<Map<List<Object>, Deployed>> before,
      Optional<Map<List<Object>, Deployed>> after) {
    Status status = status(before, after);
    if (status == Status.ADDED || status == Status.REMOVED) {
      changes.add(new Change.Overlay(app, status));
    }
    if (after.isPresent()) {
      Map<List<Object>, Deployed> old = before.orElse(Map.of());
      Set<String> oldLabels = labels(old);
      Set<String> newLabels = labels(after.get());
      List<Change.SeatChange> seating = new ArrayList<>();
      Lists.pair(
          old,
          after.get(),
          (key, was, is) -> {
            String name =
                is.isEmpty()
                    ? name(was.orElseThrow(), newLabels)
                    : was.isEmpty() ? name(is.get(), oldLabels) : is.get().label();
            compareWorkload(app, name, was, is);
            if (was.isPresent() && is.isPresent()) {
              checkAgent(was.get(), is.get());
              seating.addAll(seats.orElseThrow().of(was.get(), is.get()));
            }
          });
      if (!seating.isEmpty()) {
        changes.add(new Change.Seating(app, seating));
      }
    }
  }

  private static Set<String> labels(Map<List<Object>, Deployed> workloads) {
    return workloads.values().stream().map(Deployed::label).collect(Collectors.toSet());
  }

  /** One that changes its namespace is another object under the same name. */
  private static String name(Deployed one, Set<String> otherRevision) {
    return otherRevision.contains(one.label())
        ? one.id() + "@" + one.id().namespaceOrDefault()
        : one.label();
  }

  private void compareWorkload(
      String app, String name, Optional<Deployed> before, Optional<Deployed> after) {
    List<Change.Value> gained = after.map(is -> ValueCauses.onlyIn(is, before)).orElse(List.of());
    List<Change.Value> lost = List.of();
    Optional<Rollout> rollout = Optional.empty();
    if (before.isPresent() && after.isPresent()) {
      lost = ValueCauses.onlyIn(before.get(), after);
      rollout = Rollouts.between(before.get(), after.get(), !gained.isEmpty() || !lost.isEmpty());
      rollout.ifPresent(found -> checkGate(after.get(), found.effect()));
    }
    Status status = status(before, after);
    Optional<List<String>> poolsBefore = before.flatMap(Deployed::pools);
    Optional<List<String>> poolsAfter = after.flatMap(Deployed::pools);
    if (status != Status.CHANGED || rollout.isPresent() || !poolsBefore.equals(poolsAfter)) {
      changes.add(
          new Change.Workloads(
              app, List.of(name), status, gained, lost, poolsBefore, poolsAfter, rollout));
    }
  }

  private void checkAgent(Deployed before, Deployed after) {
    if (!NodeAgents.isAgent(before.judged())) {
      return;
    }
    List<String> lost = after.poolsWhere(verdict -> !verdict.mayRun());
    lost.retainAll(new HashSet<>(before.poolsWhere(Verdict::mayRun)));
    if (!lost.isEmpty()) {
      changes.add(new Change.AgentLeaves(after.app().name(), after.label(), lost));
    }
  }

  private void checkGate(Deployed puller, Effect effect) {
    if (!Gating.canHoldGate(puller.placed().subject())
        || (effect != Effect.ROLLS && effect != Effect.MAY_ROLL)) {
      return;
    }
    RegionPlan region = puller.region();
    List<String> waiting =
        region.gating().pools().stream()
            .filter(pool -> pool.isGated() && pool.awaited().contains(puller.placed().subject()))
            .map(RegionPool::name)
            .toList();
    boolean gatedSomewhere =
        region.gating().pools().isEmpty()
            && region.region().prePullers().stream()
                .anyMatch(block -> !block.extraTolerations().isEmpty());
    if (!waiting.isEmpty() || gatedSomewhere) {
      // JupyterHub's chart sets 100%, and Kubernetes' default is 1.
      String maxUnavailable =
          puller
              .built()
              .get("spec", "updateStrategy", "rollingUpdate", "maxUnavailable")
              .textOr(puller.isInRelease() ? "100%" : "1");
      changes.add(
          new Change.GateCloses(
              puller.app().name(),
              puller.label(),
              waiting,
              maxUnavailable,
              effect == Effect.ROLLS));
    }
  }

  private void comparePool(String name, Optional<RegionPool> before, Optional<RegionPool> after) {
    Status status = status(before, after);
    List<String> had = listed(before, RegionChanges::traits);
    List<String> has = listed(after, RegionChanges::traits);
    List<String> gained = Lists.minus(has, had);
    List<String> lost = after.isEmpty() ? List.of() : Lists.minus(had, has);
    if (status != Status.CHANGED || !gained.isEmpty() || !lost.isEmpty()) {
      changes.add(new Change.Pool(name, status, gained, lost));
    }
    List<String> closedBy = listed(before, RegionChanges::startupTaints);
    List<String> closesBy = listed(after, RegionChanges::startupTaints);
    if (after.isPresent() && status != Status.UNKNOWN && !closedBy.equals(closesBy)) {
      changes.add(
          new Change.StartupTaints(
              name, Lists.minus(closesBy, closedBy), Lists.minus(closedBy, closesBy)));
    }
  }

  private static <T> List<String> listed(Optional<T> thing, Function<T, List<String>> describe) {
    return thing.map(describe).orElse(List.of());
  }

  private static List<String> traits(RegionPool pool) {
    List<String> traits = new ArrayList<>();
    pool.open()
        .labels()
        .forEach(
            (key, values) -> values.forEach(value -> traits.add("label " + key + "=" + value)));
    pool.open().taints().forEach(taint -> traits.add("taint " + taint));
    pool.open().provisioning().required().values().stream()
        .flatMap(List::stream)
        .filter(one -> !one.operator().equals("In"))
        .forEach(one -> traits.add("requirement " + one));
    Pool declared = pool.declared();
    if (!declared.nodes().labels().containsKey(PoolSize.TYPE_LABEL)) {
      declared.size().instanceTypes().forEach(type -> traits.add("instanceType " + type));
    }
    declared
        .size()
        .allocatable()
        .forEach(
            (name, amount) ->
                traits.add("allocatable " + name + "=" + Quantities.format(name, amount)));
    declared
        .size()
        .reserved()
        .forEach(
            (name, amount) ->
                traits.add("reserved " + name + "=" + Quantities.format(name, amount)));
    declared.minNodes().ifPresent(count -> traits.add("minNodes " + count));
    declared.maxNodes().ifPresent(count -> traits.add("maxNodes " + count));
    return traits;
  }

  private static List<String> startupTaints(RegionPool pool) {
    return Stream.concat(pool.gateTaints().stream(), pool.declared().startupTaints().stream())
        .map(Taint::toString)
        .distinct()
        .sorted()
        .toList();
  }

  private void compareSync(Optional<Sync> before, Optional<Sync> after) {
    List<String> had = listed(before, Sync::settings);
    List<String> has = listed(after, Sync::settings);
    if (!had.equals(has)) {
      changes.add(
          new Change.Sync(status(before, after), Lists.minus(has, had), Lists.minus(had, has)));
    }
  }

  private void compareFile(String name, Optional<Object> before, Optional<Object> after) {
    if (!before.equals(after)) {
      changes.add(new Change.File(name, status(before, after)));
    }
  }
}
