package berth.view.diff;

import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.view.Report;
import berth.view.Style;
import berth.view.diff.Change.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What changes from one plan to another. It reads nothing but the two plans. */
public final class Diff implements Report {
  /** A change, and all the regions that have it. */
  record Entry(Change change, List<String> regions) {}

  private final Origin origin;
  private final int regionCount;
  private final List<Entry> entries;

  private Diff(Origin origin, int regionCount, List<Entry> entries) {
    this.origin = origin;
    this.regionCount = regionCount;
    this.entries = entries;
  }

  /**
   * Compares two plans.
   *
   * @param alsoRemoved overlays that go, as {@code region/app}, which a broken old plan may lack
   */
  public static Diff between(Origin origin, Plan before, Plan after, Set<String> alsoRemoved) {
    Map<Change, SortedSet<String>> found = new LinkedHashMap<>();
    Set<String> regions = new TreeSet<>();
    Lists.pair(
        byName(before),
        byName(after),
        (region, was, is) -> {
          regions.add(region);
          boolean unknown = was.isEmpty() && origin.state() == Origin.State.BROKEN;
          for (Change change :
              RegionChanges.between(was, is, unknown ? Status.UNKNOWN : Status.ADDED)) {
            found.computeIfAbsent(change, k -> new TreeSet<>()).add(region);
          }
        });
    for (String overlay : new TreeSet<>(alsoRemoved)) {
      String[] names = overlay.split("/", 2);
      regions.add(names[0]);
      found
          .computeIfAbsent(new Change.Overlay(names[1], Status.REMOVED), k -> new TreeSet<>())
          .add(names[0]);
    }
    return new Diff(origin, regions.size(), fold(joinVariants(found)));
  }

  private static Map<String, RegionPlan> byName(Plan plan) {
    Map<String, RegionPlan> regions = new TreeMap<>();
    plan.regions().forEach(region -> regions.put(region.name(), region));
    return regions;
  }

  /** Details stay where all the regions agree on them. */
  private static Map<Change, SortedSet<String>> joinVariants(Map<Change, SortedSet<String>> found) {
    Map<Change, Integer> variants = new HashMap<>();
    found.keySet().forEach(change -> variants.merge(change.essence(), 1, Integer::sum));
    Map<Change, SortedSet<String>> joined = new LinkedHashMap<>();
    found.forEach(
        (change, regions) -> {
          Change key = variants.getOrDefault(change.essence(), 1) > 1 ? change.essence() : change;
          joined.computeIfAbsent(key, k -> new TreeSet<>()).addAll(regions);
        });
    return joined;
  }

  /** Joins the workloads that change alike in the same regions, and puts the alerts first. */
  private static List<Entry> fold(Map<Change, SortedSet<String>> found) {
    Map<Entry, List<String>> names = new LinkedHashMap<>();
    found.forEach(
        (change, regions) -> {
          if (change instanceof Change.Workloads workloads) {
            Entry nameless = new Entry(workloads.named(List.of()), List.copyOf(regions));
            names.computeIfAbsent(nameless, k -> new ArrayList<>()).addAll(workloads.names());
          } else {
            names.put(new Entry(change, List.copyOf(regions)), List.of());
          }
        });
    List<Entry> entries = new ArrayList<>();
    names.forEach(
        (entry, all) ->
            entries.add(
                entry.change() instanceof Change.Workloads workloads
                    ? new Entry(workloads.named(all), entry.regions())
                    : entry));
    entries.sort(Comparator.comparing(entry -> !entry.change().isAlert()));
    return entries;
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  Origin origin() {
    return origin;
  }

  /** Of the regions that either side has. */
  int regionCount() {
    return regionCount;
  }

  List<Entry> entries() {
    return entries;
  }

  @Override
  public String text(Style style) {
    return DiffText.of(this, style);
  }

  @Override
  public String markdown() {
    return DiffMarkdown.of(this);
  }

  @Override
  public Map<String, Object> json() {
    return DiffJson.of(this);
  }

  @Override
  public Map<String, Object> page() {
    return DiffPage.of(this);
  }
}
