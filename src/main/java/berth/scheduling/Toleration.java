package berth.scheduling;

import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A pod's toleration. Fields that are not set are empty, as they are to Kubernetes. */
public record Toleration(
    String key, String operator, String value, String effect, @Nullable Long seconds)
    implements Setting {
  public static final String EQUAL = "Equal";
  public static final String EXISTS = "Exists";

  public static Toleration read(Node node) {
    Object seconds = node.get("tolerationSeconds").value();
    if (seconds instanceof String text && text.matches("-?[0-9]{1,18}")) {
      seconds = Long.valueOf(text);
    }
    return new Toleration(
        node.get("key").text(),
        node.get("operator").text(),
        node.get("value").text(),
        node.get("effect").text(),
        seconds instanceof Number number ? number.longValue() : null);
  }

  /** Tolerates every value of the key. */
  public static Toleration exists(String key, String effect) {
    return new Toleration(key, EXISTS, "", effect, null);
  }

  public boolean anyValue() {
    return operator.equals(EXISTS);
  }

  /** Kubernetes' matching rule. */
  public boolean tolerates(Taint taint) {
    return (effect.isEmpty() || effect.equals(taint.effect()))
        && (key.isEmpty() || key.equals(taint.key()))
        && (anyValue() || value.equals(taint.value()));
  }

  /** Whether some taint is tolerated by both. */
  public boolean overlaps(Toleration other) {
    return (effect.isEmpty() || other.effect.isEmpty() || effect.equals(other.effect))
        && (key.isEmpty() || other.key.isEmpty() || key.equals(other.key))
        && (anyValue() || other.anyValue() || value.equals(other.value));
  }

  /** A taint that this tolerates. */
  public Taint taint() {
    return new Taint(key, value, effect.isEmpty() ? Taint.NO_SCHEDULE : effect);
  }

  /** Equal to Kubernetes, for which no operator means {@code Equal}. */
  public boolean sameAs(Toleration other) {
    return key.equals(other.key)
        && anyValue() == other.anyValue()
        && value.equals(other.value)
        && effect.equals(other.effect)
        && Objects.equals(seconds, other.seconds);
  }

  public boolean isAmong(Iterable<Toleration> others) {
    for (Toleration other : others) {
      if (sameAs(other)) {
        return true;
      }
    }
    return false;
  }

  /** As it stands in a manifest. */
  public Map<String, Object> toValue() {
    Map<String, Object> fields =
        Nodes.map("key", key, "operator", operator, "value", value, "effect", effect);
    fields.values().removeIf(""::equals);
    if (seconds != null) {
      fields.put("tolerationSeconds", seconds);
    }
    return fields;
  }

  @Override
  public Field field() {
    return Field.TOLERATION;
  }

  /** {@code key=value:effect}; without {@code =} for any value, and {@code *} for any key. */
  @Override
  public String toString() {
    return (key.isEmpty() ? "*" : key)
        + (anyValue() ? "" : "=" + value)
        + (effect.isEmpty() ? "" : ":" + effect)
        + (seconds == null ? "" : " for " + seconds + "s");
  }
}
