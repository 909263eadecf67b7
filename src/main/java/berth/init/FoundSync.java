package berth.init;

import java.nio.file.Path;
import java.util.List;

/**
 * A sync object as its file has it, before any patch. That is enough to tell which folder leads to
 * which.
 *
 * @param file for one that a chart makes, its {@code Chart.yaml}
 */
record FoundSync(Path file, Role role, List<Reference> references) {
  /** What the object says of itself. */
  enum Role {
    /** Flux's bootstrap or a FluxInstance, which names a cluster's root. */
    BOOTSTRAP,
    /** Any other Kustomization. */
    FLUX,
    /** An Application that takes one folder as it is. */
    POINTER,
    SET,
    SET_OVER_CLUSTERS,
    OTHER
  }

  /**
   * A path in a Git repository, as it would be in this checkout.
   *
   * @param url empty where the repository is known to be this one
   * @param telling whether its being here suggests that the URL means this repository
   */
  record Reference(String url, Path path, boolean recursive, boolean telling) {}
}
