package berth.view;

import berth.diagnostic.Words;
import berth.emit.Drift;
import berth.emit.OverlaySummary;
import berth.emit.Overlays;
import berth.load.charts.ChartLock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a commit of overlays changes, and for which workloads. It compares the summaries in the
 * overlays themselves, so it needs no history.
 */
public record CommitMessage(String subject, String body) {
  private static final int MOST_ENTRIES = 50;
  private static final int LONGEST_SUBJECT = 72;
  private static final String REMOVED = " is removed: a sync may delete the app\n";

  /** From the text of the old files, by path from the output folder, to the wanted ones. */
  public static CommitMessage between(Map<String, String> old, Overlays wanted) {
    Drift drift = Drift.between(old, wanted);
    SortedSet<String> folders = new TreeSet<>();
    drift.outdated().forEach(path -> folders.add(Overlays.folderOf(path)));
    drift.leftOver().forEach(path -> folders.add(Overlays.folderOf(path)));
    Set<String> removed = drift.removedOverlays();
    SortedSet<String> regions = new TreeSet<>();
    Map<String, List<String>> regionsByEntry = new LinkedHashMap<>();
    for (String folder : folders) {
      String[] names = folder.split("/", 2);
      String entry =
          names.length == 1
              ? regionFiles(folder, drift)
              : names[1]
                  + describe(
                      summaryIn(folder, old),
                      summaryIn(folder, wanted.files()),
                      removed.contains(folder));
      regions.add(names[0]);
      regionsByEntry.computeIfAbsent(entry, k -> new ArrayList<>()).add(names[0]);
    }
    StringBuilder body = new StringBuilder();
    regionsByEntry.entrySet().stream()
        // What may delete an app is never among the entries left out.
        .sorted(Map.Entry.comparingByKey(Comparator.comparing(entry -> !entry.contains(REMOVED))))
        .limit(Math.max(MOST_ENTRIES, removed.size()))
        .forEach(
            entry ->
                body.append(Words.printable(Words.some(entry.getValue(), 8)))
                    .append(": ")
                    .append(entry.getKey())
                    .append('\n'));
    if (regionsByEntry.size() > Math.max(MOST_ENTRIES, removed.size())) {
      body.append("More overlays changed than this message lists.\n");
    }
    String subject = Words.printable("Update placement in " + String.join(", ", regions));
    return new CommitMessage(
        subject.length() > LONGEST_SUBJECT
            ? "Update placement in " + Words.count(regions.size(), "region")
            : subject,
        body.toString().stripTrailing());
  }

  private static String summaryIn(String folder, Map<String, String> files) {
    return files.getOrDefault(
        folder + "/" + Overlays.KUSTOMIZATION,
        files.getOrDefault(folder + "/" + Overlays.VALUES, ""));
  }

  private static String regionFiles(String region, Drift drift) {
    return Stream.concat(drift.outdated().stream(), drift.leftOver().stream())
        .filter(path -> Overlays.folderOf(path).equals(region))
        .map(
            path ->
                path.endsWith("/" + ChartLock.FILE)
                    ? "the pinned charts"
                    : "the gate's configuration")
        .sorted()
        .collect(Collectors.joining(" and ", "", "\n"));
  }

  private static String describe(String before, String after, boolean removed) {
    if (removed) {
      return REMOVED;
    }
    SortedMap<String, List<String>> had = OverlaySummary.read(before);
    SortedMap<String, List<String>> has = OverlaySummary.read(after);
    SortedSet<String> workloads = new TreeSet<>(had.keySet());
    workloads.addAll(has.keySet());
    Map<String, List<String>> workloadsByLines = new LinkedHashMap<>();
    for (String workload : workloads) {
      List<String> old = had.getOrDefault(workload, List.of());
      List<String> now = has.getOrDefault(workload, List.of());
      String lines = only(now, old, "+") + only(old, now, "-");
      if (!lines.isEmpty()) {
        workloadsByLines.computeIfAbsent(lines, k -> new ArrayList<>()).add(workload);
      }
    }
    StringBuilder text =
        new StringBuilder(
                before.isEmpty()
                    ? " (new)"
                    : workloadsByLines.isEmpty() ? " (no workload gains or loses a value)" : "")
            .append('\n');
    workloadsByLines.forEach(
        (lines, names) ->
            text.append("  ")
                .append(Words.printable(Words.some(names, 20)))
                .append('\n')
                .append(lines));
    return text.toString();
  }

  private static String only(List<String> in, List<String> notIn, String sign) {
    StringBuilder lines = new StringBuilder();
    for (String change : in) {
      if (!notIn.contains(change)) {
        lines.append("    ").append(sign).append(' ').append(Words.printable(change)).append('\n');
      }
    }
    return lines.toString();
  }
}
