package berth.compile.check;

import berth.compile.check.capacity.Capacity;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.model.policy.NodeTemplate;
import berth.model.policy.Pool;
import berth.model.policy.Provenance;
import berth.model.policy.Provenance.Kind;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Verdict;
import berth.model.workload.Workload;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Holds a pool's real nodes against the node that its autoscaler expects. With no node to copy, the
 * autoscaler tries pending pods on that one.
 */
final class ScaleFromZero {
  private final RegionPool pool;
  private final Provenance from;
  private final Nodeset expected;
  private final Set<String> resources;
  private final List<Judged> waiting = new ArrayList<>();
  private final List<Judged> misled = new ArrayList<>();

  /** Those on which the two nodes may differ to some workload. */
  private final Set<String> keys = new TreeSet<>();

  private final Set<String> untoldResources = new TreeSet<>();

  private ScaleFromZero(RegionPool pool, NodeTemplate template) {
    this.pool = pool;
    this.from = pool.declared().provenance();
    this.resources = template.resources();
    List<Taint> taints = new ArrayList<>(template.nodes().taints());
    Stream.concat(pool.gateTaints().stream(), pool.declared().startupTaints().stream())
        .forEach(passing -> taints.removeIf(taint -> taint.key().equals(passing.key())));
    this.expected = template.nodes().tainted(taints);
  }

  static void check(JudgedRegion region, Capacity capacity, Findings findings) {
    Map<Integer, ScaleFromZero> checks = new TreeMap<>();
    for (int i = 0; i < region.pools().size(); i++) {
      Pool pool = region.pools().get(i).declared();
      Optional<NodeTemplate> template = pool.provenance().template();
      if (template.isPresent()
          && (pool.provenance().kind().isKarpenter() || pool.minNodes().orElse(1) == 0)) {
        checks.put(i, new ScaleFromZero(region.pools().get(i), template.get()));
      }
    }
    for (Judged judged : checks.isEmpty() ? List.<Judged>of() : region.workloads()) {
      Workload workload = judged.placed().workload();
      if (judged.verdicts().isEmpty()
          || workload.isDaemon()
          || workload.isDormant()
          || !judged.pod().nodeName().isEmpty()) {
        continue;
      }
      boolean served = false;
      boolean waits = false;
      for (int i = 0; i < judged.verdicts().size(); i++) {
        ScaleFromZero check = checks.get(i);
        boolean grows = check == null || check.growsFor(judged, judged.verdicts().get(i), capacity);
        served |= grows && judged.verdicts().get(i).isSure();
        waits |= !grows;
      }
      if (waits && !served) {
        findings.unproved().add(workload);
      }
    }
    checks.values().forEach(check -> check.report(findings));
  }

  /** False if the pool would take the workload, but stays empty. */
  private boolean growsFor(Judged judged, Verdict real, Capacity capacity) {
    Verdict imagined = judged.judge(expected);
    List<String> untold = new ArrayList<>();
    if (real.isSure() && from.kind().isNodeGroup()) {
      untold.addAll(capacity.requested(judged));
      untold.removeIf(name -> resources.contains(name) || !needsTag(name));
    }
    boolean waits = real.isSure() && (!imagined.mayRun() || !untold.isEmpty());
    if (waits || (!real.mayRun() && imagined.isSure())) {
      (waits ? waiting : misled).add(judged);
      keys.addAll(judged.labelKeys());
      untoldResources.addAll(untold);
    }
    return !waits;
  }

  /** Of another resource that the pool does not declare, a real node may have none either. */
  private boolean needsTag(String resource) {
    return resource.equals(Quantities.STORAGE)
        || (!Set.of(Quantities.CPU, Quantities.MEMORY, Quantities.PODS, "nvidia.com/gpu")
                .contains(resource)
            && pool.declared().size().allocatable().getOrDefault(resource, 0L) > 0);
  }

