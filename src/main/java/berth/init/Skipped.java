package berth.init;

import berth.diagnostic.Words;
import berth.render.helm.Chart;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The folders that {@code init} found and did not take, each with the reason. */
final class Skipped {
  private final SortedMap<String, String> reasons = new TreeMap<>();

  /** The first reason for a folder stands, and speaks for the folders in it. */
  void add(String folder, String reason) {
    if (reasons.keySet().stream().noneMatch(outer -> folder.startsWith(outer + "/"))) {
      reasons.putIfAbsent(folder, reason);
    }
  }

  /** Adds what is neither among the deployed files nor a part of something else that is skipped. */
  void addTheRest(ProjectScan scan, Set<Path> deployed, boolean hasEntry) {
    String unnamed = "No sync object under the entry names them";
    Set<Path> known = new HashSet<>(deployed);
    for (Path base : scan.outermost()) {
      if (!ProjectScan.isAmong(base, deployed)) {
        add(scan.name(base), hasEntry ? unnamed : "Would hold its own overlay");
        known.addAll(scan.filesOf(base, false));
      }
    }
    for (Path component : scan.components()) {
      if (!ProjectScan.isAmong(component, known)) {
        add(scan.name(component), "Components that nothing includes");
        known.addAll(scan.filesOf(component, false));
      }
    }
    for (Path chart : scan.charts()) {
      if (!known.contains(chart.resolve(Chart.METADATA))) {
        add(
            scan.name(chart),
            hasEntry
                ? "Helm charts, which count if a release names them"
                : "Helm charts; an app can name one with `chart`");
      }
    }
    Set<Path> inUse = new HashSet<>();
    known.forEach(file -> inUse.add(ProjectScan.folderOf(file)));
    for (Path file : scan.manifests()) {
      Path folder = ProjectScan.folderOf(file);
      // The root is where a node list is saved.
      if (!inUse.contains(folder) && !scan.name(folder).equals(".")) {
        add(
            scan.name(folder),
            hasEntry ? unnamed : "No kustomization; `kustomize create --autodetect` writes one");
      }
    }
    scan.unsearched()
        .forEach(
            folder ->
                add(scan.name(folder), "Hidden, or a folder for dependencies or build output"));
  }

  SortedMap<String, String> byFolder() {
    return reasons;
  }

  /** Empty if nothing was skipped. */
  String text() {
    Map<String, StringBuilder> byReason = new LinkedHashMap<>();
    reasons.forEach(
        (folder, reason) ->
            byReason
                .computeIfAbsent(
                    reason, key -> new StringBuilder("  " + Words.printable(key) + ":\n"))
                .append("    " + Words.printable(folder) + "\n"));
    return reasons.isEmpty()
        ? ""
        : "Skipped "
            + Words.count(reasons.size(), "folder")
            + ":\n"
            + String.join("", byReason.values());
  }
}
