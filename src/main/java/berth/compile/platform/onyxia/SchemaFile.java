package berth.compile.platform.onyxia;

import java.util.List;

/**
 * A schema that an instance overrides.
 *
 * @param role the users that it is for; empty for all
 */
record SchemaFile(String role, String name) {
  static final String TOLERATIONS = "tolerations.json";
  static final String SELECTOR = "nodeSelector.json";
  static final String GPU_SELECTOR = "nodeSelector-gpu.json";
  static final List<String> NAMES = List.of(TOLERATIONS, SELECTOR, GPU_SELECTOR);

  /** As messages name it. */
  @Override
  public String toString() {
    return "the schema " + name + (role.isEmpty() ? "" : " of the role " + role);
  }
}
