package berth.compile.check.capacity;

import berth.model.scheduling.Quantities;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The requests and the limits of a container or a pod, by resource. */
record Needs(SortedMap<String, BigDecimal> requests, SortedMap<String, BigDecimal> limits) {
  static Needs none() {
    return new Needs(new TreeMap<>(), new TreeMap<>());
  }

  Needs plus(Needs other) {
    return combine(other, BigDecimal::add);
  }

  Needs max(Needs other) {
    return combine(other, BigDecimal::max);
  }

  /** With the other's values where this has none. */
  Needs orElse(Needs other) {
    return combine(other, (own, fallback) -> own);
  }

  Needs withLimitsAsRequests() {
    return orElse(new Needs(limits, limits));
  }

  private Needs combine(Needs other, BinaryOperator<BigDecimal> both) {
    Needs result = new Needs(new TreeMap<>(requests), new TreeMap<>(limits));
    other.requests.forEach((name, amount) -> result.requests.merge(name, amount, both));
    other.limits.forEach((name, amount) -> result.limits.merge(name, amount, both));
    return result;
  }

  static String format(String resource, BigDecimal amount) {
    return Quantities.format(resource, Quantities.count(resource, amount));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Needs that
        && Objects.equals(requests, that.requests)
        && Objects.equals(limits, that.limits);
  }

  @Override
  public int hashCode() {
    return Objects.hash(requests, limits);
  }
}
