package berth.load;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.load.Release.Sight;
import berth.load.ReleaseReader.Pending;
import berth.load.charts.RegionCharts;
import berth.model.policy.App;
import berth.model.policy.PodFields;
import berth.model.policy.Region;
import berth.render.Manifests;
import berth.render.helm.Helm;
import berth.render.helm.RenderedChart;
import berth.render.kustomize.Base;
import berth.work.Attempt;
import berth.work.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** Loads what one region deploys: reads its releases, gets their charts, and renders them. */
public final class RegionLoader {
  private record Item(App app, ReleaseSpec spec, boolean mayStayUnseen) {}

  private static final Set<Code> OUT_OF_REACH = Set.of(Code.DOWNLOAD_FAILED, Code.MISSING_CHART);

  private final Region region;
  private final Helm helm;
  private final RegionCharts charts;
  private final BiPredicate<String, String> knowsChart;
  private final Diagnostics diagnostics;
  private final RegionObjects objects = new RegionObjects();
  private boolean renders = true;

  /** {@code knowsChart} takes a chart's name and version, and tells whether it needs no render. */
  public RegionLoader(
      Region region,
      Helm helm,
      RegionCharts charts,
      BiPredicate<String, String> knowsChart,
      Diagnostics diagnostics) {
    this.region = region;
    this.helm = helm;
    this.charts = charts;
    this.knowsChart = knowsChart;
    this.diagnostics = diagnostics;
  }

  /** Treats every release as if its app said {@code render: false}. */
  public RegionLoader withoutRendering() {
    renders = false;
    return this;
  }

  private static boolean mayHaveReleases(LoadedApp app) {
    return app.base().isEmpty()
        || !app.app().releases().isEmpty()
        || app.objects().hasKind("HelmRelease")
        || app.objects().hasKind("Application");
  }

  /**
   * An app with a fault is left out.
   *
   * @param followed the apps that were reached from the entry, so far without releases
   */
  public LoadedRegion load(Function<App, Optional<Base>> bases, List<LoadedApp> followed) {
    List<LoadedApp> apps = new ArrayList<>();
    for (App app : region.apps()) {
      Optional<Base> base = bases.apply(app);
      if (app.install().isPresent() || base.isPresent()) {
        Manifests own = base.isPresent() ? base.get().objects() : new Manifests(List.of());
        apps.add(new LoadedApp(app, base, own, List.of(), Optional.empty()));
      }
    }
    apps.addAll(followed);
    List<LoadedApp> withReleases = apps.stream().filter(RegionLoader::mayHaveReleases).toList();
    if (!withReleases.isEmpty()) {
      apps.forEach(app -> objects.add(app.app(), app.objects().all()));
    }
    ReleaseReader reader = new ReleaseReader(objects, charts, knowsChart);
    Set<String> broken = new HashSet<>();
    List<Item> items = new ArrayList<>();
    for (LoadedApp app : withReleases) {
      Optional<List<ReleaseSpec>> specs = Attempt.of(() -> reader.specsOf(app)).report(diagnostics);
      if (specs.isEmpty()) {
        broken.add(app.app().name());
      } else if (app.followed().isEmpty()) {
        ReleaseReader.checkHints(
            "the app has",
            app.app().releases(),
            specs.get().stream().map(spec -> Release.key(spec.manifest(), spec.part())).toList(),
            diagnostics);
      }
      boolean mayStayUnseen = app.followed().isPresent() && region.changesNothing();
      specs.orElse(List.of()).forEach(spec -> items.add(new Item(app.app(), spec, mayStayUnseen)));
    }
    List<Attempt<Release>> releases =
        items.isEmpty()
            ? List.of()
            : render(
                Parallel.map(
                    items,
                    item -> Attempt.of(() -> reader.read(item.app(), item.spec(), renders))));
    Map<String, List<Release>> byApp = new HashMap<>();
    for (int i = 0; i < items.size(); i++) {
      String app = items.get(i).app().name();
      orUnseen(releases.get(i), items.get(i), reader)
          .report(diagnostics)
          .ifPresentOrElse(
              byApp.computeIfAbsent(app, k -> new ArrayList<>())::add, () -> broken.add(app));
    }
    List<LoadedApp> loaded = new ArrayList<>();
    for (LoadedApp app : apps) {
      List<Release> own = byApp.getOrDefault(app.app().name(), List.of());
      if (!broken.contains(app.app().name())) {
        Manifests all =
            app.app().install().isPresent()
                ? new Manifests(List.of(own.get(0).manifest()))
                : app.objects();
        loaded.add(new LoadedApp(app.app(), app.base(), all, own, app.followed()));
      }
    }
    boolean whole = loaded.size() == region.apps().size() + followed.size();
    return new LoadedRegion(region, loaded, whole, charts.used(), charts.filesRead());
  }

