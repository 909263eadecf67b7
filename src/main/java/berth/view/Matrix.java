package berth.view;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.capacity.Seats;
import berth.compile.resolve.RegionPool;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Verdict.Fit;
import berth.view.Table.Cell;
import berth.view.WorkloadResult.Answer;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which pools admit which workloads, region by region.
 *
 * @param width the most characters in a line of text
 */
public record Matrix(List<RegionResult> regions, int width) implements Report {
  static final String UNSEEN = "?";

  @Override
  public String text(Style style) {
    List<String> blocks = new ArrayList<>();
    for (RegionResult region : regions) {
      Table table = table(region, style);
      boolean fits = table.width() <= width;
      StringBuilder block =
          new StringBuilder(fits ? table.toString() : new PoolLists(region, style, width).text());
      legend(region, !fits).forEach(line -> block.append(Wrap.lines("", line, width, style::dim)));
      blocks.add(block.toString());
    }
    return String.join("\n", blocks);
  }

  private static Table table(RegionResult region, Style style) {
    Table table = new Table();
    List<Cell> header = new ArrayList<>(List.of(new Cell(region.name(), style::bold)));
    region.pools().forEach(pool -> header.add(new Cell(heading(pool), style::bold)));
    table.add(header);
    region
        .byApp()
        .forEach(
            (app, workloads) -> {
              table.add(List.of(new Cell("  " + app, style::bold)));
              for (WorkloadResult workload : workloads) {
                boolean stranded = workload.isRefusedByAll();
                String label = "    " + workload.label();
                List<Cell> row = new ArrayList<>(cells(region, workload, style));
                row.add(0, stranded ? new Cell(label, style::red) : Cell.plain(label));
                if (stranded) {
                  row.add(new Cell("no pool", style::red));
                }
                table.add(row);
              }
            });
    return table;
  }

  private static List<Cell> cells(RegionResult region, WorkloadResult workload, Style style) {
    if (region.pools().isEmpty()) {
      return List.of(Cell.plain(changes(workload)));
    }
    return workload.answers().isEmpty()
        ? Collections.nCopies(region.pools().size(), new Cell(UNSEEN, style::yellow))
        : workload.answers().stream().map(answer -> cell(workload, answer, style)).toList();
  }

  /** A DaemonSet's one seat goes without saying, and a bound alone says too little. */
  private static Optional<Seats> shownSeats(WorkloadResult workload, Answer answer) {
    boolean daemon = workload.placed().workload().isDaemon();
    return answer
        .seats()
        .filter(seats -> seats.perNode().isPresent() && !(daemon && seats.perNodeAtMost() > 0));
  }

  static Cell cell(WorkloadResult workload, Answer answer, Style style) {
    Cell verdict = cell(answer.verdict().fit(), style);
    Optional<Seats> seats = shownSeats(workload, answer);
    if (seats.isEmpty()) {
      return verdict;
    }
    long least = seats.get().perNode().orElseThrow();
    long most = seats.get().perNodeAtMost();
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

  static String changes(WorkloadResult workload) {
    List<String> changes =
        workload.placed().changes().stream().map(change -> change.setting().describe()).toList();
    return changes.isEmpty() ? "unchanged" : "+ " + String.join(", ", changes);
  }

  static String heading(RegionPool pool) {
    return pool.name() + (pool.isGated() ? "*" : "");
  }

  private static List<String> legend(RegionResult region, boolean folded) {
    if (region.pools().isEmpty()) {
      return List.of("Placement was not checked: the region declares no pools.");
    }
    List<String> lines = gates(region, folded);
    Set<Fit> fits = EnumSet.noneOf(Fit.class);
    boolean unseen = false;
    boolean seated = false;
    for (WorkloadResult workload : region.workloads()) {
      unseen |= workload.answers().isEmpty();
      for (Answer answer : workload.answers()) {
        seated |= shownSeats(workload, answer).isPresent();
        fits.add(answer.verdict().fit());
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

  /** Folded, the pools with the same taint share a line. */
  private static List<String> gates(RegionResult region, boolean folded) {
    List<String> lines = new ArrayList<>();
    Map<Taint, List<String>> byTaint = new LinkedHashMap<>();
    for (RegionPool pool : region.pools()) {
      for (Taint taint : pool.gateTaints()) {
        if (folded) {
          byTaint.computeIfAbsent(taint, k -> new ArrayList<>()).add(pool.name());
        } else {
          lines.add(gate(List.of(pool.name()), taint));
        }
      }
    }
    byTaint.forEach((taint, pools) -> lines.add(gate(pools, taint)));
    return lines;
  }

  private static String gate(List<String> pools, Taint taint) {
    String are = pools.size() == 1 ? " is gated. Its" : " are gated. Their";
    return "* " + String.join(", ", pools) + are + " startup taint: " + taint;
  }

  @Override
  public String markdown() {
    StringBuilder text = new StringBuilder();
    for (RegionResult region : regions) {
      List<RegionPool> pools = region.pools();
      List<String> header = new ArrayList<>(List.of("App", "Workload"));
      pools.forEach(pool -> header.add(Markdown.code(heading(pool))));
      header.addAll(pools.isEmpty() ? List.of("Changes") : List.of());
      text.append("### ").append(region.name()).append("\n\n").append(Markdown.header(header));
      for (WorkloadResult workload : region.workloads()) {
        List<String> row =
            new ArrayList<>(List.of(workload.app(), Markdown.code(workload.label())));
        for (Cell cell : cells(region, workload, Style.PLAIN)) {
          row.add(pools.isEmpty() ? Markdown.code(cell.text()) : cell.text());
        }
        text.append(Markdown.row(row));
      }
      legend(region, false)
          .forEach(line -> text.append('\n').append(Markdown.code(line)).append('\n'));
      text.append('\n');
    }
    return text.toString();
  }

  @Override
  public Map<String, Object> json() {
    List<Object> all = new ArrayList<>();
    for (RegionResult region : regions) {
      List<?> workloads = region.workloads().stream().map(Explanation::outline).toList();
      all.add(
          Nodes.map(
              "name", region.name(), "pools", poolsAsJson(region.plan()), "workloads", workloads));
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
