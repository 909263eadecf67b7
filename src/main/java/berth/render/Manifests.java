package berth.render;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Objects that are deployed together: those of a base, or those that a chart makes. */
public final class Manifests {
  private final List<Manifest> all;
  private final Set<String> kinds = new HashSet<>();

  public Manifests(List<Manifest> manifests) {
    this.all = new ArrayList<>(manifests);
    all.sort(
        Comparator.comparing(Manifest::kind)
            .thenComparing(Manifest::name)
            .thenComparing(Manifest::namespace)
            .thenComparing(Manifest::group));
    for (Manifest manifest : all) {
      kinds.add(manifest.kind());
    }
  }

  /** In the order of kind, name and namespace, so that the order of files changes nothing. */
  public List<Manifest> all() {
    return all;
  }

  public boolean hasKind(String kind) {
    return kinds.contains(kind);
  }

  /** A core object that another refers to by name, within its namespace. */
  public Optional<Manifest> find(String kind, String name, Manifest referrer) {
    for (Manifest manifest : all) {
      boolean near =
          manifest.namespace().equals(referrer.namespace())
              || manifest.namespace().isEmpty()
              || referrer.namespace().isEmpty();
      if (near && manifest.is("", kind) && manifest.name().equals(name)) {
        return Optional.of(manifest);
      }
    }
    return Optional.empty();
  }
}