  /**
   * Where nothing is written, a chart out of reach loses no placement, and need not stop the run.
   */
  private static Attempt<Release> orUnseen(
      Attempt<Release> attempt, Item item, ReleaseReader reader) {
    if (attempt.result().isPresent() || !item.mayStayUnseen()) {
      return attempt;
    }
    Diagnostic why = attempt.diagnostics().get(0);
    return Attempt.of(() -> reader.read(item.app(), item.spec(), false).release())
        .result()
        .filter(
            release ->
                OUT_OF_REACH.contains(why.code())
                    || (why.code() == Code.HELM_FAILED && release.lacksValues()))
        .map(
            release ->
                Attempt.of(() -> release.seenAs(new Sight.Unseen(why.message(), why.remedy()))))
        .orElse(attempt);
  }

  /** One chart may ask for a kind that another's templates define, and is then rendered again. */
  private List<Attempt<Release>> render(List<Attempt<Pending>> pending) {
    ApiVersions apis = new ApiVersions(region.charts().apiVersions(), objects.definitions());
    pending.stream()
        .flatMap(one -> one.result().flatMap(Pending::chart).stream())
        .distinct()
        .forEach(apis::addFrom);
    for (Attempt<RenderedChart> first : each(pending, apis, this::renderPlainly)) {
      first.result().ifPresent(rendered -> rendered.definitions().forEach(apis::addText));
    }
    return each(pending, apis, this::renderAndProbe);
  }

  private <T> List<Attempt<T>> each(
      List<Attempt<Pending>> pending, ApiVersions apis, Function<Pending, T> work) {
    List<Attempt<Pending>> told =
        pending.stream().map(attempt -> attempt.then(one -> told(one, apis))).toList();
    return Parallel.map(told, attempt -> attempt.then(work));
  }

  private Pending told(Pending one, ApiVersions apis) {
    List<String> asked = one.chart().map(apis::askedBy).orElse(List.of());
    return new Pending(
        one.release(),
        one.chart(),
        one.installation().withDefaults(region.charts().kubernetesVersion(), asked));
  }

  private RenderedChart renderPlainly(Pending one) {
    Release release = one.release();
    return one.chart()
        .map(
            chart ->
                helm.render(
                    chart,
                    one.installation(),
                    release.layers(),
                    Helm.Mode.PLAIN,
                    release.manifest().node().position()))
        .orElse(new RenderedChart(Map.of(), List.of(), List.of()));
  }

  private Release renderAndProbe(Pending one) {
    Release release = one.release();
    if (one.chart().isEmpty()) {
      return release;
    }
    List<PodFields> described =
        release.hints().pods().stream()
            .map(pod -> pod.fields().under(release.hints().valuesAt()))
            .toList();
    try {
      return release.seenAs(
          new Sight.Rendered(
              Rendering.of(
                  helm,
                  one.chart().get(),
                  one.installation(),
                  release.layers(),
                  described,
                  release.manifest().node().position())));
    } catch (Failure failure) {
      if (!failure.is(Code.HELM_FAILED) || release.unread().isEmpty()) {
        throw failure;
      }
      UnreadValues unread = release.unread().get(0);
      throw new Failure(
          failure
              .diagnostics()
              .get(0)
              .note(
                  "the chart may need values from "
                      + unread.what()
                      + ", which berth cannot read; if so,"
                      + " give the release a placeholder that those outrank, or `render: false`",
                  unread.position()));
    }
  }
}
