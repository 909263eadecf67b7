package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Picks the bases of one cluster from a repository that also has those of others. */
final class Variants {
  private final Set<String> regions;
  private final Skipped skipped;

  Variants(Set<String> regions, Skipped skipped) {
    this.skipped = skipped;
    this.regions = regions;
  }

  /** Given {@code clusters/production} for the region, drops {@code clusters/staging}. */
  List<String> withoutOtherClusters(List<String> paths) {
    Set<List<String>> fleets = new HashSet<>();
    for (String path : paths) {
      List<String> folders = Layout.folders(path);
      for (int i = 1; i < folders.size(); i++) {
        if (regions.contains(folders.get(i)) && Layout.FLEETS.contains(folders.get(i - 1))) {
          fleets.add(folders.subList(0, i));
        }
      }
    }
    List<String> kept = new ArrayList<>();
    for (String path : paths) {
      if (isOfRegion(path) || !isInAny(fleets, Layout.folders(path))) {
        kept.add(path);
      } else {
        skipped.add(path, "Another cluster's");
      }
    }
    return kept;
  }

  private static boolean isInAny(Set<List<String>> fleets, List<String> folders) {
    return IntStream.range(1, folders.size())
        .anyMatch(
            i -> fleets.contains(folders.subList(0, i)) && !Layout.COMMON.contains(folders.get(i)));
  }

  /**
   * Of bases that deploy the same objects, takes the region's, or else the one around the other.
   */
  List<AppDraft> oneOfEach(List<AppDraft> candidates, Diagnostics diagnostics) {
    List<Candidate> all = candidates.stream().map(Candidate::of).toList();
    List<Candidate> parts =
        all.stream().filter(one -> all.stream().anyMatch(one::isPartOf)).toList();
    List<Candidate> ranked = new ArrayList<>(all);
    ranked.sort(
        Comparator.comparing((Candidate one) -> !isOfRegion(one.path()))
            .thenComparing(parts::contains));
    List<Candidate> taken = new ArrayList<>();
    for (Candidate one : ranked) {
      Optional<Candidate> rival = taken.stream().filter(one::isVariantOf).findFirst();
      if (rival.isEmpty()) {
        taken.add(one);
        continue;
      }
      skipped.add(one.path(), "The same objects as " + rival.get().path());
      if (isOfRegion(one.path()) || !isOfRegion(rival.get().path())) {
        diagnostics.add(
            Diagnostic.of(
                Code.NOT_IMPORTED,
                "left out "
                    + one.path()
                    + ", which deploys the same objects as "
                    + rival.get().path(),
                "If it is the one that this cluster runs, change the app's `base`. For another"
                    + " cluster, run `berth init --region NAME` with its folders."));
      }
    }
    return taken.stream().map(Candidate::app).toList();
  }

  private boolean isOfRegion(String path) {
    return !Collections.disjoint(Layout.folders(path), regions);
  }

  /** A base, with the kustomizations that it includes and the objects that it deploys. */
  private record Candidate(AppDraft app, Set<Path> included, Set<String> objects) {
    static Candidate of(AppDraft app) {
      Set<Path> included = new HashSet<>();
      Set<String> objects = new HashSet<>();
      if (app.base().isPresent()) {
        Base base = app.base().get();
        included.addAll(base.tree().folders());
        included.remove(base.tree().folder());
        for (Manifest object : base.manifests()) {
          if (object.node().get("spec").isPresent() && !object.is("", "Namespace")) {
            objects.add(object.namespace() + "/" + object);
          }
        }
      }
      return new Candidate(app, included, objects);
    }

    String path() {
      return app.path();
    }

    /** Copies include nothing in common, and are told by the objects that name their namespace. */
    boolean isVariantOf(Candidate other) {
      boolean copy =
          objects.equals(other.objects) && objects.stream().anyMatch(id -> !id.startsWith("/"));
      return copy
          || (!Collections.disjoint(included, other.included)
              && !Collections.disjoint(objects, other.objects));
    }

    boolean isPartOf(Candidate other) {
      return isVariantOf(other)
          && other.included.containsAll(included)
          && other.objects.size() > objects.size()
          && other.objects.containsAll(objects);
    }
  }
}
