package berth.compile.patch;

import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One step of a JSON patch. */
public record Operation(String op, Pointer path, @Nullable Object value) {
  public static Operation test(Pointer path, @Nullable Object value) {
    return new Operation("test", path, value);
  }

  public static Operation add(Pointer path, @Nullable Object value) {
    return new Operation("add", path, value);
  }

  static Operation replace(Pointer path, Object value) {
    return new Operation("replace", path, value);
  }

  public static Operation remove(Pointer path) {
    return new Operation("remove", path, null);
  }

  public boolean changes() {
    return !op.equals("test");
  }

  public Map<String, @Nullable Object> toValue() {
    Map<String, @Nullable Object> fields =
        new LinkedHashMap<>(Nodes.map("op", op, "path", path.toString()));
    if (!op.equals("remove")) {
      fields.put("value", value);
    }
    return fields;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Operation that
        && Objects.equals(op, that.op)
        && Objects.equals(path, that.path)
        && Objects.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(op, path, value);
  }
}
