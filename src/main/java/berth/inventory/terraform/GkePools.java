package berth.inventory.terraform;

import berth.inventory.found.Conventions;
import berth.inventory.found.DefinedPool;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Taint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** The pools of Terraform's Google provider, with what GKE adds to their nodes. */
final class GkePools {
  static final String CLUSTER = "google_container_cluster";
  static final String POOL = "google_container_node_pool";
  static final String SPOT = "cloud.google.com/gke-spot";
  static final String PREEMPTIBLE = "cloud.google.com/gke-preemptible";
  static final String ACCELERATOR = Conventions.GKE_ACCELERATOR;
  static final String SANDBOX = "sandbox.gke.io/runtime";

  private static final String DEFAULT_POOL = "default-pool";
  private static final String GPU = Conventions.NVIDIA_GPU;
  private static final String ARM_TYPES = "(t2a|c4a|n4a|a4x)-.*";
  private static final String GPU_TYPES = "(a2|a3|a4|a4x|g2|g4)-.*";
  private static final String TYPES_THAT_TAKE_GPUS = "(n1|custom)-.*";
  private static final String ZONE = "[a-z]+-[a-z]+[0-9]+-[a-z]";

  private final List<TerraformResource> all;

  GkePools(List<TerraformResource> all) {
    this.all = all;
  }

  List<DefinedPool> pools() {
    List<DefinedPool> pools = new ArrayList<>();
    for (TerraformResource pool : all) {
      if (pool.type().equals(POOL)) {
        Attribute given = pool.values().get("cluster");
        String cluster = TerraformFile.clusterName(given, pool.referred(given, CLUSTER, all));
        Attribute name = pool.values().get("name");
        pools.add(
            read(pool.values(), pool.before(), name, pool.values().get("location"))
                .build(pool, cluster, pool.before().get("name")));
      }
    }
    List<DefinedPool> separate = List.copyOf(pools);
    for (TerraformResource cluster : all) {
      if (cluster.type().equals(CLUSTER) && !cluster.values().get("enable_autopilot").isTrue()) {
        pools.addAll(inline(cluster, separate));
      }
    }
    return pools;
  }

  /**
   * A cluster also lists the pools that are resources of their own, as they were before the plan.
   */
  private List<DefinedPool> inline(TerraformResource resource, List<DefinedPool> separate) {
    Attribute cluster = resource.values();
    String clusterName = cluster.get("name").text();
    boolean removesDefault = cluster.get("remove_default_node_pool").isTrue();
    Set<String> passedOver = new HashSet<>(removesDefault ? Set.of(DEFAULT_POOL) : Set.of());
    for (DefinedPool pool : separate) {
      if (pool.cluster().equals(clusterName)) {
        passedOver.add(pool.formerName());
        passedOver.addAll(pool.pool().labels().getOrDefault(Conventions.GKE_POOL, List.of()));
      }
    }
    passedOver.remove("");
    List<DefinedPool> pools = new ArrayList<>();
    for (Attribute pool : cluster.get("node_pool").items()) {
      Attribute name = pool.get("name");
      Attribute before =
          resource.before().get("node_pool").items().stream()
              .filter(one -> one.get("name").text().equals(name.text()))
              .findFirst()
              .orElse(pool.replacedBy(null));
      if (!passedOver.contains(name.text())) {
        Attribute config =
            (name.text().equals(DEFAULT_POOL) && changesDefaultPool(resource) ? cluster : pool)
                .block("node_config");
        pools.add(
            read(
                    pool,
                    config,
                    before,
                    name,
                    zones(pool.get("node_locations"), cluster.get("location")))
                .build(resource, clusterName, name));
      }
    }
    if (cluster.get("node_pool").isUnknown() && !removesDefault) {
      Attribute name = cluster.replacedBy(DEFAULT_POOL);
      pools.add(
          read(
                  cluster,
                  cluster.block("node_config"),
                  resource.before(),
                  name,
                  clusterZones(cluster))
              .build(resource, clusterName, name));
    }
    return pools;
  }

