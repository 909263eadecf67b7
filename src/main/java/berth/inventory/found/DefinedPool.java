package berth.inventory.found;

/**
 * A pool that a file defines, or that a plan takes away.
 *
 * @param poolLabel the label in which its nodes have its name, which also tells what manages it
 * @param cluster its cluster's name, to choose by and never to show; empty if the file has none
 * @param module the address of its Terraform module, likewise
 * @param formerName its name in the cloud before the plan; may be empty
 */
public record DefinedPool(
    FoundPool pool, String poolLabel, String cluster, String module, String formerName, Fate fate) {
  /** What a plan does with a resource. */
  public enum Fate {
    STAYS,
    DESTROYED,
    /** It leaves the state, and goes on existing. */
    FORGOTTEN
  }

  /** By its cluster's name, or by its module or one above that. */
  public boolean isIn(String name) {
    return !name.isEmpty() && (cluster.equals(name) || (module + ".").startsWith(name + "."));
  }
}
