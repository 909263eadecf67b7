package berth.load;

import berth.render.Manifest;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Optional;

/**
 * Where a release's object takes values from an overlay.
 *
 * @param inline the map of inline values; empty where an Application keeps them as a string, which
 *     a patch could only replace with a copy
 * @param parameters an Application's list of them
 * @param guards fields whose change would make an overlay wrong. A patch tests them as they are, so
 *     each is absent, or only names the chart.
 */
public record ValuesField(
    Optional<Pointer> inline, Optional<Pointer> parameters, List<Pointer> guards) {
  /** For a source that may be no chart at all. */
  static final ValuesField NONE = new ValuesField(Optional.empty(), Optional.empty(), List.of());

  static List<Pointer> absent(Manifest manifest, List<Pointer> fields) {
    return fields.stream().filter(field -> manifest.node().at(field).isNull()).toList();
  }

  public boolean takesValues() {
    return inline.isPresent() || parameters.isPresent();
  }
}
