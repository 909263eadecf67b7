package berth.emit;

import berth.compile.Plan.AppPlan;
import berth.model.scheduling.SourcedSetting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The summary at the top of an overlay's kustomization: what each workload gets, and from which
 * rule. Reviewers read it, and commit messages compare it with the last one.
 */
public final class OverlaySummary {
  private static final String CHANGE = "  + ";
  private static final String FROM = "  <- ";

  private OverlaySummary() {}

  static String write(AppPlan app) {
    Map<String, StringBuilder> workloadsByChanges = new LinkedHashMap<>();
    add(app, "", workloadsByChanges);
    return text(workloadsByChanges);
  }

  /** Each workload is named after its app. */
  static String writeAll(List<AppPlan> apps) {
    Map<String, StringBuilder> workloadsByChanges = new LinkedHashMap<>();
    apps.forEach(app -> add(app, app.name() + ": ", workloadsByChanges));
    return text(workloadsByChanges);
  }

  private static void add(
      AppPlan app, String prefix, Map<String, StringBuilder> workloadsByChanges) {
    List<String> labels = app.labels();
    for (int i = 0; i < labels.size(); i++) {
      StringBuilder changes = new StringBuilder();
      for (SourcedSetting change : app.workloads().get(i).placed().changes()) {
        changes.append(
            Comments.line(CHANGE + change.setting().describe() + FROM + change.origin()));
      }
      if (!changes.isEmpty()) {
        workloadsByChanges
            .computeIfAbsent(changes.toString(), k -> new StringBuilder(Comments.BLANK))
            .append(Comments.line(prefix + labels.get(i)));
      }
    }
  }

  private static String text(Map<String, StringBuilder> workloadsByChanges) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, StringBuilder> group : workloadsByChanges.entrySet()) {
      text.append(group.getValue()).append(group.getKey());
    }
    return text.toString();
  }

  /** The changes by workload, without their rules, from a kustomization's text. */
  public static SortedMap<String, List<String>> read(String kustomization) {
    SortedMap<String, List<String>> changes = new TreeMap<>();
    List<String> group = new ArrayList<>();
    for (String line : kustomization.lines().skip(1).takeWhile(l -> l.startsWith("#")).toList()) {
      if (line.length() <= 2) {
        group = new ArrayList<>();
      } else if (line.startsWith(CHANGE, 2) && line.contains(FROM)) {
        group.add(line.substring(2 + CHANGE.length(), line.indexOf(FROM)));
      } else {
        changes.put(line.substring(2), group);
      }
    }
    return changes;
  }
}
