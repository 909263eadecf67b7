package berth.view;

import berth.compile.check.capacity.NodeFill;
import berth.compile.resolve.RegionPool;
import berth.model.policy.Pool;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Taint;
import berth.model.workload.Workload;
import berth.view.WorkloadResult.Answer;
import berth.view.WorkloadResult.Value;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Results as the page's script reads them. A fleet repeats the same values and answers many times,
 * so each stands once in a shared list, and a workload has its index.
 */
final class PageData {
  private final Map<Object, Integer> shared = new LinkedHashMap<>();

  List<Object> shared() {
    return List.copyOf(shared.keySet());
  }

  private int share(Object value) {
    return shared.computeIfAbsent(value, k -> shared.size());
  }

  Map<String, Object> region(RegionResult region) {
    return Nodes.map(
        "name", region.name(),
        "pools", region.pools().stream().map(PageData::pool).toList(),
        "workloads", region.workloads().stream().map(this::workload).toList(),
        "unjudged", new Unjudged(List.of(region.plan().unjudged())).json());
  }

  private static Map<String, Object> pool(RegionPool pool) {
    Pool declared = pool.declared();
    List<String> labels = new ArrayList<>();
    pool.open().labels().forEach((key, values) -> labels.add(key + "=" + String.join("|", values)));
    Map<String, Object> data =
        Nodes.map(
            "name", pool.name(),
            "at", declared.position().toString(),
            "types", declared.size().instanceTypes(),
            "labels", labels,
            "taints", texts(pool.open().taints()),
            "gateTaints", texts(pool.gateTaints()),
            "startupTaints", texts(declared.startupTaints()));
    declared.minNodes().ifPresent(count -> data.put("minNodes", count));
    declared.maxNodes().ifPresent(count -> data.put("maxNodes", count));
    return data;
  }

  private static List<String> texts(List<Taint> taints) {
    return taints.stream().map(Taint::toString).toList();
  }

  private Map<String, Object> workload(WorkloadResult result) {
    Workload workload = result.placed().workload();
    List<Integer> answers = new ArrayList<>();
    for (int i = 0; i < result.answers().size(); i++) {
      answers.add(share(answer(result, i)));
    }
    Map<String, Object> data =
        Nodes.map(
            "app", result.app(),
            "label", result.label(),
            "subject", result.placed().toString(),
            "namespace", workload.id().namespace(),
            "roles", result.placed().platformRole().roles(),
            "daemon", workload.isDaemon(),
            "status", result.status().name().toLowerCase(Locale.ROOT),
            "values", result.values().stream().map(value -> share(value(value))).toList(),
            "answers", answers);
    result.joinedAffinity().ifPresent(affinity -> data.put("joinedAffinity", affinity));
    result.requests().ifPresent(requests -> data.put("requests", amounts(requests)));
    return data;
  }

  private static List<String> amounts(Map<String, Long> requests) {
    List<String> amounts = new ArrayList<>();
    requests.forEach((name, amount) -> amounts.add(name + " " + Quantities.format(name, amount)));
    return amounts;
  }

  private Map<String, Object> value(Value value) {
    return Nodes.map(
        "field", value.given().setting().field().toString(),
        "value", value.given().setting().toString(),
        "source", share(value.source()),
        "at", value.given().position().toString(),
        "setAside", value.whySetAside());
  }

  private static Map<String, Object> answer(WorkloadResult workload, int pool) {
    Answer answer = workload.answers().get(pool);
    Map<String, Object> data =
        Nodes.map("fit", answer.verdict().fit().id(), "reason", answer.reason());
    answer
        .seats()
        .ifPresent(
            seats -> {
              Map<String, Object> counts = SeatData.of(seats);
              counts.put("counts", seats.counts());
              data.put("seats", counts);
            });
    workload.fill(pool).ifPresent(fill -> data.put("fill", fill(fill)));
    return data;
  }

  private static Map<String, Object> fill(NodeFill fill) {
    List<Object> shares = new ArrayList<>();
    for (NodeFill.Share share : fill.shares()) {
      String resource = share.resource();
      double all = Math.max(1, share.allocatable());
      shares.add(
          Nodes.map(
              "resource", resource,
              "request", Quantities.format(resource, share.request()),
              "taken", Quantities.format(resource, share.taken()),
              "allocatable", Quantities.format(resource, share.allocatable()),
              "estimated", share.estimated(),
              "podPerMille", Math.round(1000 * (share.request() / all)),
              "takenPerMille", Math.round(1000 * (share.taken() / all))));
    }
    return Nodes.map("type", fill.type(), "whole", fill.whole(), "shares", shares);
  }
}
