package berth.compile.check;

import berth.compile.resolve.RegionPool;
import berth.diagnostic.Words;
import berth.model.scheduling.Nodeset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/**
 * The domains of one label, such as zones or single nodes, that some workloads can reach.
 *
 * @param named the values that their pools declare
 * @param most how many there can be at once; empty if nothing limits them
 * @param unlabelled whether some of their nodes lack the label
 * @param uncounted the pools that may have any number
 */
record TopologyDomains(
    String key, Set<String> named, OptionalLong most, boolean unlabelled, List<String> uncounted) {
  static TopologyDomains of(List<Judged> workloads, String key, List<RegionPool> pools) {
    Set<String> named = new TreeSet<>();
    List<String> uncounted = new ArrayList<>();
    boolean unlabelled = false;
    long poolByPool = 0;
    long unnamed = 0;
    for (int i = 0; i < pools.size(); i++) {
      List<Nodeset> parts = new ArrayList<>();
      for (Judged judged : workloads) {
        parts.addAll(judged.reachable(pools, i, List.of(key, Nodeset.HOSTNAME)));
      }
      if (parts.isEmpty()) {
        continue;
      }
      Set<String> values = valuesOf(parts, key);
      int hosts = valuesOf(parts, Nodeset.HOSTNAME).size();
      int nodes =
          Math.min(
              pools.get(i).declared().maxNodes().orElse(Integer.MAX_VALUE),
              hosts == 0 ? Integer.MAX_VALUE : hosts);
      if (!values.isEmpty()) {
        named.addAll(values);
        poolByPool += Math.min(values.size(), nodes);
      } else if (!pools.get(i).open().mayHaveUndeclared(key)) {
        unlabelled = true;
      } else if (nodes == Integer.MAX_VALUE) {
        uncounted.add(pools.get(i).name());
      } else {
        unnamed += nodes;
      }
    }
    return new TopologyDomains(
        key,
        named,
        uncounted.isEmpty()
            ? OptionalLong.of(Math.min(named.size(), poolByPool) + unnamed)
            : OptionalLong.empty(),
        unlabelled,
        uncounted);
  }

  private static Set<String> valuesOf(List<Nodeset> parts, String key) {
    Set<String> values = new HashSet<>();
    parts.forEach(part -> values.addAll(part.valuesOf(key)));
    return values;
  }

  /** "2 nodes", "1 value of topology.kubernetes.io/zone". */
  String count(long number) {
    return key.equals(Nodeset.HOSTNAME)
        ? Words.count(number, "node")
        : Words.count(number, "value") + " of " + key;
  }
}
