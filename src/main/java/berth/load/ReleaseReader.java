package berth.load;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.diagnostic.Suggestions;
import berth.load.Release.Sight;
import berth.load.ReleaseSpec.ReadValues;
import berth.load.charts.ChartSource;
import berth.load.charts.RegionCharts;
import berth.model.policy.App;
import berth.model.policy.ReleaseHints;
import berth.render.Manifest;
import berth.render.helm.Chart;
import berth.render.helm.Installation;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Finds the releases of a region's apps, with their values, and with the charts to render. */
public final class ReleaseReader {
  private static final String SAY_WHERE =
      "Put its source in a base of the region, or its chart under `vendoredCharts`.";

  /** A release, and its chart and settings if it is to be rendered. */
  record Pending(Release release, Optional<Chart> chart, Installation installation) {}

  private final RegionObjects objects;
  private final RegionCharts charts;
  private final BiPredicate<String, String> knowsChart;

  /** {@code knowsChart} takes a chart's name and version, and tells whether it needs no render. */
  ReleaseReader(
      RegionObjects objects, RegionCharts charts, BiPredicate<String, String> knowsChart) {
    this.objects = objects;
    this.charts = charts;
    this.knowsChart = knowsChart;
  }

  List<ReleaseSpec> specsOf(LoadedApp loaded) {
    App app = loaded.app();
    List<ReleaseSpec> specs = new ArrayList<>();
    app.install().ifPresent(install -> specs.add(ChartApp.read(app, install, charts)));
    loaded
        .followed()
        .ifPresent(followed -> specs.addAll(ArgoSource.chartsOf(followed, app, charts)));
    for (Manifest manifest : loaded.objects().all()) {
      if (Release.isFlux(manifest)) {
        specs.add(new FluxRelease(manifest, app, objects, charts).read());
      } else if (Release.isInstalledBy(manifest) && loaded.followed().isEmpty()) {
        specs.addAll(ArgoSource.allOf(manifest, app, charts));
      }
    }
    return specs;
  }

  Pending read(App app, ReleaseSpec spec, boolean mayRender) {
    Position at = spec.manifest().node().position();
    ReleaseHints hints =
        app.releases()
            .getOrDefault(Release.key(spec.manifest(), spec.part()), ReleaseHints.none(at));
    String name = hints.chart().isEmpty() ? spec.source().publishedName() : hints.chart();
    boolean direct =
        hints.valuesAt().length() == 0
            && spec.installation().postRenderers().kustomizations().isEmpty();
    boolean known =
        direct
            && knowsChart.test(
                name, spec.source() instanceof ChartSource.InGit ? "" : spec.version())
            && !spec.source().publishedName().isEmpty()
            && (hints.onlyInlinePlacement() || !spec.hasValuesInChart());
    boolean wanted = mayRender && !known && hints.render() && spec.field().takesValues();
    ReadValues values =
        spec.values().apply(wanted ? charts.find(spec.source(), at) : Optional.empty());
    Optional<Chart> chart = values.chart();
    List<UnreadValues> unread = new ArrayList<>(values.unread());
    if (chart.isEmpty()) {
      unread.addAll(unreadWithoutRender(spec, hints));
    }
    Release release =
        new Release(
            spec.manifest(),
            chart.map(Chart::name).orElse(name),
            chart.map(Chart::version).orElse(spec.version()),
            spec.installation().name(),
            spec.installation().namespace(),
            spec.part(),
            spec.field(),
            values.layers(),
            chart.isPresent() ? Pointer.ROOT : hints.valuesAt(),
            unread,
            hints,
            known ? new Sight.Known() : unseen(spec, hints));
    return new Pending(release, chart, spec.installation());
  }

  private static Sight unseen(ReleaseSpec spec, ReleaseHints hints) {
    if (!spec.field().takesValues()) {
      return new Sight.Unseen(
          "its source is a folder that berth does not know to be a chart",
          "Name the folder that holds the Application as the region's `entry`, and berth follows"
              + " it.");
    }
    return hints.render() && spec.source() instanceof ChartSource.Unknown unknown
        ? new Sight.Unseen(unknown.reason(), SAY_WHERE)
        : new Sight.Unseen("the app says `render: false`", "Remove that.");
  }

  private static List<UnreadValues> unreadWithoutRender(ReleaseSpec spec, ReleaseHints hints) {
    List<UnreadValues> unread = new ArrayList<>();
    if (spec.installation()
        .postRenderers()
        .kustomizations()
        .toString()
        .matches("(?s).*(tolerations|nodeSelector|[aA]ffinity).*")) {
      unread.add(
          new UnreadValues(
              "a post-renderer",
              Pointer.ROOT,
              spec.manifest().node().get("spec").positionOf("postRenderers")));
    }
    if (hints.valuesAt().length() > 0) {
      unread.add(
          new UnreadValues("the wrapping chart's values.yaml", Pointer.ROOT, hints.position()));
    }
    return unread;
  }

  /** {@code holder} completes "... no Helm release", and {@code names} are those that it has. */
  public static void checkHints(
      String holder, Map<String, ReleaseHints> given, List<String> names, Diagnostics diagnostics) {
    given.forEach(
        (name, hints) -> {
          if (!names.contains(name)) {
            diagnostics.add(
                Diagnostic.of(
                    Code.INVALID_VALUE,
                    hints.position(),
                    holder + " no Helm release named `" + name + "`",
                    names.isEmpty() ? "Remove the entry." : Suggestions.didYouMean(name, names)));
          }
        });
  }
}