  /** A plan changes it through the cluster's own {@code node_config}, and lists it as it was. */
  private static boolean changesDefaultPool(TerraformResource cluster) {
    Attribute after = cluster.values().block("node_config");
    return cluster.before().isPresent()
        && after.isPresent()
        && !Objects.equals(
            after.value().value(), cluster.before().block("node_config").value().value());
  }

  private PoolBuilder read(Attribute pool, Attribute before, Attribute name, Attribute location) {
    return read(
        pool, pool.block("node_config"), before, name, zones(pool.get("node_locations"), location));
  }

  private PoolBuilder read(
      Attribute pool,
      Attribute config,
      Attribute before,
      Attribute name,
      Optional<List<String>> zones) {
    PoolBuilder built = new PoolBuilder(Conventions.GKE_POOL, name, pool.get("name_prefix"));
    built.labels(config.get("labels"), before.block("node_config").get("labels"));
    built.label(Nodeset.ZONE, zones);
    Optional<String> type = type(config);
    built.machines(type.map(List::of), ARM_TYPES);
    built.label(SPOT, config.get("spot"), flag -> flag.equals("true") ? flag : "");
    built.label(PREEMPTIBLE, config.get("preemptible"), flag -> flag.equals("true") ? flag : "");
    // Terraform leaves the image unknown unless it is set, and the default runs Linux.
    boolean windows =
        config.get("image_type").text().toUpperCase(Locale.ROOT).startsWith("WINDOWS");
    if (!config.get("image_type").isUnknown()) {
      built.label(Nodeset.OS, windows ? "windows" : "linux");
    }
    built.label(
        SANDBOX, config.block("sandbox_config"), any -> isSandboxed(config) ? "gvisor" : "");
    accelerators(config, type, built);
    built.allocatable(Quantities.PODS, pool.get("max_pods_per_node").count());
    built.taints(config.get("taint"), Set.of());
    Attribute effective = config.get("effective_taints");
    boolean retyped = before.isPresent() && !type.equals(type(before.block("node_config")));
    if (effective.isPresent() && !config.get("taint").isUnknown()) {
      // In a plan this list is still the old one, with any taint that the plan takes away.
      Set<String> outdated = new HashSet<>(retyped ? Set.of(GPU, Nodeset.ARCH) : Set.of());
      for (Attribute either : List.of(config, before.block("node_config"))) {
        either.get("taint").items().forEach(one -> outdated.add(one.get("key").text()));
      }
      built.taints(effective, outdated);
    }
    if (!effective.isPresent() || retyped) {
      addedTaints(config, type, windows, built);
    }
    counts(pool, zones.map(List::size).orElse(0), built);
    return built;
  }

  private static Optional<String> type(Attribute config) {
    Attribute type = config.get("machine_type");
    return type.isUnknown()
        ? Optional.empty()
        : Optional.of(type.text().isEmpty() ? "e2-medium" : type.text());
  }

  private static boolean isSandboxed(Attribute config) {
    return config.block("sandbox_config").isPresent();
  }

  private static boolean hasGpus(Attribute config) {
    return type(config).orElse("").matches(GPU_TYPES)
        || config.block("guest_accelerator").get("count").count().orElse(0) > 0;
  }

  private static boolean mayHaveGpus(Attribute config) {
    return hasGpus(config)
        || (config.block("guest_accelerator").get("count").isUnknown()
            && type(config).map(type -> type.matches(TYPES_THAT_TAKE_GPUS)).orElse(true));
  }

  private static void accelerators(Attribute config, Optional<String> type, PoolBuilder built) {
    Attribute card = config.block("guest_accelerator");
    int count = card.get("count").count().orElse(0);
    if (count > 0) {
      built.label(ACCELERATOR, card.get("type"), TerraformResource::lastPart);
      Attribute sharing = card.block("gpu_sharing_config");
      Attribute partition = card.get("gpu_partition_size");
      // A partitioned card counts as several, by a table of NVIDIA's.
      if (!partition.isUnknown()
          && partition.text().isEmpty()
          && !sharing.get("max_shared_clients_per_gpu").isUnknown()) {
        built.allocatable(
            GPU,
            OptionalInt.of(
                count * Math.max(1, sharing.get("max_shared_clients_per_gpu").count().orElse(1))));
      }
    } else if (mayHaveGpus(config) || type.isEmpty()) {
      built.label(ACCELERATOR, Optional.empty());
    }
  }

