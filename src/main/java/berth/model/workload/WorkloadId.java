package berth.model.workload;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names a workload within its app.
 *
 * @param namespace where it is deployed; empty when neither the object nor its app says
 * @param part which of an object's pod templates, or which profile; empty for the only one
 */
public record WorkloadId(String kind, String namespace, String name, String part) {
  public String namespaceOrDefault() {
    return namespace.isEmpty() ? "default" : namespace;
  }

  /** What a match's {@code names} are tried on. */
  public List<String> names() {
    return part.isEmpty() ? List.of(name) : List.of(name, name + "/" + part);
  }

  @Override
  public String toString() {
    return kind + "/" + name + (part.isEmpty() ? "" : "/" + part);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WorkloadId that
        && Objects.equals(kind, that.kind)
        && Objects.equals(namespace, that.namespace)
        && Objects.equals(name, that.name)
        && Objects.equals(part, that.part);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, namespace, name, part);
  }
}
