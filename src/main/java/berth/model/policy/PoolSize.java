package berth.model.policy;

import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Quantities;
import berth.yaml.Node;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.MapOf;
import berth.yaml.shape.Shape.Text;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * What a pool says of the size of its nodes. Amounts are in the scheduler's units.
 *
 * @param allocatable as measured; each entry replaces the estimate for its resource
 * @param reserved what pods take that no manifest shows
 */
public record PoolSize(
    List<String> instanceTypes,
    SortedMap<String, Long> allocatable,
    SortedMap<String, Long> reserved,
    KubeletSettings kubelet) {
  public static final String TYPE_LABEL = Nodeset.TYPE;

  static final Shape AMOUNTS =
      new MapOf(
          Text.of(
              "a resource",
              "cpu|memory|pods|ephemeral-storage|(?:hugepages-|attachable-volumes-|[a-z0-9.-]+/)[\\w.-]+",
              317,
              "Use cpu, memory, pods, ephemeral-storage, hugepages-SIZE, or a name with a domain"
                  + " such as nvidia.com/gpu."),
          Text.of(
              "a quantity",
              Quantities.UNSIGNED,
              Quantities.LONGEST,
              "Write it as Kubernetes does: 4, 3920m, 16Gi."),
          false);

  public PoolSize(
      List<String> instanceTypes,
      SortedMap<String, Long> allocatable,
      SortedMap<String, Long> reserved) {
    this(instanceTypes, allocatable, reserved, KubeletSettings.DEFAULT);
  }

  static PoolSize read(Node pool, Map<String, List<String>> labels) {
    Node types = pool.get("instanceType");
    return new PoolSize(
        types.isNull() ? labels.getOrDefault(TYPE_LABEL, List.of()) : Pool.oneOrSeveral(types),
        Quantities.counts(pool.get("allocatable")),
        Quantities.counts(pool.get("reserved")));
  }
}
