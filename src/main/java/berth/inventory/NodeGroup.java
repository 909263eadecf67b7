package berth.inventory;

import berth.diagnostic.Diagnostics;
import berth.model.policy.KubeletSettings;
import berth.model.policy.KubernetesShapes;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.policy.Provenance;
import berth.model.policy.Provenance.Kind;
import berth.model.scheduling.InstanceType;
import berth.model.scheduling.Machine;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Provisioning;
import berth.model.scheduling.Taint;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** One node group of eksctl, with eksctl's defaults and with what EKS adds. */
final class NodeGroup {
  private static final int DEFAULT_COUNT = 2;
  private static final String CAPACITY_TYPE = "eks.amazonaws.com/capacityType";
  private static final Set<String> MACHINE_KEYS = Set.of(Nodeset.TYPE, Nodeset.ARCH);

  private final Node cluster;
  private final Node group;
  private final boolean managed;
  private final PoolFields fields;
  private final SortedMap<String, List<String>> labels = new TreeMap<>();
  private final Set<String> unknown = new TreeSet<>();
  private final List<String> gaps = new ArrayList<>();

  NodeGroup(Node cluster, Node group, boolean managed, Diagnostics faults) {
    this.cluster = cluster;
    this.group = group;
    this.managed = managed;
    this.fields = new PoolFields(faults);
  }

  Pool pool() {
    fields.refuseSlips(
        group,
        List.of(
            "labels",
            "taints",
            "instanceType",
            "instanceTypes",
            "availabilityZones",
            "minSize",
            "maxSize"));
    String name = fields.text(group.get("name"), KubernetesShapes.PLAIN_NAME);
    fields.labels(group.get("labels")).forEach((key, value) -> put(key, List.of(value)));
    put(CloudLabels.CLUSTER, List.of(cluster.get("metadata", "name").text()));
    put(CloudLabels.GROUP, List.of(name));
    if (managed) {
      put(CloudLabels.MANAGED_GROUP, List.of(name));
      put(CAPACITY_TYPE, List.of(capacityType()));
    }
    SortedMap<String, List<String>> stated = new TreeMap<>(labels);
    GroupTypes types = GroupTypes.of(group, managed, fields);
    List<Machine> machines = types.named().stream().map(NodeGroup::machine).toList();
    addWhatTheCloudSets(types, machines);
    List<Taint> taints = taints();
    Nodeset nodes =
        new Nodeset(
            labels,
            taints.stream().filter(taint -> !isStartup(taint)).toList(),
            new Provisioning(
                false,
                new TreeMap<>(),
                Set.of(),
                unknown,
                CloudLabels.ALIASES,
                machines.isEmpty() ? Set.of() : MACHINE_KEYS,
                machines,
                Optional.empty(),
                ""));
    OptionalInt desired = fields.count(group.get("desiredCapacity"), "minNodes");
    OptionalInt min =
        group.get("minSize").isPresent()
            ? fields.count(group.get("minSize"), "minNodes")
            : group.get("desiredCapacity").isPresent() ? desired : OptionalInt.of(DEFAULT_COUNT);
    OptionalInt max =
        group.get("maxSize").isPresent()
            ? fields.count(group.get("maxSize"), "maxNodes")
            : (group.get("desiredCapacity").isPresent() ? desired : min)
                .stream().map(count -> Math.max(1, count)).findFirst();
    if (min.orElse(0) > max.orElse(Integer.MAX_VALUE)) {
      fields.refuse(group.get("minSize"), "`minSize` is above `maxSize`", "Correct one of them.");
    }
    return Pool.imported(
        name,
        nodes,
        managed ? CloudLabels.MANAGED_GROUP : CloudLabels.GROUP,
        new PoolSize(
            types.possible(),
            new TreeMap<>(),
            new TreeMap<>(),
            KubeletSettings.read(group.get("kubeletExtraConfig"), group.get("maxPodsPerNode"))),
        min,
        max,
        taints.stream().filter(NodeGroup::isStartup).toList(),
        group.get("name").position(),
        new Provenance(
            managed ? Kind.MANAGED_NODE_GROUP : Kind.NODE_GROUP,
            group,
            fields.lines(),
            gaps,
            Optional.of(GroupTemplate.of(cluster, group, managed, stated, nodes)),
            cluster.get("fargateProfiles").items().stream()
                .flatMap(profile -> profile.get("selectors").items().stream())
                .toList()));
  }

  private void put(String key, List<String> values) {
    if (values.isEmpty() || values.stream().anyMatch(PoolFields::isVariable)) {
      labels.remove(key);
      unknown.add(key);
    } else {
      labels.put(key, values.stream().distinct().sorted().toList());
    }
  }

