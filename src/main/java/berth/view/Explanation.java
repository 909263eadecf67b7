package berth.view;

import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.check.capacity.Capacity;
import berth.compile.check.capacity.Seats;
import berth.compile.resolve.Decision;
import berth.compile.resolve.Decision.Outcome;
import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Words;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Preference;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.scheduling.Verdict;
import berth.model.workload.WorkloadId;
import berth.view.Table.Cell;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** For one workload: where each of its values comes from, and what each pool says to it. */
public record Explanation(RegionPlan region, String label, Judged judged) implements Report {
  @Override
  public String text(Style style) {
    StringBuilder text = new StringBuilder(style.bold(Words.printable(title()))).append('\n');
    for (Field field : Field.values()) {
      Table table = new Table();
      for (Decision decision : decisions(field)) {
        String value = (inEffect(decision) ? "  " : "  not ") + decision.given().setting();
        table.add(
            List.of(
                inEffect(decision) ? Cell.plain(value) : new Cell(value, style::dim),
                new Cell(origin(decision) + "  " + decision.given().position(), style::dim)));
      }
      if (!decisions(field).isEmpty()) {
        text.append('\n').append(field).append('\n').append(table);
      }
      if (field == Field.REQUIRED_AFFINITY
          && decisions(field).stream().filter(Explanation::inEffect).count() > 1) {
        text.append("  together: ")
            .append(Words.printable(judged.placed().placement().required().toString()))
            .append('\n');
      }
    }
    Table pools = new Table();
    for (int i = 0; i < judged.verdicts().size(); i++) {
      Verdict verdict = judged.verdicts().get(i);
      pools.add(
          List.of(
              Cell.plain("  " + pool(i).name()),
              Matrix.cell(verdict.fit(), style),
              Cell.plain(reason(i))));
    }
    text.append(judged.verdicts().isEmpty() ? "\n" + whyNotJudged() + "\n" : "\npools\n" + pools);
    Capacity capacity = new Capacity(region.judged());
    Table requests = new Table();
    Map<String, Long> amounts = capacity.requests(judged).orElseGet(TreeMap::new);
    amounts.forEach(
        (name, amount) ->
            requests.add(
                List.of(Cell.plain("  " + name), Cell.plain(Quantities.format(name, amount)))));
    Map<String, Seats> seats = capacity.seats(judged);
    text.append(amounts.isEmpty() || seats.isEmpty() ? "" : "\nrequests\n" + requests);
    Table counts = new Table();
    seats.forEach(
        (pool, count) ->
            counts.add(List.of(Cell.plain("  " + pool), Cell.plain(count.toString()))));
    return text.append(seats.isEmpty() ? "" : "\nseats\n" + counts).toString();
  }

  private String title() {
    List<String> roles = judged.placed().platformRole().roles();
    return label
        + " of app "
        + judged.placed().app()
        + " in "
        + region.name()
        + (roles.isEmpty() ? "" : " (roles: " + String.join(", ", roles) + ")");
  }

  private String whyNotJudged() {
    return "Placement was not checked: "
        + (region.gating().pools().isEmpty()
            ? "the region declares no pools."
            : "berth cannot see these pods.");
  }

  private RegionPool pool(int index) {
    return region.gating().pools().get(index);
  }

  private String reason(int index) {
    Verdict verdict = judged.verdicts().get(index);
    boolean waits = pool(index).isGated() && verdict.mayRun() && !passesGate(pool(index));
    return verdict.reason() + (waits ? ", once the gate has opened" : "");
  }

  private boolean passesGate(RegionPool pool) {
    List<Toleration> tolerations = judged.placed().placement().tolerations();
    return pool.gateTaints().stream()
        .allMatch(taint -> tolerations.stream().anyMatch(one -> one.tolerates(taint)));
  }

  private List<Decision> decisions(Field field) {
    return judged.placed().decisions().stream()
        .filter(decision -> decision.given().setting().field() == field)
        .toList();
  }

