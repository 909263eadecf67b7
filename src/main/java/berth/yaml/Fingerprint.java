package berth.yaml;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A string that two values share exactly when they would be written alike. Far quicker to make. */
public final class Fingerprint {
  private Fingerprint() {}

  public static String of(Object value) {
    StringBuilder out = new StringBuilder();
    append(out, value);
    return out.toString();
  }

  private static void append(StringBuilder out, @Nullable Object value) {
    if (value instanceof String text) {
      out.append('"').append(text.length()).append(':').append(text);
    } else if (value instanceof Map<?, ?> map) {
      out.append('{');
      for (Map.Entry<?, ?> field : map.entrySet()) {
        append(out, field.getKey());
        append(out, field.getValue());
      }
      out.append('}');
    } else if (value instanceof Collection<?> items) {
      out.append('[');
      for (Object item : items) {
        append(out, item);
      }
      out.append(']');
    } else {
      out.append('=').append(value).append(';');
    }
  }
}
