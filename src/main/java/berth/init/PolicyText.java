package berth.init;

import berth.diagnostic.Words;
import berth.inventory.found.Conventions;
import berth.inventory.found.Flow;
import berth.inventory.found.FoundPool;
import berth.inventory.found.PoolText;
import berth.model.policy.Cluster;
import berth.model.scheduling.Toleration;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Map;

/** Writes a region as the commented policy that its owners go on to edit. */
final class PolicyText {
  /** Hidden, because every other JSON file among the policies is read as one. */
  static final String SCHEMA_FILE = ".schema.json";

  private final StringBuilder text = new StringBuilder();
  private final RegionDraft region;

  private PolicyText(RegionDraft region) {
    this.region = region;
  }

  static String of(RegionDraft region) {
    PolicyText policy = new PolicyText(region);
    policy.comment(0, "yaml-language-server: $schema=./" + SCHEMA_FILE);
    policy.field(0, "apiVersion", "berth/v1");
    policy.field(0, "kind", "Region");
    policy.field(0, "metadata", Map.of("name", region.name()));
    policy.line(0, "spec:");
    region.entry().ifPresent(policy::entry);
    if (region.entry().isEmpty() || !region.apps().isEmpty()) {
      policy.apps();
    }
    policy.pools();
    policy.rules();
    policy.prePuller();
    if (region.onyxia()) {
      policy.section("Users may change these values at launch, as before. `locked` enforces them.");
      policy.field(1, "onyxia", Map.of("mode", "default"));
    }
    if (region.entry().isEmpty()) {
      policy.section("To generate the objects that deploy the overlays, for Flux or for Argo CD:");
      policy.comment(1, "sync: {flux: {}}");
      policy.comment(1, "sync: {argocd: {repoURL: URL}}");
    }
    return policy.text.toString();
  }

  private void entry(EntryDraft entry) {
    comment(1, "The folder that Flux or Argo CD syncs first. berth follows all that it leads to.");
    field(1, "entry", entry.path());
    if (!entry.repositories().isEmpty()) {
      section("No remote of this checkout, but the paths that are synced from it are here.");
      block(1, "repositories", entry.repositories());
    }
    if (entry.listsClusters()) {
      section("For the cluster generators of ApplicationSets: this cluster's Secret in Argo CD.");
      comment(1, "cluster:");
      comment(1, "  name: " + Cluster.LOCAL.name());
      comment(1, "  server: " + Cluster.LOCAL.server());
      comment(1, "  labels: {environment: production}");
      comment(1, "  annotations: {}");
    }
  }

  private void apps() {
    comment(1, "What the cluster runs. `base` is a folder with a kustomization, from the project");
    comment(1, "root; `namespace` says where objects without one are deployed.");
    if (region.apps().isEmpty()) {
      comment(1, "For example: apps: {hub: {base: bases/hub, namespace: jhub}}");
    }
    line(1, region.apps().isEmpty() ? "apps: {}" : "apps:");
    region.apps().forEach(app -> field(2, app.name(), app.toValue()));
  }

  private void pools() {
    PoolDrafts pools = region.pools();
    if (pools.all().isEmpty()) {
      section("With the node pools declared, berth proves that every workload has one.");
      comment(1, "pools:");
      comment(1, "  users:");
      comment(1, "    labels: {pool: users}");
      comment(1, "    taints: [{key: dedicated, value: user, effect: NoSchedule}]");
      return;
    }
    if (!pools.files().isEmpty()) {
      section("berth reads the pools from these files on every run. `pools` can add to them.");
      field(1, "poolsFrom", pools.files());
    }
    if (!pools.written().isEmpty()) {
      section(
          pools.written().stream().anyMatch(pool -> pool.nodes().isEmpty())
              ? "From Terraform. `berth check --against` compares them with a later plan."
              : "From the node list. Add the pools that had no nodes at the time.");
      line(
          1,
          pools.written().stream().allMatch(PoolDrafts::isWrittenAsComment)
              ? "# pools:"
              : "pools:");
      pools.written().forEach(this::pool);
    }
    if (pools.written().stream()
        .anyMatch(
            pool ->
                Conventions.MANAGED_LABELS.stream()
                    .anyMatch(
                        key ->
                            pool.labels().containsKey(key)
                                || pool.unknown().labels().contains(key)))) {
      section("On GKE, EKS and AKS, a pod that requests a GPU tolerates the taint of that name.");
      field(1, "extendedResourceToleration", true);
    }
  }