  private static boolean inEffect(Decision decision) {
    return decision.outcome() == Outcome.KEPT || decision.outcome() == Outcome.ADDED;
  }

  private Optional<String> route(Decision decision) {
    Placed placed = judged.placed();
    return region.apps().stream()
        .filter(app -> app.name().equals(placed.app()) && decision.outcome() == Outcome.ADDED)
        .flatMap(app -> app.routeOf(placed.workload(), decision.given().setting()).stream())
        .findFirst();
  }

  private String source(Decision decision) {
    return decision.given().origin()
        + route(decision).map(route -> ", through " + route).orElse("");
  }

  private String origin(Decision decision) {
    return "from "
        + source(decision)
        + switch (decision.outcome()) {
          case KEPT, ADDED -> "";
          case REDUNDANT -> ": it has that already";
          case OVERRIDDEN -> ": overridden";
          case OUTRANKED -> ": a higher priority wins";
          case YIELDED -> ": the profile's choice wins";
          case WITHHELD -> ": `accept` leaves the workload as it is";
        };
  }

  @Override
  public String markdown() {
    StringBuilder text = new StringBuilder("### " + Markdown.code(title()) + "\n\n");
    text.append(Markdown.header(List.of("Field", "Value", "Outcome", "From", "Line")));
    for (Field field : Field.values()) {
      for (Decision decision : decisions(field)) {
        SourcedSetting given = decision.given();
        text.append(
            Markdown.row(
                List.of(
                    field.toString(),
                    Markdown.code(given.setting().toString()),
                    decision.outcome().id(),
                    Markdown.code(source(decision)),
                    Markdown.code(given.position().toString()))));
      }
    }
    text.append('\n')
        .append(
            judged.verdicts().isEmpty()
                ? whyNotJudged() + "\n"
                : Markdown.header(List.of("Pool", "Verdict", "Why")));
    for (int i = 0; i < judged.verdicts().size(); i++) {
      text.append(
          Markdown.row(
              List.of(
                  Markdown.code(pool(i).name()),
                  judged.verdicts().get(i).fit().id(),
                  Markdown.code(reason(i)))));
    }
    Map<String, Seats> seats = new Capacity(region.judged()).seats(judged);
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
    for (Decision decision : judged.placed().decisions()) {
      SourcedSetting given = decision.given();
      Map<String, Object> value =
          Nodes.map(
              "field",
              given.setting().field().toString(),
              "value",
              given.setting().toString(),
              "outcome",
              decision.outcome().id(),
              "from",
              given.origin());
      route(decision).ifPresent(route -> value.put("through", route));
      values.add(DiagnosticData.placed(value, given.position()));
    }
    Map<String, Object> reasons = Nodes.map();
    for (int i = 0; i < judged.verdicts().size(); i++) {
      reasons.put(pool(i).name(), reason(i));
    }
    Map<String, Object> workload = outline(region, label, judged, new Capacity(region.judged()));
    workload.putAll(Nodes.map("reasons", reasons, "values", values));
    return Nodes.map("region", region.name(), "workload", workload);
  }

  /** A workload's final placement, verdicts and seats, as JSON. */
  static Map<String, Object> outline(
      RegionPlan region, String label, Judged judged, Capacity capacity) {
    Placed placed = judged.placed();
    WorkloadId id = placed.workload().id();
    Placement placement = placed.placement();
    Map<String, Object> verdicts = Nodes.map();
    for (int i = 0; i < judged.verdicts().size(); i++) {
      verdicts.put(region.gating().pools().get(i).name(), judged.verdicts().get(i).fit().id());
    }
    Map<String, Object> counts = Nodes.map();
    capacity.seats(judged).forEach((pool, count) -> counts.put(pool, SeatData.of(count)));
    Map<String, Object> outline =
        Nodes.map(
            "app",
            placed.app(),
            "workload",
            label,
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
    capacity
        .requests(judged)
        .ifPresent(requests -> outline.put("requests", SeatData.quantities(requests)));
    return outline;
  }
}
