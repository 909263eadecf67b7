package berth.inventory;

import berth.model.policy.KubeletSettings;
import berth.model.policy.KubernetesShapes;
import berth.model.policy.NodeTemplate;
import berth.model.policy.Pool;
import berth.model.policy.PoolSize;
import berth.model.policy.Provenance;
import berth.model.policy.Provenance.Kind;
import berth.model.scheduling.Ec2Catalog;
import berth.model.scheduling.Machine;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Provisioning;
import berth.model.scheduling.Quantities;
import berth.model.scheduling.Requirement;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** One NodePool of Karpenter, as the set of nodes that can be built from it. */
final class NodePool {
  static final String WITHOUT_CLASS = "NodePools whose EC2NodeClass is elsewhere";
  static final String CAPACITY_TYPE = "karpenter.sh/capacity-type";

  /** The labels that Karpenter lets a pod choose without the NodePool naming them. */
  private static final List<String> WELL_KNOWN =
      List.of(
          Nodeset.ZONE,
          Nodeset.REGION,
          Nodeset.TYPE,
          Nodeset.ARCH,
          Nodeset.OS,
          Nodeset.HOSTNAME,
          "node.kubernetes.io/windows-build",
          "karpenter.sh/registered",
          "karpenter.sh/initialized");

  private final Node document;
  private final Node spec;
  private final Node nodeClass;
  private final Kind kind;
  private final PoolFields fields;
  private final NodePoolRequirements required;
  private final Set<String> unknown = new TreeSet<>(WELL_KNOWN);
  private final List<String> gaps = new ArrayList<>();

  NodePool(Node document, Node nodeClass, Kind kind, PoolFields fields) {
    this.document = document;
    this.spec = document.get("spec", "template", "spec");
    this.nodeClass = nodeClass;
    this.kind = kind;
    this.fields = fields;
    this.required = new NodePoolRequirements(document.get("spec", "template"), fields);
  }

  Pool pool() {
    if (spec.isNull()) {
      fields.refuse(
          document,
          "this NodePool has no `spec.template.spec`",
          "Name the whole NodePool, and not a patch of one.");
    }
    fields.refuseSlips(spec, List.of("taints", "startupTaints", "requirements"));
    String name = fields.text(document.get("metadata", "name"), KubernetesShapes.DNS_NAME);
    required.limit(CloudLabels.NODE_POOL, List.of(name));
    boolean reserves =
        nodeClass.isPresent()
            ? nodeClass.get("spec", "capacityReservationSelectorTerms").isPresent()
            : required.names(CAPACITY_TYPE, "reserved");
    required.limit(
        CAPACITY_TYPE,
        reserves ? List.of("on-demand", "reserved", "spot") : List.of("on-demand", "spot"));
    Optional<Ec2Catalog> catalog = addProvider();
    unknown.addAll(required.variables());
    OptionalInt replicas = fields.count(document.get("spec", "replicas"), "minNodes");
    OptionalInt most =
        replicas.isPresent()
            ? replicas
            : fields.count(document.get("spec", "limits", "nodes"), "maxNodes");
    Nodeset nodes = nodes(catalog, document.get("spec", "replicas").isNull(), most);
    Node kubelet =
        spec.get("kubelet").isPresent() ? spec.get("kubelet") : nodeClass.get("spec", "kubelet");
    return Pool.imported(
        name,
        nodes,
        CloudLabels.NODE_POOL,
        new PoolSize(
            nodes.valuesOf(Nodeset.TYPE),
            new TreeMap<>(),
            new TreeMap<>(),
            KubeletSettings.read(kubelet, kubelet.get("maxPods"))),
        replicas,
        most,
        fields.taints(spec, "startupTaints"),
        document.get("metadata", "name").position(),
        new Provenance(
            kind,
            document,
            fields.lines(),
            gaps,
            nodes.provisioning().toOrder()
                ? Optional.of(new NodeTemplate(nodes, Set.of()))
                : Optional.empty(),
            List.of()));
  }

  /** Adds what the cloud and the node class decide. Only on AWS does berth know the machines. */
  private Optional<Ec2Catalog> addProvider() {
    Node reference = spec.get("nodeClassRef");
    String classKind = reference.get("kind").textOr("EC2NodeClass");
    String group =
        reference
            .get("group")
            .textOr(
                classKind.equals("EC2NodeClass")
                    ? "karpenter.k8s.aws"
                    : reference.get("apiVersion").text().replaceFirst("/.*", ""));
    if (reference.get("group").isPresent()) {
      required.limit(
          group + "/" + classKind.toLowerCase(Locale.ROOT), List.of(reference.get("name").text()));
    }
    if (group.equals("eks.amazonaws.com")) {
      required.limit(Nodeset.OS, List.of("linux"));
      required.limit(group + "/compute-type", List.of("auto"));
    } else if (!group.equals("karpenter.k8s.aws")) {
      unknown.add(group + "/");
      if (group.equals("karpenter.azure.com")) {
        unknown.add("kubernetes.azure.com/");
      }
      return Optional.empty();
    } else if (nodeClass.isNull()) {
      gaps.add(WITHOUT_CLASS);
    } else {
      addSystem();
    }
    unknown.addAll(
        List.of(
            group + "/instance-",
            group + "/capacity-reservation-",
            group + "/placement-group-",
            CloudLabels.ZONE_ID));
    return Optional.of(new Ec2Catalog(group + "/"));
  }

