package berth.model.scheduling;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/**
 * What is known of a pool's nodes beyond lists of label values, from the program that makes them.
 *
 * @param toOrder whether a node is built to suit each pod, from these labels and no others
 * @param required what the labels of every node meet, by key
 * @param open the keys that may get any value that meets {@code required}
 * @param unknown the keys that the cloud sets to values that berth does not know. One that ends in
 *     a slash or a hyphen stands for all that begin with it.
 * @param aliases other keys for some labels, each with the usual key
 * @param machineKeys the keys that follow from the machine type
 * @param machines the combinations that those keys can have
 * @param catalog where a pod may find a type that berth's table lacks
 * @param fault why no node can be made; empty if one can
 */
public record Provisioning(
    boolean toOrder,
    SortedMap<String, List<Requirement>> required,
    Set<String> open,
    Set<String> unknown,
    Map<String, String> aliases,
    Set<String> machineKeys,
    List<Machine> machines,
    Optional<Ec2Catalog> catalog,
    String fault) {
  /** For nodes of which only a list of labels is known. */
  public static final Provisioning NONE =
      new Provisioning(
          false,
          Collections.emptySortedMap(),
          Set.of(),
          Set.of(),
          Map.of(),
          Set.of(),
          List.of(),
          Optional.empty(),
          "");

  public String usualKey(String key) {
    return aliases.getOrDefault(key, key);
  }

  public List<Requirement> requiredOf(String key) {
    return required.getOrDefault(key, List.of());
  }

  public boolean isUnknown(String key) {
    for (String one : unknown) {
      if ((one.endsWith("/") || one.endsWith("-")) ? key.startsWith(one) : key.equals(one)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the machine may meet what is required of every node. */
  public boolean allows(Machine machine) {
    for (Map.Entry<String, List<Requirement>> key : required.entrySet()) {
      if (machineKeys.contains(key.getKey()) && !machine.mayMeet(key.getKey(), key.getValue())) {
        return false;
      }
    }
    return true;
  }

  /** With these machines and no others. */
  public Provisioning of(List<Machine> only) {
    return new Provisioning(
        toOrder, required, open, unknown, aliases, machineKeys, only, Optional.empty(), fault);
  }

  /** The same, where for this reason no node can be made. */
  public Provisioning failing(String reason) {
    return new Provisioning(
        toOrder, required, open, unknown, aliases, machineKeys, machines, catalog, reason);
  }
}
