package berth.init;

import berth.inventory.found.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the names of a repository's folders say. */
final class Layout {
  /** Folders that hold one folder for each cluster. */
  static final Set<String> FLEETS = Set.of("clusters", "environments", "envs", "regions");

  /** Folders in those that are no cluster's own. */
  static final Set<String> COMMON = Set.of("base", "bases", "common", "shared", "all");

  /** Words that say how a repository is laid out, not what is in it. */
  private static final String STRUCTURE =
      "bases?|overlays?|apps?|deploy|manifests|k8s|kubernetes|kustomize|default";

  private static final String STAGE = "prod|production|staging|dev";
  private static final String DELIVERY =
      "clusters?|flux|fluxcd|argo|argocd|cd|gitops|bootstrap|system|root|sets|of|applications?|app(lication)?sets?"
          + "|charts?|addons|core|controller";

  private Layout() {}

  static List<String> folders(String path) {
    return List.of(path.split("/", -1));
  }

  static boolean namesNoApp(String folder) {
    return folder.matches(STRUCTURE + "|" + STAGE);
  }

  /** The cluster that a path is plainly for, such as {@code east} in {@code clusters/east/apps}. */
  static Optional<String> clusterOf(String path) {
    List<String> folders = folders(path);
    return IntStream.range(1, folders.size())
        .filter(i -> FLEETS.contains(folders.get(i - 1)) && !COMMON.contains(folders.get(i)))
        .mapToObj(folders::get)
        .reduce((outer, inner) -> inner)
        .or(() -> folders.stream().filter(folder -> folder.matches(STAGE)).findFirst());
  }

  /** A name for the region of an entry, if its path has one. */
  static Optional<String> regionOf(String entry) {
    return clusterOf(entry)
        .or(
            () ->
                folders(entry).stream()
                    .filter(
                        folder ->
                            !Stream.of(Names.from(folder, "base").split("-", -1))
                                .allMatch(word -> word.matches(STRUCTURE + "|" + DELIVERY)))
                    .reduce((outer, inner) -> inner))
        .map(name -> Names.from(name, "main"));
  }

  static boolean mentions(String path, String region) {
    return folders(path).stream().anyMatch(folder -> Names.from(folder, "").equals(region));
  }
}
