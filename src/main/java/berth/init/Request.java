package berth.init;

import java.util.List;
import java.util.Optional;

/**
 * What a project is to start from, as the command line gives it. Paths are from the project root.
 *
 * @param entry the folder that is synced first
 * @param bases each {@code DIR} or {@code APP=DIR}; empty, without an entry, to look for them
 * @param namespaces each {@code APP=NAMESPACE}
 * @param pools files that show the pools, or {@code -} for the standard input
 * @param cluster which of the clusters in those files
 * @param hubValues each {@code FILE} or {@code APP=FILE}, in Helm's order
 */
public record Request(
    Optional<String> entry,
    List<String> bases,
    List<String> namespaces,
    List<String> pools,
    Optional<String> cluster,
    Optional<String> poolLabel,
    List<String> hubValues,
    Optional<String> onyxiaRegions) {

  /** Whether it turns existing settings into rules. */
  boolean imports() {
    return !hubValues.isEmpty() || onyxiaRegions.isPresent();
  }
}
