package berth.model.scheduling;

import berth.diagnostic.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Nodes with the same taints. Where they differ in a label, it has several values. */
public record Nodeset(
    SortedMap<String, List<String>> labels, List<Taint> taints, Provisioning provisioning) {
  public static final String HOSTNAME = "kubernetes.io/hostname";
  public static final String OS = "kubernetes.io/os";
  public static final String ARCH = "kubernetes.io/arch";
  public static final String TYPE = "node.kubernetes.io/instance-type";
  public static final String ZONE = "topology.kubernetes.io/zone";
  public static final String REGION = "topology.kubernetes.io/region";

  /** Keeps a split's time bounded. Parts past it stay mixed, and are judged as any mixed set. */
  private static final int MOST_PARTS = 1 << 14;

  public Nodeset(SortedMap<String, List<String>> labels, List<Taint> taints) {
    this(labels, taints, Provisioning.NONE);
  }

  /** The label's declared values; none if it is not declared. */
  public List<String> valuesOf(String key) {
    return labels.getOrDefault(usualKey(key), List.of());
  }

  String usualKey(String key) {
    return labels.containsKey(key) ? key : provisioning.usualKey(key);
  }

  /** Those of the nodes whose label has this value. */
  public Nodeset where(String key, String value) {
    return where(key, List.of(value));
  }

  /** Those of the nodes whose label has one of these values. */
  public Nodeset where(String label, List<String> values) {
    String key = usualKey(label);
    SortedMap<String, List<String>> narrowed = new TreeMap<>(labels);
    narrowed.put(key, values);
    Nodeset nodes = new Nodeset(narrowed, taints, provisioning);
    if (!provisioning.machineKeys().contains(key)) {
      return nodes;
    }
    List<Machine> machines = new ArrayList<>();
    for (Machine machine : provisioning.machines()) {
      if (machine.isUnknown(key)) {
        values.forEach(value -> machines.add(machine.with(key, value)));
      } else if (values.contains(machine.labels().getOrDefault(key, Machine.UNKNOWN))) {
        machines.add(machine);
      }
    }
    return nodes.of(machines);
  }

  /** Those of the nodes that are one of these machines. */
  public Nodeset of(List<Machine> machines) {
    SortedMap<String, List<String>> narrowed = new TreeMap<>(labels);
    for (String key : provisioning.machineKeys()) {
      if (labels.containsKey(key) && !machines.isEmpty()) {
        Set<String> values = new TreeSet<>();
        machines.forEach(one -> values.add(one.labels().getOrDefault(key, Machine.UNKNOWN)));
        if (!values.contains(Machine.UNKNOWN)) {
          narrowed.put(key, List.copyOf(values));
        }
      }
    }
    return new Nodeset(narrowed, taints, provisioning.of(machines));
  }

  /** One set for each combination of the values that these labels have. */
  public List<Nodeset> splitBy(Collection<String> keys) {
    List<Nodeset> parts = List.of(this);
    for (String key : new TreeSet<>(keys)) {
      List<Nodeset> finer = new ArrayList<>();
      for (Nodeset part : parts) {
        finer.addAll(finer.size() < MOST_PARTS ? part.splitBy(usualKey(key)) : List.of(part));
      }
      parts = finer;
    }
    return parts;
  }

  private List<Nodeset> splitBy(String key) {
    if (provisioning.machineKeys().contains(key)) {
      Map<String, List<Machine>> byValue = new TreeMap<>();
      for (Machine machine : provisioning.machines()) {
        byValue
            .computeIfAbsent(machine.labels().getOrDefault(key, ""), k -> new ArrayList<>())
            .add(machine);
      }
      return byValue.size() > 1 ? byValue.values().stream().map(this::of).toList() : List.of(this);
    }
    return valuesOf(key).size() > 1
        ? valuesOf(key).stream().map(value -> where(key, value)).toList()
        : List.of(this);
  }

  public Nodeset tainted(List<Taint> others) {
    return new Nodeset(labels, others, provisioning);
  }

  public Nodeset untainted() {
    return tainted(List.of());
  }

  /** Whether the nodes may have a label that is not listed: Kubernetes or their maker sets it. */
  public boolean mayHaveUndeclared(String label) {
    String key = usualKey(label);
    if (labels.containsKey(key)) {
      return false;
    }
    int slash = key.indexOf('/');
    String domain = "." + key.substring(0, Math.max(0, slash));
    return domain.endsWith(".kubernetes.io")
        || domain.endsWith(".k8s.io")
        || provisioning.open().contains(key)
        || provisioning.machineKeys().contains(key)
        || provisioning.isUnknown(key);
  }

  /** Whether the label is known to have this value on some of the nodes, or can be given it. */
  public boolean offers(String label, String value) {
    String key = usualKey(label);
    if (labels.containsKey(key)) {
      return valuesOf(key).contains(value);
    }
    return provisioning.open().contains(key)
        ? LabelValues.meets(provisioning.requiredOf(key), value)
        : provisioning.machines().stream().anyMatch(one -> value.equals(one.labels().get(key)));
  }

  /** What the nodes can have of a label, as a verb's phrase; empty if nothing says. */
  public String describe(String label) {
    String key = usualKey(label);
    if (labels.containsKey(key)) {
      return "has " + new Requirement(key, Requirement.IN, valuesOf(key));
    }
    if (provisioning.machineKeys().contains(key)) {
      Set<String> values = new TreeSet<>();
      provisioning.machines().forEach(one -> values.add(one.labels().getOrDefault(key, "none")));
      return "has machine types with " + Words.some(values, 5);
    }
    return provisioning.requiredOf(key).isEmpty()
        ? ""
        : "requires " + new Term(provisioning.requiredOf(key), List.of());
  }
}
