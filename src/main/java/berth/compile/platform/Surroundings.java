package berth.compile.platform;

import berth.render.Manifest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the whole region says of an app's custom kinds. It is empty for most apps, so that regions
 * can still share their surveys.
 *
 * @param objects those that an operator reads besides the app's own, such as a Gateway's class
 * @param podSettings by {@code group/kind}, where its definition has room for a pod's settings
 */
public record Surroundings(List<Neighbour> objects, Map<String, List<String>> podSettings) {

  /** {@code namespace} is where it is deployed; empty if nothing says. */
  public record Neighbour(Manifest manifest, String namespace) {
    public boolean mayBeIn(String other) {
      return namespace.isEmpty() || other.isEmpty() || namespace.equals(other);
    }
  }

  public Stream<Neighbour> ofKind(String kind) {
    return objects.stream().filter(one -> one.manifest().kind().equals(kind));
  }

  /** An empty namespace stands for any. */
  public Optional<Manifest> find(String kind, String name, String namespace) {
    return ofKind(kind)
        .filter(one -> one.manifest().name().equals(name) && one.mayBeIn(namespace))
        .map(Neighbour::manifest)
        .findFirst();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Surroundings that
        && Objects.equals(objects, that.objects)
        && Objects.equals(podSettings, that.podSettings);
  }

  @Override
  public int hashCode() {
    return Objects.hash(objects, podSettings);
  }
}
