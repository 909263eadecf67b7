package berth.compile;

import berth.compile.helm.Release;
import berth.compile.helm.Releases;
import berth.compile.platform.Carrier;
import berth.compile.platform.Platform;
import berth.compile.platform.RegionWorkloads.Member;
import berth.compile.platform.Survey;
import berth.compile.platform.charts.ChartPods;
import berth.compile.platform.charts.OpaqueRelease;
import berth.compile.platform.kinds.KindTable;
import berth.compile.platform.kinds.ManifestPods;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Suggestions;
import berth.model.policy.App;
import berth.model.policy.Glob;
import berth.model.policy.Match;
import berth.model.policy.Match.Aspect;
import berth.model.policy.Region;
import berth.model.policy.Rule;
import berth.model.workload.PlatformRole;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds an app's workloads, once for all the regions that would find the same. */
final class Surveyor {
  private record Findings(
      List<Release> releases, List<Carrier> carriers, List<Diagnostic> diagnostics) {}

  private final KindTable kinds;
  private final List<Platform> platforms;
  private final Map<List<Object>, Findings> known = new ConcurrentHashMap<>();

  Surveyor(KindTable kinds, List<Platform> platforms) {
    this.kinds = kinds;
    this.platforms = platforms;
  }

  Member survey(Region region, App app, Base base, Diagnostics diagnostics) {
    List<Glob> profiles = choiceGlobs(region);
    Set<String> roles = region.onyxia().roles().keySet();
    Survey survey = new Survey(base, app.namespace(), profiles, roles, new Diagnostics());
    Findings findings =
        app.releases().isEmpty()
            ? known.computeIfAbsent(
                List.of(
                    base, app.namespace(), profiles.stream().map(Glob::toString).toList(), roles),
                key -> find(app, survey))
            : find(app, survey);
    diagnostics.addAll(findings.diagnostics());
    return new Member(app, base, findings.releases(), findings.carriers());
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

  private Findings find(App app, Survey survey) {
    List<Release> releases = Releases.in(survey.base(), app);
    checkHints(app, releases, survey.diagnostics());
    List<Carrier> carriers = new ArrayList<>();
    for (Manifest manifest : survey.base().manifests()) {
      if (!Releases.installs(manifest)) {
        OpaqueRelease.of(manifest, survey)
            .or(() -> ManifestPods.of(manifest, platformRoleOf(manifest), kinds, survey))
            .ifPresent(carriers::add);
      }
    }
    for (Release release : releases) {
      int before = carriers.size();
      for (Platform platform : platforms) {
        carriers.addAll(platform.chartPods(release, survey));
      }
      if (carriers.size() == before || !release.hints().pods().isEmpty()) {
        carriers.add(ChartPods.asDescribed(release));
      }
    }
    for (Platform platform : platforms) {
      carriers.addAll(platform.runtimePods(survey));
    }
    return new Findings(releases, carriers, survey.diagnostics().list());
  }

  private PlatformRole platformRoleOf(Manifest manifest) {
    for (Platform platform : platforms) {
      PlatformRole platformRole = platform.platformRoleOf(manifest);
      if (platformRole != PlatformRole.NONE) {
        return platformRole;
      }
    }
    return PlatformRole.NONE;
  }

  private static void checkHints(App app, List<Release> releases, Diagnostics diagnostics) {
    if (app.releases().isEmpty()) {
      return;
    }
    List<String> names = releases.stream().map(Release::key).toList();
    app.releases()
        .forEach(
            (name, hints) -> {
              if (!names.contains(name)) {
                diagnostics.add(
                    Diagnostic.of(
                        Code.INVALID_VALUE,
                        hints.position(),
                        "the base has no Helm release named `" + name + "`",
                        names.isEmpty()
                            ? "Remove the entry."
                            : Suggestions.didYouMean(name, names)));
              }
            });
  }
}
