package berth.compile.platform;

import berth.diagnostic.Diagnostics;
import berth.model.policy.Glob;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import java.util.List;
import java.util.Set;

/**
 * All that the search for an app's workloads may depend on. Regions that agree on it share the
 * result.
 *
 * @param namespace the app's; may be empty
 * @param profileGlobs what the region's matches ask for under {@code profiles}
 * @param onyxiaRoles the roles that the region gives placement of their own
 */
public record Survey(
    Base base,
    String namespace,
    List<Glob> profileGlobs,
    Set<String> onyxiaRoles,
    Diagnostics diagnostics) {

  /** Where the object is deployed; empty if nothing says. */
  public String namespaceOf(Manifest manifest) {
    return manifest.namespace().isEmpty() ? namespace : manifest.namespace();
  }
}
