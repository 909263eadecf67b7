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
  /** Folders that hold one folder for each cluster. */
  private static final Set<String> FLEETS = Set.of("clusters", "environments", "envs", "regions");

  /** Folders in those that are no cluster's own. */
  private static final Set<String> COMMON = Set.of("base", "bases", "common", "shared", "all");

  private final Set<String> regions;

  Variants(Set<String> regions) {
    this.regions = regions;
  }

  /** Given {@code clusters/production} for the region, drops {@code clusters/staging}. */
  List<String> withoutOtherClusters(List<String> paths) {
    Set<List<String>> fleets = new HashSet<>();
    for (String path : paths) {
      List<String> folders = folders(path);
      for (int i = 1; i < folders.size(); i++) {
        if (regions.contains(folders.get(i)) && FLEETS.contains(folders.get(i - 1))) {
          fleets.add(folders.subList(0, i));
        }
      }
    }
    return paths.stream()
        .filter(path -> isOfRegion(path) || !isInAny(fleets, folders(path)))
        .toList();
  }

  private static boolean isInAny(Set<List<String>> fleets, List<String> folders) {
    return IntStream.range(1, folders.size())
        .anyMatch(i -> fleets.contains(folders.subList(0, i)) && !COMMON.contains(folders.get(i)));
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
      } else if (isOfRegion(one.path()) || !isOfRegion(rival.get().path())) {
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
    return !Collections.disjoint(folders(path), regions);
  }

  private static List<String> folders(String path) {
    return List.of(path.split("/", -1));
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
          && other.included.size() > included.size()
          && other.included.containsAll(included)
          && other.objects.size() > objects.size()
          && other.objects.containsAll(objects);
    }
  }
}
