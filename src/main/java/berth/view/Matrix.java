package berth.view;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.check.capacity.Capacity;
import berth.compile.check.capacity.Seats;
import berth.compile.resolve.RegionPool;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Verdict;
import berth.model.scheduling.Verdict.Fit;
import berth.view.Table.Cell;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which pools admit which workloads, region by region. */
public record Matrix(List<RegionPlan> regions, Predicate<AppPlan> shown) implements Report {
  private static final String UNSEEN = "?";

  @Override
  public String text(Style style) {
    List<String> blocks = new ArrayList<>();
    for (RegionPlan region : regions) {
      List<RegionPool> pools = region.gating().pools();
      Table table = new Table();
      List<Cell> header = new ArrayList<>(List.of(new Cell(region.name(), style::bold)));
      pools.forEach(pool -> header.add(new Cell(heading(pool), style::bold)));
      table.add(header);
      Capacity capacity = new Capacity(region.judged());
      for (AppPlan app : apps(region)) {
        table.add(List.of(new Cell("  " + app.name(), style::bold)));
        List<String> labels = app.labels();
        for (int i = 0; i < labels.size(); i++) {
          table.add(row("    " + labels.get(i), app.workloads().get(i), pools, capacity, style));
        }
      }
      blocks.add(
          table
              + String.join(
                  "", legend(region).stream().map(line -> style.dim(line) + "\n").toList()));
    }
    return String.join("\n", blocks);
  }

  private static List<Cell> row(
      String label, Judged judged, List<RegionPool> pools, Capacity capacity, Style style) {
    boolean stranded =
        !judged.verdicts().isEmpty() && judged.verdicts().stream().noneMatch(Verdict::mayRun);
    List<Cell> row =
        new ArrayList<>(List.of(stranded ? new Cell(label, style::red) : Cell.plain(label)));
    Map<String, Seats> seats = shownSeats(judged, capacity);
    for (int i = 0; i < pools.size(); i++) {
      row.add(
          judged.verdicts().isEmpty()
              ? new Cell(UNSEEN, style::yellow)
              : withSeats(
                  cell(judged.verdicts().get(i).fit(), style),
                  seats.get(pools.get(i).name()),
                  style));
    }
    if (stranded) {
      row.add(new Cell("no pool", style::red));
    }
    if (pools.isEmpty()) {
      row.add(Cell.plain(changes(judged)));
    }
    return row;
  }

  /** A DaemonSet's one seat goes without saying, and a bound alone says too little. */
  private static Map<String, Seats> shownSeats(Judged judged, Capacity capacity) {
    Map<String, Seats> seats = capacity.seats(judged);
    seats
        .values()
        .removeIf(
            one ->
                one.perNode().isEmpty()
                    || (judged.placed().workload().isDaemon() && one.perNodeAtMost() > 0));
    return seats;
  }

  private static Cell withSeats(Cell verdict, @Nullable Seats seats, Style style) {
    if (seats == null) {
      return verdict;
    }
    long least = seats.perNode().orElseThrow();
    long most = seats.perNodeAtMost();
    String text = verdict.text() + " (" + least + (least == most ? "" : "-" + most) + ")";
    return new Cell(text, most == 0 ? style::red : verdict.paint());
  }

  static Cell cell(Fit fit, Style style) {
    return switch (fit) {
      case ADMITS -> new Cell("yes", style::green);
      case PARTLY -> new Cell("some", style::yellow);
      case ASSUMED -> new Cell("assumed", style::yellow);
      case REFUSES -> new Cell("-", style::dim);
    };
  }

  private static String changes(Judged judged) {
    List<String> changes =
        judged.placed().changes().stream().map(change -> change.setting().describe()).toList();
    return changes.isEmpty() ? "unchanged" : "+ " + String.join(", ", changes);
  }

  static String heading(RegionPool pool) {
    return pool.name() + (pool.isGated() ? "*" : "");
  }

  private List<String> legend(RegionPlan region) {
    List<String> lines = new ArrayList<>();
    if (region.gating().pools().isEmpty()) {
      return List.of("Placement was not checked: the region declares no pools.");
    }
    for (RegionPool pool : region.gating().pools()) {
      for (Taint taint : pool.gateTaints()) {
        lines.add("* " + pool.name() + " is gated. Its startup taint: " + taint);
      }
    }
    Set<Fit> fits = EnumSet.noneOf(Fit.class);
    boolean unseen = false;
    boolean seated = false;
    Capacity capacity = new Capacity(region.judged());
    for (AppPlan app : apps(region)) {
      for (Judged judged : app.workloads()) {
        unseen |= judged.verdicts().isEmpty();
        seated = seated || !shownSeats(judged, capacity).isEmpty();
        judged.verdicts().forEach(verdict -> fits.add(verdict.fit()));
      }
    }
    if (fits.contains(Fit.PARTLY)) {
      lines.add("some: only some nodes of a mixed pool");
    }
    if (fits.contains(Fit.ASSUMED)) {
      lines.add("assumed: if a label that the pool does not declare matches");
    }
    if (seated) {
      lines.add("(N): how many fit a node");
    }
    if (unseen) {
      lines.add(UNSEEN + ": berth cannot see these pods");
    }
    return lines;
  }

  private List<AppPlan> apps(RegionPlan region) {
    return region.apps().stream().filter(shown).toList();
  }

  @Override
  public String markdown() {
    StringBuilder text = new StringBuilder();
    for (RegionPlan region : regions) {
      List<RegionPool> pools = region.gating().pools();
      List<String> header = new ArrayList<>(List.of("App", "Workload"));
      pools.forEach(pool -> header.add(Markdown.code(heading(pool))));
      header.addAll(pools.isEmpty() ? List.of("Changes") : List.of());
      text.append("### ").append(region.name()).append("\n\n").append(Markdown.header(header));
      Capacity capacity = new Capacity(region.judged());
      for (AppPlan app : apps(region)) {
        List<String> labels = app.labels();
        for (int i = 0; i < labels.size(); i++) {
          List<String> cells = new ArrayList<>(List.of(app.name(), Markdown.code(labels.get(i))));
          List<Cell> row = row("", app.workloads().get(i), pools, capacity, Style.PLAIN);
          for (Cell cell : row.subList(1, header.size() - 1)) {
            cells.add(pools.isEmpty() ? Markdown.code(cell.text()) : cell.text());
          }
          text.append(Markdown.row(cells));
        }
      }
      legend(region).forEach(line -> text.append('\n').append(Markdown.code(line)).append('\n'));
      text.append('\n');
    }
    return text.toString();
  }

  @Override
  public Map<String, Object> json() {
    List<Object> all = new ArrayList<>();
    for (RegionPlan region : regions) {
      List<Object> workloads = new ArrayList<>();
      Capacity capacity = new Capacity(region.judged());
      for (AppPlan app : apps(region)) {
        List<String> labels = app.labels();
        for (int i = 0; i < labels.size(); i++) {
          workloads.add(
              Explanation.outline(region, labels.get(i), app.workloads().get(i), capacity));
        }
      }
      all.add(
          Nodes.map("name", region.name(), "pools", poolsAsJson(region), "workloads", workloads));
    }
    return Nodes.map("regions", all);
  }

  static List<Object> poolsAsJson(RegionPlan region) {
    List<Object> pools = new ArrayList<>();
    for (RegionPool pool : region.gating().pools()) {
      List<String> taints = pool.gateTaints().stream().map(Taint::toString).toList();
      pools.add(Nodes.map("name", pool.name(), "gated", pool.isGated(), "startupTaints", taints));
    }
    return pools;
  }
}
