package berth.view.diff;

import berth.view.SeatData;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A diff for programs. docs/diff.md describes the fields. */
final class DiffJson {
  private DiffJson() {}

  static Map<String, Object> of(Diff diff) {
    Origin origin = diff.origin();
    Map<String, Object> from =
        Nodes.map(
            "ref",
            origin.ref(),
            "commit",
            origin.commit(),
            "state",
            id(origin.state()),
            "compared",
            origin.compared());
    if (!origin.error().isEmpty()) {
      from.put("error", origin.error());
    }
    return Nodes.map(
        "from", from, "changes", diff.entries().stream().map(DiffJson::entry).toList());
  }

  private static Map<String, Object> entry(Diff.Entry entry) {
    Map<String, Object> json = fields(entry.change());
    json.putAll(Nodes.map("alert", entry.change().isAlert(), "regions", entry.regions()));
    return json;
  }

  private static Map<String, Object> fields(Change change) {
    if (change instanceof Change.Overlay overlay) {
      return Nodes.map("type", "overlay", "app", overlay.app(), "status", id(overlay.status()));
    } else if (change instanceof Change.Workloads workloads) {
      return workloads(workloads);
    } else if (change instanceof Change.ChartUpgrade chart) {
      return Nodes.map(
          "type",
          "chart",
          "app",
          chart.app(),
          "release",
          chart.release(),
          "before",
          chart.before(),
          "after",
          chart.after());
    } else if (change instanceof Change.Pool pool) {
      return withLists(
          Nodes.map("type", "pool", "pool", pool.name(), "status", id(pool.status())),
          pool.gained(),
          pool.lost());
    } else if (change instanceof Change.StartupTaints taints) {
      return withLists(
          Nodes.map("type", "startup-taints", "pool", taints.pool()),
          taints.gained(),
          taints.lost());
    } else if (change instanceof Change.GateCloses gate) {
      return gateCloses(gate);
    } else if (change instanceof Change.AgentLeaves agent) {
      return Nodes.map(
          "type",
          "agent-leaves",
          "app",
          agent.app(),
          "agent",
          agent.agent(),
          "pools",
          agent.pools());
    } else if (change instanceof Change.Seating seating) {
      return Nodes.map(
          "type",
          "seats",
          "app",
          seating.app(),
          "seats",
          seating.seats().stream().map(DiffJson::seats).toList());
    } else if (change instanceof Change.Sync sync) {
      return withLists(
          Nodes.map("type", "sync", "status", id(sync.status())), sync.gained(), sync.lost());
    }
    Change.File file = (Change.File) change;
    return Nodes.map("type", "file", "file", file.name(), "status", id(file.status()));
  }

  private static Map<String, Object> withLists(
      Map<String, Object> json, List<?> gained, List<?> lost) {
    json.put("gained", gained);
    json.put("lost", lost);
    return json;
  }

  private static Map<String, Object> seats(Change.SeatChange change) {
    return Nodes.map(
        "workload", change.workload(),
        "pool", change.pool(),
        "before", SeatData.of(change.before()),
        "after", SeatData.of(change.after()));
  }

  private static Map<String, Object> gateCloses(Change.GateCloses gate) {
    return Nodes.map(
        "type",
        "gate-closes",
        "app",
        gate.app(),
        "puller",
        gate.puller(),
        "pools",
        gate.pools(),
        "maxUnavailable",
        gate.maxUnavailable(),
        "certain",
        gate.certain());
  }

  private static Map<String, Object> workloads(Change.Workloads change) {
    Map<String, Object> json =
        Nodes.map("type", "workloads", "app", change.app(), "workloads", change.names());
    json.put("status", id(change.status()));
    withLists(json, values(change.gained()), values(change.lost()));
    change.poolsBefore().ifPresent(pools -> json.put("poolsBefore", pools));
    change.poolsAfter().ifPresent(pools -> json.put("poolsAfter", pools));
    change
        .rollout()
        .ifPresent(
            rollout ->
                json.putAll(
                    Nodes.map("effect", id(rollout.effect()), "cause", id(rollout.cause()))));
    return json;
  }

  private static List<Map<String, Object>> values(List<Change.Value> values) {
    return values.stream()
        .map(
            one ->
                Nodes.map(
                    "field",
                    one.field().toString(),
                    "value",
                    one.value(),
                    "base",
                    one.inBase(),
                    "rules",
                    one.rules()))
        .toList();
  }

  private static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
