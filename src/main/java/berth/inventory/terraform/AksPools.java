package berth.inventory.terraform;

import berth.inventory.found.Conventions;
import berth.inventory.found.DefinedPool;
import berth.inventory.found.Unknowns;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pools of Terraform's Azure provider, with what AKS adds to their nodes. */
final class AksPools {
  static final String CLUSTER = "azurerm_kubernetes_cluster";
  static final String POOL = "azurerm_kubernetes_cluster_node_pool";
  static final String PRIORITY = "kubernetes.azure.com/scalesetpriority";

  private static final String MODE = "kubernetes.azure.com/mode";
  private static final String CRITICAL_ONLY = "CriticalAddonsOnly";
  private static final String ARM_TYPES = "(?i)standard_[a-z]+[0-9]+[a-z]*p[a-z]*_v[0-9]+";
  private static final Pattern TAINT = Pattern.compile("([^=:]+)(?:=([^:]*))?:(\\w+)");

  private AksPools() {}

  static List<DefinedPool> pools(List<TerraformResource> all) {
    List<DefinedPool> pools = new ArrayList<>();
    for (TerraformResource resource : all) {
      Attribute values = resource.values();
      if (resource.type().equals(POOL)) {
        Attribute id = values.get("kubernetes_cluster_id");
        List<TerraformResource> clusters = resource.referred(id, CLUSTER, all);
        PoolBuilder built =
            read(
                values,
                resource.before(),
                clusters.size() == 1 ? clusters.get(0).values().get("location").text() : "");
        built.label(
            MODE,
            values.get("mode"),
            mode -> mode.isEmpty() ? "user" : mode.toLowerCase(Locale.ROOT));
        pools.add(
            built.build(
                resource, TerraformFile.clusterName(id, clusters), resource.before().get("name")));
      } else if (resource.type().equals(CLUSTER)
          && !values.get("default_node_pool").items().isEmpty()) {
        PoolBuilder built =
            read(
                values.block("default_node_pool"),
                resource.before().block("default_node_pool"),
                values.get("location").text());
        built.label(MODE, "system");
        pools.add(
            built.build(
                resource,
                values.get("name").text(),
                resource.before().block("default_node_pool").get("name")));
      }
    }
    return pools;
  }

  private static PoolBuilder read(Attribute pool, Attribute before, String location) {
    PoolBuilder built =
        new PoolBuilder(Conventions.AKS_POOL, pool.get("name"), pool.replacedBy(null));
    built.label("agentpool", pool.get("name"), name -> name);
    built.labels(pool.get("node_labels"), before.get("node_labels"));
    Attribute size = pool.get("vm_size");
    built.machines(
        size.text().isEmpty() ? Optional.empty() : Optional.of(List.of(size.text())), ARM_TYPES);
    built.label(
        Nodeset.OS, pool.get("os_type"), type -> type.equals("Windows") ? "windows" : "linux");
    String region = location.toLowerCase(Locale.ROOT).replace(" ", "");
    Optional<List<String>> zones = pool.get("zones").texts();
    built.label(
        Nodeset.ZONE,
        zones
            .filter(all -> all.isEmpty() || !region.isEmpty())
            .map(all -> all.stream().map(zone -> region + "-" + zone).toList()));
    taints(pool.get("node_taints"), built);
    Attribute priority = pool.get("priority");
    built.label(PRIORITY, priority, value -> value.equals("Spot") ? "spot" : "");
    taintIf(priority, "Spot", new Taint(PRIORITY, "spot", Taint.NO_SCHEDULE), built);
    taintIf(
        pool.get("only_critical_addons_enabled"),
        "true",
        new Taint(CRITICAL_ONLY, "true", Taint.NO_SCHEDULE),
        built);
    built.allocatable(Quantities.PODS, pool.get("max_pods").count());
    // The provider renamed the switch in version 4.
    Attribute scales =
        pool.get("enable_auto_scaling").isPresent()
            ? pool.get("enable_auto_scaling")
            : pool.get("auto_scaling_enabled");
    if (scales.isTrue()) {
      built.nodes(pool.get("min_count").count(), pool.get("max_count").count());
    } else if (!scales.isUnknown()) {
      built.nodes(pool.get("node_count").count(), pool.get("node_count").count());
    }
    return built;
  }

  private static void taints(Attribute list, PoolBuilder built) {
    if (list.texts().isEmpty()) {
      built.mayHaveTaint(Unknowns.ANY);
    }
    for (Attribute taint : list.items()) {
      if (taint.isPresent()) {
        Matcher parts = TAINT.matcher(taint.text());
        built.require(parts.matches(), "taint");
        built.taint(parts.group(1), Objects.requireNonNullElse(parts.group(2), ""), parts.group(3));
      }
    }
  }

  private static void taintIf(Attribute setting, String value, Taint taint, PoolBuilder built) {
    if (setting.isUnknown()) {
      built.mayHaveTaint(taint.key());
    } else if (setting.text().equals(value)) {
      built.taint(taint.key(), taint.value(), taint.effect());
    }
  }
}