  private void report(Findings findings) {
    if (waiting.isEmpty() && misled.isEmpty()) {
      return;
    }
    String remedy = from.kind().isKarpenter() ? nodePoolRemedy() : groupRemedy();
    String autoscaler = from.kind().isKarpenter() ? "Karpenter" : "the autoscaler";
    Position at =
        from.definition().position().source().isFile()
            ? from.definition().position()
            : pool.declared().position();
    for (Judged judged : waiting) {
      findings.report(
          judged,
          Diagnostic.of(
              Code.CANNOT_SCALE_UP,
              at,
              "pool "
                  + pool.name()
                  + " would not grow from zero for it: "
                  + autoscaler
                  + " does not know what its nodes have",
              remedy));
    }
    for (Judged judged : misled) {
      findings.report(
          judged,
          Diagnostic.of(
              Code.CANNOT_SCALE_UP,
              at,
              "pool "
                  + pool.name()
                  + " may grow from zero in vain: "
                  + autoscaler
                  + " does not know that its nodes refuse it",
              remedy));
    }
  }

  private String nodePoolRemedy() {
    List<String> steps = new ArrayList<>();
    for (String key : keys) {
      List<String> values = pool.open().valuesOf(key);
      if (!values.isEmpty() && !values.equals(expected.valuesOf(key))) {
        steps.add(
            "to `requirements`: {key: \""
                + key
                + "\", operator: In, values: [\""
                + String.join("\", \"", values)
                + "\"]}");
      }
    }
    untoldTaints().forEach(taint -> steps.add("to `taints`: " + taint.inline()));
    return "Add to `spec.template.spec` of the NodePool, or take it off the declared pool:\n  "
        + String.join("\n  ", steps);
  }

  private String groupRemedy() {
    List<String> tags = new ArrayList<>();
    List<String> other = new ArrayList<>();
    for (String key : keys) {
      List<String> values = pool.open().valuesOf(key);
      if (values.equals(expected.valuesOf(key))) {
        continue;
      }
      Node stated = from.definition().get("labels", key);
      if (stated.isPresent() && !values.contains(stated.text())) {
        other.add(
            "Remove "
                + key
                + " from the node group's `labels`: the cloud gives its nodes another value.");
      } else if (values.size() == 1) {
        tags.add(NodeTemplate.labelTag(key, values.get(0)));
      } else if (values.isEmpty()) {
        other.add(
            "Remove the tag `"
                + NodeTemplate.TAG
                + "label/"
                + key
                + "`, or give the nodes that label.");
      } else {
        other.add(
            "No tag can tell several values of "
                + key
                + ": give each that a workload selects a node group of its own.");
      }
    }
    untoldTaints().forEach(taint -> tags.add(NodeTemplate.taintTag(taint)));
    for (Taint stale : expected.taints()) {
      if (pool.open().taints().stream().noneMatch(taint -> taint.key().equals(stale.key()))) {
        other.add(
            "Remove the tag `"
                + NodeTemplate.TAG
                + "taint/"
                + stale.key()
                + "`, or give the nodes that taint.");
      }
    }
    boolean mustPropagate =
        from.kind() == Kind.MANAGED_NODE_GROUP
            && !tags.isEmpty()
            && !from.definition().get("propagateASGTags").isTrue();
    untoldResources.forEach(
        name -> tags.add(NodeTemplate.TAG + "resources/" + name + ": \"" + amount(name) + "\""));
    if (!tags.isEmpty()) {
      other.add(
          (mustPropagate
                  ? "Give the node group `propagateASGTags: true`, and set these under its `tags`:"
                  : "Set these under the node group's `tags`:")
              + "\n  "
              + String.join("\n  ", tags));
    }
    return String.join(" ", other);
  }

  private List<Taint> untoldTaints() {
    return pool.open().taints().stream()
        .filter(taint -> taint.keepsPodsOff() && !expected.taints().contains(taint))
        .toList();
  }

  /**
   * Unless it is measured, storage is the root volume less the tenth that the kubelet keeps free.
   */
  private String amount(String resource) {
    Long measured = pool.declared().size().allocatable().get(resource);
    long volume = Requirement.integer(from.definition().get("volumeSize").text()).orElse(80);
    return measured == null
        ? Math.max(1, volume * 9 / 10 - 1) + "Gi"
        : Quantities.format(resource, measured);
  }
}
