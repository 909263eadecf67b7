package berth.inventory.input;

import berth.inventory.PoolReader;
import berth.inventory.found.Conventions;
import berth.inventory.found.DefinedPool;
import berth.inventory.found.FoundPool;
import berth.inventory.terraform.TerraformFile;
import berth.model.policy.Pool;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * The pools that one file defines.
 *
 * @param importable whether {@code poolsFrom} takes the file
 * @param complete whether it has all of its cluster's pools of their sort
 * @param hasOtherNodes whether it also makes nodes whose pools berth cannot read
 */
public record PoolDefinitions(
    String file,
    List<DefinedPool> pools,
    boolean importable,
    boolean complete,
    boolean hasOtherNodes) {
  static PoolDefinitions of(String file, TerraformFile terraform) {
    return new PoolDefinitions(
        file, terraform.pools(), false, terraform.complete(), terraform.hasOtherNodes());
  }

  /** {@code classes} are the node classes of all the files. */
  static PoolDefinitions of(String file, List<Node> objects, List<Node> classes) {
    List<DefinedPool> pools = new ArrayList<>();
    List<Node> nodePools = new ArrayList<>(classes);
    for (Node object : objects) {
      if (object.get("kind").text().equals("ClusterConfig")) {
        add(List.of(object), object.get("metadata", "name").text(), pools);
      } else {
        nodePools.add(object);
      }
    }
    add(nodePools, "", pools);
    return new PoolDefinitions(file, pools, true, true, false);
  }

  private static void add(List<Node> objects, String cluster, List<DefinedPool> pools) {
    for (Pool pool : PoolReader.read(objects, List.of(), name -> true)) {
      String label =
          pool.provenance().kind().isKarpenter()
              ? Conventions.KARPENTER_POOL
              : Conventions.EKSCTL_POOL;
      pools.add(
          new DefinedPool(FoundPool.of(pool), label, cluster, "", "", DefinedPool.Fate.STAYS));
    }
  }

  /**
   * The pools of one cluster. A NodePool names no cluster, and is taken to be of the one at hand. A
   * pool whose cluster Terraform does not know yet may be, so nothing is sure of it.
   */
  PoolDefinitions within(String cluster) {
    List<DefinedPool> own = new ArrayList<>();
    for (DefinedPool one : pools) {
      if (one.isIn(cluster) || (importable && one.cluster().isEmpty())) {
        own.add(one);
      } else if (one.cluster().isEmpty()
          && one.fate() == DefinedPool.Fate.STAYS
          && !cluster.startsWith("module.")) {
        own.add(
            new DefinedPool(
                one.pool().unknowable(), one.poolLabel(), "", one.module(), "", one.fate()));
      }
    }
    return new PoolDefinitions(file, own, importable, complete, hasOtherNodes);
  }
}