  private String capacityType() {
    if (group.get("instanceMarketOptions", "marketType").text().equals("capacity-block")) {
      return "CAPACITY_BLOCK";
    }
    return group.get("spot").isTrue() ? "SPOT" : "ON_DEMAND";
  }

  private void addWhatTheCloudSets(GroupTypes types, List<Machine> machines) {
    // The cloud controller overwrites a label for the type that the group gives by itself.
    if (!types.named().isEmpty()) {
      put(Nodeset.TYPE, types.named());
    }
    Set<String> architectures = new TreeSet<>();
    types.possible().forEach(type -> architectures.add(archOf(type)));
    if (!architectures.isEmpty() && !architectures.contains(Machine.UNKNOWN)) {
      put(Nodeset.ARCH, List.copyOf(architectures));
    }
    put(
        Nodeset.OS,
        List.of(
            group.get("amiFamily").text().regionMatches(true, 0, "Windows", 0, 7)
                ? "windows"
                : "linux"));
    if (cluster.get("metadata", "region").isPresent()) {
      put(Nodeset.REGION, List.of(cluster.get("metadata", "region").text()));
    }
    List<String> zones = zones();
    if (!zones.isEmpty()) {
      put(Nodeset.ZONE, zones);
    }
    unknown.add(CloudLabels.ZONE_ID);
    unknown.addAll(
        managed
            ? List.of(
                "eks.amazonaws.com/nodegroup-image",
                "eks.amazonaws.com/sourceLaunchTemplateId",
                "eks.amazonaws.com/sourceLaunchTemplateVersion")
            : List.of("alpha.eksctl.io/instance-id", "node-lifecycle"));
    if (machines.isEmpty() || types.named().stream().anyMatch(NodeGroup::mayHaveGpus)) {
      unknown.add("nvidia.com/gpu.present");
    }
    if (group.get("launchTemplate").isPresent()) {
      gaps.add("node groups whose launch template may add labels or taints");
    }
    if (group.get("overrideBootstrapCommand").isPresent()) {
      gaps.add("node groups whose bootstrap command may change labels or taints");
    }
  }

  /** Empty where subnets decide that the file does not place. */
  private List<String> zones() {
    List<Node> own = fields.list(group, "availabilityZones");
    own = own.isEmpty() ? fields.list(group, "localZones") : own;
    if (!own.isEmpty()) {
      fields.lines().put(Nodeset.ZONE, own.get(0).position());
      return own.stream().map(zone -> fields.text(zone, KubernetesShapes.PLAIN_NAME)).toList();
    }
    Node subnets =
        cluster.get(
            "vpc", "subnets", group.get("privateNetworking").isTrue() ? "private" : "public");
    List<String> names =
        group.get("subnets").isPresent()
            ? group.get("subnets").texts()
            : List.copyOf(subnets.fields().keySet());
    if (names.isEmpty()) {
      fields.lines().put(Nodeset.ZONE, cluster.positionOf("availabilityZones"));
      return cluster.get("availabilityZones").texts();
    }
    String region = cluster.get("metadata", "region").text();
    List<String> zones = names.stream().map(name -> subnets.get(name, "az").textOr(name)).toList();
    return zones.stream().allMatch(zone -> zone.matches(Pattern.quote(region) + "[a-z]"))
        ? zones
        : List.of();
  }

  /** A self-managed group may also have a map from each key to {@code value:Effect}. */
  private List<Taint> taints() {
    Node map = group.get("taints");
    if (managed || !(map instanceof Node.Mapping)) {
      return fields.taints(group, "taints");
    }
    List<Taint> taints = new ArrayList<>();
    for (Node.Scalar key : map.keys()) {
      String text = map.get(key.written()).text();
      int colon = text.indexOf(':');
      taints.add(
          fields.taint(
              key,
              Nodes.of(text.substring(0, Math.max(0, colon)), key.position()),
              Nodes.of(text.substring(colon + 1), key.position())));
    }
    return taints;
  }

  /** eksctl has one list for both sorts of taint, so only the key can tell. */
  private static boolean isStartup(Taint taint) {
    return taint.key().endsWith("/agent-not-ready")
        || taint.key().startsWith("startup-taint.cluster-autoscaler.kubernetes.io/")
        || taint.key().startsWith("ignore-taint.cluster-autoscaler.kubernetes.io/");
  }

  private static Machine machine(String type) {
    return new Machine(Map.of(Nodeset.TYPE, type, Nodeset.ARCH, archOf(type)));
  }

  private static String archOf(String type) {
    return InstanceType.find(type).map(InstanceType::arch).orElse(Machine.UNKNOWN);
  }

  private static boolean mayHaveGpus(String type) {
    return InstanceType.find(type).filter(row -> row.gpus().equals("0")).isEmpty();
  }
}
