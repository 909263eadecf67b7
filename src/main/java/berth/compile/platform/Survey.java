package berth.compile.platform;

import berth.diagnostic.Diagnostics;
import berth.model.policy.Glob;
import berth.render.Manifest;
import berth.render.Manifests;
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
    Manifests objects,
    String namespace,
    List<Glob> profileGlobs,
    Set<String> onyxiaRoles,
    Surroundings surroundings,
    Diagnostics diagnostics) {

  /** Where the object is deployed; empty if nothing says. */
  public String namespaceOf(Manifest manifest) {
    return manifest.namespace().isEmpty() ? namespace : manifest.namespace();
  }

  /** The same search, among the objects of a release, with diagnostics of its own. */
  public Survey of(Manifests rendered, String releaseNamespace) {
    return new Survey(
        rendered, releaseNamespace, profileGlobs, onyxiaRoles, surroundings, new Diagnostics());
  }
}
