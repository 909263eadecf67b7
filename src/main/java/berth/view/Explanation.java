package berth.view;

import berth.compile.check.capacity.Seats;
import berth.compile.resolve.Placed;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Preference;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.workload.WorkloadId;
import berth.view.Table.Cell;
import berth.view.WorkloadResult.Answer;
import berth.view.WorkloadResult.Value;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * For one workload: where each of its values comes from, and what each pool says to it.
 *
 * @param width the most characters in a line of text
 */
public record Explanation(WorkloadResult workload, int width) implements Report {
  @Override
  public String text(Style style) {
    StringBuilder text = new StringBuilder(Wrap.lines("", title(), width, style::bold));
    for (Field field : Field.values()) {
      text.append(section(field.toString(), values(field, style)));
      if (field == Field.REQUIRED_AFFINITY) {
        workload
            .joinedAffinity()
            .ifPresent(
                all -> text.append(Wrap.lines("  ", "together: " + all, width, line -> line)));
      }
    }
    text.append(
        workload.answers().isEmpty()
            ? "\n" + Wrap.lines("", whyNotJudged(), width, line -> line)
            : section("pools", pools(style)));
    Map<String, Seats> seats = workload.seats();
    if (seats.isEmpty()) {
      return text.toString();
    }
    Table requests = new Table();
    workload
        .requests()
        .orElseGet(TreeMap::new)
        .forEach(
            (name, amount) ->
                requests.add(
                    List.of(Cell.plain("  " + name), Cell.plain(Quantities.format(name, amount)))));
    Table counts = new Table();
    seats.forEach(
        (pool, count) ->
            counts.add(List.of(Cell.plain("  " + pool), Cell.plain(count.toString()))));
    return text + section("requests", requests) + section("seats", counts);
  }

  private String section(String heading, Table table) {
    String rows = table.within(width);
    return rows.isEmpty() ? "" : "\n" + heading + "\n" + rows;
  }

  private Table values(Field field, Style style) {
    Table table = new Table();
    for (Value value : workload.values(field)) {
      SourcedSetting given = value.given();
      String why = value.inEffect() ? "" : ": " + value.whySetAside();
      table.add(
          List.of(
              value.inEffect()
                  ? Cell.plain("  " + given.setting())
                  : new Cell("  not " + given.setting(), style::dim),
              new Cell("from " + value.source() + why + "  " + given.position(), style::dim)));
    }
    return table;
  }

  private Table pools(Style style) {
    Table pools = new Table();
    for (Answer answer : workload.answers()) {
      pools.add(
          List.of(
              Cell.plain("  " + answer.pool().name()),
              Matrix.cell(answer.verdict().fit(), style),
              Cell.plain(answer.reason())));
    }
    return pools;
  }

  private String title() {
    List<String> roles = workload.placed().platformRole().roles();
    return workload.label()
        + " of app "
        + workload.app()
        + " in "
        + workload.region()
        + (roles.isEmpty() ? "" : " (roles: " + String.join(", ", roles) + ")");
  }

  private String whyNotJudged() {
    return "Placement was not checked: "
        + (workload.status() == WorkloadResult.Status.UNCHECKED
            ? "the region declares no pools."
            : "berth cannot see these pods.");
  }

  @Override
  public String markdown() {
    StringBuilder text = new StringBuilder("### " + Markdown.code(title()) + "\n\n");
    text.append(Markdown.header(List.of("Field", "Value", "Outcome", "From", "Line")));
    for (Field field : Field.values()) {
      for (Value value : workload.values(field)) {
        SourcedSetting given = value.given();
        text.append(
            Markdown.row(
                List.of(
                    field.toString(),
                    Markdown.code(given.setting().toString()),
                    value.outcome().id(),
                    Markdown.code(value.source()),
                    Markdown.code(given.position().toString()))));
      }
    }
    text.append('\n')
        .append(
            workload.answers().isEmpty()
                ? whyNotJudged() + "\n"
                : Markdown.header(List.of("Pool", "Verdict", "Why")));
    for (Answer answer : workload.answers()) {
      text.append(
          Markdown.row(
              List.of(
                  Markdown.code(answer.pool().name()),
                  answer.verdict().fit().id(),
                  Markdown.code(answer.reason()))));
    }
    Map<String, Seats> seats = workload.seats();
    text.append(
        seats.isEmpty() ? "" : "\n" + Markdown.header(List.of("Pool", "Seats", "Limited by")));
    seats.forEach(
        (pool, count) ->
            text.append(
                Markdown.row(
                    List.of(
                        Markdown.code(pool), count.counts(), Markdown.code(count.limitedBy())))));
    return text.toString();
  }

  @Override
  public Map<String, Object> json() {
    List<Object> values = new ArrayList<>();
    for (Value value : workload.values()) {
      SourcedSetting given = value.given();
      Map<String, Object> fields =
          Nodes.map(
              "field",
              given.setting().field().toString(),
              "value",
              given.setting().toString(),
              "outcome",
              value.outcome().id(),
              "from",
              given.origin());
      value.route().ifPresent(route -> fields.put("through", route));
      values.add(DiagnosticData.placed(fields, given.position()));
    }
    Map<String, Object> reasons = Nodes.map();
    workload.answers().forEach(answer -> reasons.put(answer.pool().name(), answer.reason()));
    Map<String, Object> outline = outline(workload);
    outline.putAll(Nodes.map("reasons", reasons, "values", values));
    return Nodes.map("region", workload.region(), "workload", outline);
  }

  @Override
  public Map<String, Object> page() {
    return Map.of(
        "start",
        Nodes.map(
            "region", workload.region(), "app", workload.app(), "workload", workload.label()));
  }

  /** A workload's final placement, verdicts and seats, as JSON. */
  static Map<String, Object> outline(WorkloadResult workload) {
    Placed placed = workload.placed();
    WorkloadId id = placed.workload().id();
    Placement placement = placed.placement();
    Map<String, Object> verdicts = Nodes.map();
    workload.answers().forEach(one -> verdicts.put(one.pool().name(), one.verdict().fit().id()));
    Map<String, Object> counts = Nodes.map();
    workload.seats().forEach((pool, count) -> counts.put(pool, SeatData.of(count)));
    Map<String, Object> outline =
        Nodes.map(
            "app",
            placed.app(),
            "workload",
            workload.label(),
            "kind",
            id.kind(),
            "namespace",
            id.namespaceOrDefault(),
            "name",
            id.name(),
            "part",
            id.part(),
            "roles",
            placed.platformRole().roles(),
            "tolerations",
            placement.tolerations().stream().map(Toleration::toValue).toList(),
            "nodeSelector",
            placement.nodeSelector(),
            "requiredTerms",
            placement.required().toValue(),
            "preferredTerms",
            placement.preferred().stream().map(Preference::toValue).toList(),
            "pools",
            verdicts,
            "seats",
            counts);
    workload
        .requests()
        .ifPresent(requests -> outline.put("requests", SeatData.quantities(requests)));
    return outline;
  }
}
