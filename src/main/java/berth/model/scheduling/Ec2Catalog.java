package berth.model.scheduling;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * EC2's machine types, with the labels that Karpenter gives their nodes.
 *
 * @param domain of those labels, with its slash
 */
public record Ec2Catalog(String domain) {
  private static final List<String> TRAITS =
      List.of(
          "category",
          "generation",
          "family",
          "size",
          "capability-flex",
          "cpu",
          "memory",
          "gpu-count",
          "gpu-manufacturer",
          "gpu-name",
          "gpu-memory");
  private static final Pattern FAMILY = Pattern.compile("([a-z]+)(?:-[0-9]+tb)?([0-9]+).*");
  private static final Map<Ec2Catalog, List<Machine>> LISTED = new ConcurrentHashMap<>();

  /** The label for a trait such as {@code cpu}. */
  public String key(String trait) {
    return domain + "instance-" + trait;
  }

  public Set<String> keys() {
    Set<String> keys = new TreeSet<>(List.of(Nodeset.TYPE, Nodeset.ARCH));
    TRAITS.forEach(trait -> keys.add(key(trait)));
    return keys;
  }

  /** Those of berth's table. */
  public List<Machine> listed() {
    return LISTED.computeIfAbsent(
        this, catalog -> InstanceType.ofAws().values().stream().map(catalog::of).toList());
  }

  /** The types and families that these requirements ask for and the table lacks. */
  public List<Machine> unlisted(List<Requirement> requirements) {
    Set<Machine> machines = new LinkedHashSet<>();
    SortedMap<String, InstanceType> table = InstanceType.ofAws();
    for (Requirement one : requirements) {
      for (String name : one.operator().equals(Requirement.IN) ? one.values() : List.<String>of()) {
        int dot = name.indexOf('.');
        if (one.key().equals(Nodeset.TYPE) && dot > 0 && !table.containsKey(name)) {
          machines.add(new Machine(byName(name.substring(0, dot), name.substring(dot + 1))));
        } else if (one.key().equals(key("family"))
            && table.subMap(name + ".", name + "/").isEmpty()) {
          machines.add(new Machine(byName(name, Machine.UNKNOWN)));
        }
      }
    }
    return List.copyOf(machines);
  }

  private Machine of(InstanceType type) {
    int dot = type.name().indexOf('.');
    Map<String, String> labels =
        byName(type.name().substring(0, dot), type.name().substring(dot + 1));
    labels.put(Nodeset.ARCH, type.arch());
    labels.put(key("cpu"), Long.toString(type.cores()));
    labels.put(key("memory"), Long.toString(type.mib()));
    labels.put(key("gpu-count"), type.gpus());
    labels.put(key("gpu-manufacturer"), type.maker());
    if (type.gpus().equals("0")) {
      labels.keySet().removeIf(key -> key.contains("/instance-gpu-"));
    }
    return new Machine(labels);
  }

  /** What the name tells, with all else unknown. */
  private Map<String, String> byName(String family, String size) {
    Map<String, String> labels = new HashMap<>();
    for (String trait : TRAITS) {
      labels.put(key(trait), Machine.UNKNOWN);
    }
    labels.put(Nodeset.ARCH, Machine.UNKNOWN);
    labels.put(Nodeset.TYPE, size.equals(Machine.UNKNOWN) ? size : family + "." + size);
    labels.put(key("family"), family);
    labels.put(key("size"), size);
    labels.put(key("capability-flex"), Boolean.toString(family.contains("-flex")));
    Matcher parts = FAMILY.matcher(family);
    if (parts.matches()) {
      labels.put(key("category"), parts.group(1));
      labels.put(key("generation"), parts.group(2));
    }
    return labels;
  }
}