  /** What GKE will add to a pool that it has yet to make. */
  private void addedTaints(
      Attribute config, Optional<String> type, boolean windows, PoolBuilder built) {
    // GKE taints GPU nodes only where the cluster has others for its own pods.
    boolean others =
        TerraformResource.ofType(POOL, all).stream()
            .anyMatch(one -> !mayHaveGpus(one.values().block("node_config")));
    if (hasGpus(config) && others) {
      built.taint(GPU, "present", Taint.NO_SCHEDULE);
    } else if (mayHaveGpus(config)) {
      built.mayHaveTaint(GPU);
    }
    Attribute behavior = config.block("taint_config").get("architecture_taint_behavior");
    if (!behavior.text().equals("NONE") && type.map(one -> one.matches(ARM_TYPES)).orElse(true)) {
      if (type.isEmpty() || behavior.isUnknown()) {
        built.mayHaveTaint(Nodeset.ARCH);
      } else {
        built.taint(Nodeset.ARCH, "arm64", Taint.NO_SCHEDULE);
      }
    }
    if (isSandboxed(config)) {
      built.taint(SANDBOX, "gvisor", Taint.NO_SCHEDULE);
    } else if (config.block("sandbox_config").isUnknown()) {
      built.mayHaveTaint(SANDBOX);
    }
    if (windows) {
      built.taint(Conventions.WINDOWS_TAINT, "windows", Taint.NO_SCHEDULE);
    }
  }

  /**
   * All counts are per zone, except the totals. The provider gives 0 for the pair that is not set.
   */
  private static void counts(Attribute pool, int zones, PoolBuilder built) {
    Attribute scaling = pool.block("autoscaling");
    Attribute total = scaling.get("total_max_node_count");
    if (total.isUnknown() || total.count().orElse(0) > 0) {
      built.nodes(scaling.get("total_min_node_count").count(), total.count());
    } else if (scaling.isPresent()) {
      built.nodes(
          times(scaling.get("min_node_count"), zones), times(scaling.get("max_node_count"), zones));
    } else {
      Attribute count =
          pool.get("node_count").isPresent() || pool.get("node_count").isUnknown()
              ? pool.get("node_count")
              : pool.get("initial_node_count");
      built.nodes(times(count, zones), times(count, zones));
    }
  }

  private static OptionalInt times(Attribute perZone, int zones) {
    return zones == 0 || perZone.count().isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(perZone.count().getAsInt() * zones);
  }

  /** A pool that names no zones has its cluster's. Empty if those are not yet known. */
  private Optional<List<String>> zones(Attribute own, Attribute location) {
    if (!own.texts().equals(Optional.of(List.<String>of()))) {
      return own.texts();
    }
    List<TerraformResource> clusters =
        TerraformResource.ofType(CLUSTER, all).stream()
            .filter(
                one ->
                    !location.isPresent()
                        || one.values().get("location").text().equals(location.text()))
            .toList();
    if (clusters.size() == 1) {
      return clusterZones(clusters.get(0).values());
    }
    return Optional.of(location.text().matches(ZONE) ? List.of(location.text()) : List.of());
  }

  /** A zonal cluster's own zone is not among its {@code node_locations}. */
  private static Optional<List<String>> clusterZones(Attribute cluster) {
    String location = cluster.get("location").text();
    return cluster
        .get("node_locations")
        .texts()
        .map(
            more ->
                Stream.concat(more.stream(), Stream.of(location).filter(one -> one.matches(ZONE)))
                    .distinct()
                    .sorted()
                    .toList());
  }
}
