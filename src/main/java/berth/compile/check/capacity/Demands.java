package berth.compile.check.capacity;

import berth.compile.check.DeployedObjects.Deployed;
import berth.compile.check.Judged;
import berth.compile.check.JudgedRegion;
import berth.model.scheduling.Pod;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the pods of one region ask for, once its LimitRanges and RuntimeClasses have acted. */
final class Demands {
  private static final Set<String> BUILT_IN_GROUPS = Set.of("", "apps", "batch");

  private final Map<Workload, Manifest> sources;
  private final Map<String, List<LimitRange>> ranges = new HashMap<>();
  private final Map<String, Node> overheads = new HashMap<>();
  private final Map<Workload, Demand> known = new HashMap<>();

  Demands(JudgedRegion region) {
    sources = region.sources();
    for (Deployed range : region.objects().ofKind("", "LimitRange")) {
      ranges
          .computeIfAbsent(
              range.namespace().isEmpty() ? "default" : range.namespace(), key -> new ArrayList<>())
          .addAll(LimitRange.read(range.manifest()));
    }
    for (Deployed runtime : region.objects().ofKind("node.k8s.io", "RuntimeClass")) {
      overheads.put(runtime.manifest().name(), runtime.node().get("overhead", "podFixed"));
    }
  }

  Demand of(Judged judged) {
    return known.computeIfAbsent(judged.placed().workload(), this::compute);
  }

  private Demand compute(Workload workload) {
    Optional<Node> seen = workload.pod().flatMap(Pod::spec);
    if (seen.isEmpty()) {
      return Demand.UNKNOWN;
    }
    Node spec = seen.get();
    if (workload.pod().orElseThrow().partial()
        || spec.get("containers").items().isEmpty()
        || isCompletedByController(workload, spec)) {
      return PodRequests.atLeast(spec);
    }
    Node runtime = spec.get("runtimeClassName");
    if (runtime.text().isEmpty() && !ranges.containsKey(workload.id().namespaceOrDefault())) {
      return workload.fact(Demand.class, () -> admitted(workload, spec, runtime));
    }
    return admitted(workload, spec, runtime);
  }

  private Demand admitted(Workload workload, Node spec, Node runtime) {
    return PodRequests.of(
        spec,
        ranges.getOrDefault(workload.id().namespaceOrDefault(), List.of()),
        runtime.text().isEmpty()
            ? Optional.of(new Node.Missing(spec.position()))
            : Optional.ofNullable(overheads.get(runtime.text())));
  }

  /**
   * A custom kind's containers may be additions to its controller's, as Prometheus's are, or
   * patches of them, which need no image.
   */
  private boolean isCompletedByController(Workload workload, Node spec) {
    Manifest source = sources.get(workload);
    if (source == null
        || BUILT_IN_GROUPS.contains(source.group())
        || !source.kind().equals(workload.id().kind())) {
      return false;
    }
    return spec.equals(source.node().get("spec"))
        || spec.get("containers").items().stream().anyMatch(one -> one.get("image").isNull());
  }
}