  private void pool(FoundPool pool) {
    String off = PoolDrafts.isWrittenAsComment(pool) ? "# " : "";
    line(
        2,
        off
            + Flow.of(pool.name())
            + ":"
            + (pool.nodes().isEmpty() ? "" : " # " + Words.count(pool.nodes().size(), "node")));
    pool.remarks().forEach(remark -> comment(3, remark));
    if (!pool.unknown().isEmpty()) {
      comment(3, "Not known yet: " + pool.unknown());
    }
    PoolText.fields(pool).forEach(field -> line(2, off + "  " + field));
    if (!pool.gates().isEmpty()) {
      List<String> awaited =
          region.pullers().entrySet().stream()
              .filter(
                  puller ->
                      pool.gates().stream()
                          .anyMatch(gate -> gate.key().endsWith("/" + puller.getValue())))
              .map(Map.Entry::getKey)
              .toList();
      boolean all = awaited.isEmpty() || awaited.size() == region.pullers().size();
      line(2, off + "  " + untilThereIsAPuller() + "gated: " + Flow.of(all ? true : awaited));
    }
  }

  private void rules() {
    section("Placement for single services. `berth explain` lists what there is to match.");
    if (region.rules().isEmpty()) {
      String app = region.apps().isEmpty() ? "hub" : region.apps().get(0).name();
      String pool = region.pools().all().isEmpty() ? "users" : region.pools().all().get(0).name();
      comment(1, "rules:");
      comment(
          1,
          "  - "
              + Flow.of(
                  Nodes.map(
                      "name",
                      app + "-nodes",
                      "match",
                      Map.of("apps", List.of(app)),
                      "pools",
                      List.of(pool))));
      return;
    }
    line(1, "rules:");
    for (RuleDraft rule : region.rules()) {
      comment(2, "From " + rule.origin() + ".");
      line(2, "- name: " + Flow.of(rule.name()));
      rule.scope().forEach((key, value) -> field(3, key, value));
      rule.settings().forEach((key, value) -> block(3, key, value));
    }
  }

  private void prePuller() {
    if (!region.exclusive().isEmpty()) {
      section("The gate's taint: berth refuses to let anything but the image pullers tolerate it.");
      comment(
          1, "An open node no longer shows it, so see that each gated pool says `gated: true`.");
      String off = untilThereIsAPuller();
      line(1, off + "prePuller:");
      line(1, off + "  extraTolerations:");
      for (Toleration toleration : region.exclusive()) {
        line(1, off + "    - " + Flow.of(toleration.toValue()));
      }
    } else if (!region.pullers().isEmpty()) {
      section("To keep users off a new node until their images are there, give its pool");
      comment(1, "`gated: true`, and let berth configure nidhogg:");
      comment(1, "prePuller: {gate: nidhogg}");
    }
  }

  /** A gate with no puller to open it would not compile. */
  private String untilThereIsAPuller() {
    return region.pullers().isEmpty() ? "# " : "";
  }

  /** A list's items and a map's fields each get a line. */
  private void block(int depth, String key, Object value) {
    if (value instanceof List<?> items) {
      line(depth, Flow.of(key) + ":");
      items.forEach(item -> line(depth + 1, "- " + Flow.of(item)));
    } else if (value instanceof Map<?, ?> fields) {
      line(depth, Flow.of(key) + ":");
      fields.forEach((name, field) -> block(depth + 1, (String) name, field));
    } else {
      field(depth, key, value);
    }
  }

  private void section(String heading) {
    text.append('\n');
    comment(1, heading);
  }

  private void field(int depth, String key, Object value) {
    line(depth, Flow.of(key) + ": " + Flow.of(value));
  }

  private void comment(int depth, String words) {
    line(depth, "# " + Words.printable(words));
  }

  private void line(int depth, String content) {
    text.append("  ".repeat(depth)).append(content).append('\n');
  }
}
