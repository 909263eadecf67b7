package berth.wiring;

import berth.compile.patch.Edits;
import berth.compile.patch.Operation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What must happen to the objects of one synced folder.
 *
 * @param operations by the object's {@link ObjectKey}
 * @param component berth's Component for the folder, from the project root, if that carries them
 */
record FolderPlan(
    Map<ObjectKey, List<Operation>> operations,
    Optional<String> component,
    List<Edits.ConfigMap> configMaps) {
  static final FolderPlan UNCHANGED = new FolderPlan(Map.of(), Optional.empty(), List.of());
}
