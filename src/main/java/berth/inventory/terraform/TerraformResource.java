package berth.inventory.terraform;

import berth.inventory.found.DefinedPool.Fate;
import java.util.List;

/**
 * A managed resource, as it is in a state or will be after a plan.
 *
 * @param module the address of its module; empty for the root
 * @param values for one that the plan takes away, its last ones
 * @param before its values before the plan; nothing in a state
 */
record TerraformResource(
    String type, String module, Attribute values, Attribute before, Fate fate) {
  /** Those of a type that stay. */
  static List<TerraformResource> ofType(String type, List<TerraformResource> all) {
    return all.stream().filter(one -> one.type.equals(type) && one.fate == Fate.STAYS).toList();
  }

  /**
   * The resources of a type that this one may refer to: those that have one of these names, or if
   * the reference is not yet known, those in the nearest module that has any.
   */
  List<TerraformResource> referred(Attribute reference, String type, List<TerraformResource> all) {
    List<TerraformResource> candidates = ofType(type, all);
    if (!reference.isUnknown()) {
      String name = lastPart(reference.text());
      return candidates.stream()
          .filter(
              one ->
                  !name.isEmpty()
                      && (one.values.get("name").text().equals(name)
                          || one.values.get("id").text().equals(name)))
          .toList();
    }
    // A reference is unknown only while its target is yet to be made.
    candidates = candidates.stream().filter(one -> !one.values.get("id").isPresent()).toList();
    int nearest = candidates.stream().mapToInt(this::nearness).max().orElse(0);
    return candidates.stream().filter(one -> nearness(one) == nearest).toList();
  }

  private int nearness(TerraformResource other) {
    return (module + ".").startsWith(other.module + ".") ? other.module.length() : 0;
  }

  /** A cluster may be given by its name, or by an id that ends in it. */
  static String lastPart(String id) {
    return id.substring(id.lastIndexOf('/') + 1);
  }
}
