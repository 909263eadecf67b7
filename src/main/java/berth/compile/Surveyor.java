package berth.compile;

import berth.compile.platform.Carrier;
import berth.compile.platform.Platform;
import berth.compile.platform.RegionWorkloads.Member;
import berth.compile.platform.Surroundings;
import berth.compile.platform.Survey;
import berth.compile.platform.charts.ChartPods;
import berth.compile.platform.charts.OpaqueRelease;
import berth.compile.platform.charts.RenderedRelease;
import berth.compile.platform.charts.UnseenRelease;
import berth.compile.platform.kinds.KindTable;
import berth.compile.platform.kinds.ManifestPods;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.load.Followed;
import berth.load.LoadedApp;
import berth.load.Release;
import berth.load.Release.Sight;
import berth.model.policy.Glob;
import berth.model.policy.Match;
import berth.model.policy.Match.Aspect;
import berth.model.policy.Region;
import berth.model.policy.Rule;
import berth.model.workload.PlatformRole;
import berth.model.workload.Workload;
import berth.render.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds an app's workloads, once for all the regions that would find the same. */
final class Surveyor {
  private record Findings(
      List<Carrier> carriers, Map<Workload, Manifest> objects, List<Diagnostic> diagnostics) {}

  private final KindTable kinds;
  private final List<Platform> platforms;
  private final Map<List<Object>, Findings> known = new ConcurrentHashMap<>();

  Surveyor(KindTable kinds, List<Platform> platforms) {
    this.kinds = kinds;
    this.platforms = platforms;
  }

  Member survey(Region region, LoadedApp app, Surroundings surroundings, Diagnostics diagnostics) {
    List<Glob> profiles = choiceGlobs(region);
    Set<String> roles = region.onyxia().roles().keySet();
    String namespace = app.app().namespace();
    Survey survey =
        new Survey(app.objects(), namespace, profiles, roles, surroundings, new Diagnostics());
    Findings findings =
        app.releases().isEmpty() && app.followed().isEmpty()
            ? known.computeIfAbsent(
                List.of(
                    app.objects(),
                    namespace,
                    profiles.stream().map(Glob::toString).toList(),
                    roles,
                    surroundings),
                key -> find(app, survey))
            : find(app, survey);
    diagnostics.addAll(findings.diagnostics());
    return new Member(app, findings.carriers(), findings.objects());
  }

  /** The globs that could pick one choice of a profile and not another. */
  private static List<Glob> choiceGlobs(Region region) {
    List<Glob> globs = new ArrayList<>();
    for (Rule rule : region.rules()) {
      addChoiceGlobs(rule.match(), globs);
      if (rule.exclude().isPresent()) {
        addChoiceGlobs(rule.exclude().get(), globs);
      }
    }
    return globs;
  }

  private static void addChoiceGlobs(Match match, List<Glob> globs) {
    for (Glob glob : match.globs(Aspect.PROFILES)) {
      if (!glob.isLiteral() || glob.toString().contains("=")) {
        globs.add(glob);
      }
    }
  }

  private Findings find(LoadedApp app, Survey survey) {
    IdentityHashMap<Carrier, Manifest> owners = new IdentityHashMap<>();
    List<Carrier> carriers = new ArrayList<>();
    for (Manifest manifest :
        app.app().install().isPresent() ? List.<Manifest>of() : app.objects().all()) {
      if (!Release.isInstalledBy(manifest) && !app.follows(manifest)) {
        carrierOf(manifest, survey)
            .ifPresent(
                carrier -> {
                  carriers.add(carrier);
                  owners.put(carrier, manifest);
                });
      }
    }
    for (Release release : app.releases()) {
      for (Carrier carrier : carriersOf(release, app, survey)) {
        carriers.add(carrier);
        owners.put(carrier, release.manifest());
      }
    }
    for (Followed.Gap gap : app.followed().map(Followed::gaps).orElse(List.of())) {
      Carrier carrier = OpaqueRelease.of(gap, survey);
      carriers.add(carrier);
      owners.put(carrier, gap.object());
    }
    Map<Workload, Manifest> objects = new HashMap<>();
    owners.forEach(
        (carrier, owner) -> {
          carrier.workloads().forEach(workload -> objects.put(workload, owner));
          carrier.sites().forEach(site -> objects.put(site.workload(), site.manifest()));
        });
    for (Platform platform : platforms) {
      carriers.addAll(platform.runtimePods(survey));
    }
    return new Findings(carriers, objects, survey.diagnostics().list());
  }

  private Optional<Carrier> carrierOf(Manifest manifest, Survey survey) {
    return OpaqueRelease.of(manifest, survey)
        .or(() -> ManifestPods.of(manifest, platformRoleOf(manifest), kinds, survey));
  }

  private List<Carrier> carriersOf(Release release, LoadedApp app, Survey survey) {
    if (release.sight() instanceof Sight.Rendered rendered) {
      Survey within =
          survey.of(app.withoutFollowed(rendered.rendering().objects()), release.namespace());
      List<Carrier> carriers = rendered(release, within);
      within
          .diagnostics()
          .list()
          .forEach(
              found -> survey.diagnostics().add(found.orAt(release.manifest().node().position())));
      return carriers;
    }
    List<Carrier> described = new ArrayList<>();
    platforms.forEach(platform -> described.addAll(platform.chartPods(release, survey)));
    if (!release.hints().pods().isEmpty()) {
      described.add(ChartPods.described(release, release.hints().pods(), false));
    }
    if (!(release.sight() instanceof Sight.Unseen why)) {
      return described;
    }
    return List.of(
        described.isEmpty() && !release.hints().runsNoPods()
            ? OpaqueRelease.of(release, why)
            : new UnseenRelease(release, why, described));
  }

  private List<Carrier> rendered(Release release, Survey survey) {
    List<Carrier> objects = new ArrayList<>();
    survey.objects().all().forEach(manifest -> carrierOf(manifest, survey).ifPresent(objects::add));
    List<Workload> pods =
        objects.stream().flatMap(carrier -> carrier.workloads().stream()).toList();
    List<Carrier> atRunTime = new ArrayList<>();
    platforms.forEach(platform -> atRunTime.addAll(platform.runtimePodsOf(release, pods, survey)));
    RenderedRelease whole = new RenderedRelease(release, objects, atRunTime);
    return List.of(whole, whole.startedLater());
  }

  private PlatformRole platformRoleOf(Manifest manifest) {
    for (Platform platform : platforms) {
      PlatformRole role = platform.platformRoleOf(manifest);
      if (role != PlatformRole.NONE) {
        return role;
      }
    }
    return PlatformRole.NONE;
  }
}
