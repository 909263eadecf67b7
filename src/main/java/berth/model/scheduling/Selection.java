package berth.model.scheduling;

import org.jspecify.annotations.Nullable;

/** One key of a node selector. A null value removes the key. */
public record Selection(String key, @Nullable String value) implements Setting {
  @Override
  public Field field() {
    return Field.NODE_SELECTOR;
  }

  @Override
  public String toString() {
    return value == null ? key + " removed" : key + "=" + value;
  }
}
