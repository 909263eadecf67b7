package berth.inventory.input;

import berth.inventory.found.DefinedPool;
import berth.inventory.terraform.TerraformFile;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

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
  static final Set<String> KINDS =
      Set.of("ClusterConfig", "NodePool", "Provisioner", "EC2NodeClass");

  static PoolDefinitions of(String file, TerraformFile terraform) {
    return new PoolDefinitions(
        file, terraform.pools(), false, terraform.complete(), terraform.hasOtherNodes());
  }

  static List<PoolDefinitions> of(String file, List<Node> objects) {
    return List.of();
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
