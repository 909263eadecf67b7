package berth.view;

import berth.compile.resolve.RegionPool;
import berth.view.Table.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A region whose matrix is too wide for the terminal: each workload with the pools that admit it.
 * An app's workloads with equal rows share an entry.
 */
record PoolLists(RegionResult region, Style style, int width) {
  private static final String INDENT = "  ";

  String text() {
    StringBuilder text = new StringBuilder(line(0, region.name(), style::bold));
    region
        .byApp()
        .forEach(
            (app, workloads) -> {
              Map<String, List<String>> alike = new LinkedHashMap<>();
              for (WorkloadResult one : workloads) {
                alike.computeIfAbsent(entry(one), k -> new ArrayList<>()).add(one.label());
              }
              text.append(line(1, app, style::bold));
              alike.forEach(
                  (entry, labels) ->
                      text.append(line(2, String.join(", ", labels), UnaryOperator.identity()))
                          .append(entry));
            });
    return text.toString();
  }

  private String entry(WorkloadResult workload) {
    if (region.pools().isEmpty()) {
      return line(4, Matrix.changes(workload), UnaryOperator.identity());
    }
    if (workload.answers().isEmpty()) {
      return line(4, Matrix.UNSEEN, style::yellow);
    }
    if (workload.isRefusedByAll()) {
      return line(4, "no pool", style::red);
    }
    Map<String, Set<String>> pools = new LinkedHashMap<>();
    Map<String, Cell> cells = new HashMap<>();
    for (WorkloadResult.Answer answer : workload.answers()) {
      if (answer.verdict().mayRun()) {
        Cell cell = Matrix.cell(workload, answer, style);
        cells.put(cell.text(), cell);
        pools
            .computeIfAbsent(cell.text(), k -> new LinkedHashSet<>())
            .add(Matrix.heading(answer.pool()));
      }
    }
    StringBuilder entry = new StringBuilder();
    pools.forEach(
        (answer, names) ->
            entry.append(
                line(
                    4,
                    answer + ": " + shortest(names),
                    Objects.requireNonNull(cells.get(answer)).paint())));
    return entry.toString();
  }

  private String shortest(Set<String> pools) {
    List<String> others = new ArrayList<>();
    for (RegionPool pool : region.pools()) {
      if (!pools.contains(Matrix.heading(pool))) {
        others.add(Matrix.heading(pool));
      }
    }
    String listed = String.join(", ", pools);
    String excepted = "every pool" + (others.isEmpty() ? "" : " but " + String.join(", ", others));
    return excepted.length() < listed.length() && others.size() < pools.size() ? excepted : listed;
  }

  private String line(int depth, String text, UnaryOperator<String> paint) {
    return Wrap.lines(INDENT.repeat(depth), text, width, paint);
  }
}
