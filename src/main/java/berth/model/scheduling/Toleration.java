package berth.model.scheduling;

import berth.model.scheduling.Setting.Field;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.List;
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
        && accepts(taint.value());
  }

  /** {@code Gt} takes a taint whose value is greater than the toleration's; {@code Lt}, less. */
  boolean accepts(String taintValue) {
    if (!compares()) {
      return anyValue() || value.equals(taintValue);
    }
    return isInteger(value)
        && isInteger(taintValue)
        && new Requirement(key, operator, List.of(value)).accepts(taintValue);
  }

  private boolean compares() {
    return operator.equals(Requirement.GT) || operator.equals(Requirement.LT);
  }

  /** Unlike node affinity, a toleration takes no plus sign and no leading zero. */
  private static boolean isInteger(String text) {
    return text.matches("0|-?[1-9][0-9]*") && Requirement.integer(text).isPresent();
  }

  /** The tolerated value that is nearest to the toleration's own. */
  private String nearestValue() {
    if (!compares() || !isInteger(value)) {
      return value;
    }
    return Long.toString(Long.parseLong(value) + (operator.equals(Requirement.GT) ? 1 : -1));
  }

  /** Whether some taint is tolerated by both. */
  public boolean overlaps(Toleration other) {
    return (effect.isEmpty() || other.effect.isEmpty() || effect.equals(other.effect))
        && (key.isEmpty() || other.key.isEmpty() || key.equals(other.key))
        && (anyValue()
            || other.anyValue()
            || accepts(other.nearestValue())
            || other.accepts(nearestValue()));
  }

  /**
   * Whether this includes the other, as admission compares them. To admission, a toleration without
   * an operator is not one with {@code Equal}.
   */
  boolean includes(Toleration other) {
    boolean lasts =
        !effect.equals(Taint.NO_EXECUTE)
            || seconds == null
            || (other.seconds != null && other.seconds <= seconds);
    return equals(other)
        || (lasts
            && (key.equals(other.key) || (key.isEmpty() && anyValue()))
            && (effect.isEmpty() || effect.equals(other.effect))
            && (anyValue()
                || (!compares() && other.operator.equals(EQUAL) && value.equals(other.value))));
  }

  /** A taint that this tolerates. */
  public Taint taint() {
    return new Taint(key, nearestValue(), effect.isEmpty() ? Taint.NO_SCHEDULE : effect);
  }

  /** Equal to Kubernetes, for which no operator means {@code Equal}. */
  public boolean sameAs(Toleration other) {
    return key.equals(other.key)
        && sign().equals(other.sign())
        && value.equals(other.value)
        && effect.equals(other.effect)
        && Objects.equals(seconds, other.seconds);
  }

  private String sign() {
    return switch (operator) {
      case EXISTS -> "";
      case Requirement.GT -> ">";
      case Requirement.LT -> "<";
      default -> "=";
    };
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
        + (anyValue() ? "" : sign() + value)
        + (effect.isEmpty() ? "" : ":" + effect)
        + (seconds == null ? "" : " for " + seconds + "s");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Toleration that
        && Objects.equals(key, that.key)
        && Objects.equals(operator, that.operator)
        && Objects.equals(value, that.value)
        && Objects.equals(effect, that.effect)
        && Objects.equals(seconds, that.seconds);
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, operator, value, effect, seconds);
  }
}