  private void addSystem() {
    String family =
        nodeClass
            .get("spec", "amiFamily")
            .textOr(nodeClass.get("spec", "amiSelectorTerms", "0", "alias").text());
    if (family.toLowerCase(Locale.ROOT).startsWith("windows")) {
      required.limit(Nodeset.OS, List.of("windows"));
      required.limit(Nodeset.ARCH, List.of("amd64"));
    } else if (!family.isEmpty()) {
      required.limit(Nodeset.OS, List.of("linux"));
    }
  }

  private Nodeset nodes(Optional<Ec2Catalog> catalog, boolean toOrder, OptionalInt most) {
    Set<String> machineKeys = catalog.map(Ec2Catalog::keys).orElse(Set.of());
    Provisioning any =
        new Provisioning(
            toOrder,
            required.byKey(),
            Set.of(),
            unknown,
            CloudLabels.ALIASES,
            machineKeys,
            List.of(),
            catalog,
            "");
    SortedMap<String, List<String>> labels = required.listed();
    List<Machine> machines = catalog.map(ec2 -> machines(ec2, any, labels)).orElse(List.of());
    Set<String> open = new TreeSet<>(required.byKey().keySet());
    open.removeIf(
        key -> labels.containsKey(key) || any.isUnknown(key) || machineKeys.contains(key));
    String fault =
        required
            .contradiction()
            .map(text -> "the NodePool makes no node, as none can have " + text)
            .orElse(
                most.orElse(1) == 0
                        || (catalog.isPresent() && machines.isEmpty())
                        || limits().getOrDefault(Quantities.CPU, 1L) == 0
                    ? "the NodePool's requirements and limits leave no machine type that berth"
                        + " knows"
                    : "");
    // Whatever architectures its machines have, so that a DaemonSet for one is not taken for idle.
    if (!machines.isEmpty() && machines.stream().noneMatch(one -> one.isUnknown(Nodeset.ARCH))) {
      labels.put(Nodeset.ARCH, List.of());
    }
    SortedMap<String, List<String>> narrowed =
        new Nodeset(labels, List.of(), any).of(machines).labels();
    return new Nodeset(
        narrowed,
        fields.taints(spec, "taints"),
        new Provisioning(
            toOrder,
            required.byKey(),
            open,
            unknown,
            CloudLabels.ALIASES,
            machineKeys,
            machines,
            catalog,
            fault));
  }

  private Map<String, Long> limits() {
    return Quantities.counts(document.get("spec", "limits"));
  }

  /** The types that meet all requirements together, and of which one is within the limits. */
  private List<Machine> machines(
      Ec2Catalog catalog, Provisioning any, Map<String, List<String>> listed) {
    Map<String, Long> limits = limits();
    List<Machine> machines = new ArrayList<>(catalog.listed());
    machines.addAll(
        catalog.unlisted(required.byKey().values().stream().flatMap(List::stream).toList()));
    machines.removeIf(machine -> !any.allows(machine) || exceeds(machine, catalog, limits));
    for (String key : required.byKey().keySet()) {
      boolean hidden =
          any.machineKeys().contains(key)
              ? machines.stream()
                  .anyMatch(
                      one ->
                          one.isUnknown(key)
                              && !one.type().isEmpty()
                              && !one.isUnknown(catalog.key("cpu")))
              : key.startsWith(catalog.key(""));
      if (hidden) {
        gaps.add("NodePools whose machine types depend on " + key);
      }
    }
    // Where berth does not know a machine's label, a single value that the NodePool requires holds.
    listed.forEach(
        (key, values) ->
            machines.replaceAll(
                one ->
                    one.isUnknown(key) && values.size() == 1 ? one.with(key, values.get(0)) : one));
    return machines;
  }

  private static boolean exceeds(Machine machine, Ec2Catalog catalog, Map<String, Long> limits) {
    // Karpenter counts on 92.5% of the nominal memory until it has seen a node of the type.
    return 1000 * figure(machine, catalog.key("cpu"))
            > limits.getOrDefault(Quantities.CPU, Long.MAX_VALUE)
        || figure(machine, catalog.key("memory")) * Quantities.MEBIBYTE * 925 / 1000
            > limits.getOrDefault(Quantities.MEMORY, Long.MAX_VALUE)
        || figure(machine, catalog.key("gpu-count"))
            > limits.getOrDefault(
                machine.labels().get(catalog.key("gpu-manufacturer")) + ".com/gpu", Long.MAX_VALUE);
  }

  private static long figure(Machine machine, String key) {
    return Requirement.integer(machine.labels().getOrDefault(key, "")).orElse(0);
  }
}
