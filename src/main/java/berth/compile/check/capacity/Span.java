package berth.compile.check.capacity;

import berth.model.scheduling.Quantities;

/** A number that is known to lie between two others, which may be equal. */
record Span(long low, long high) {
  /** The high end of what nothing limits. */
  static final long UNBOUNDED = Long.MAX_VALUE / 2;

  static final Span ZERO = exactly(0);

  static Span exactly(long number) {
    return new Span(number, number);
  }

  Span plus(Span other) {
    return new Span(Math.min(UNBOUNDED, low + other.low), Math.min(UNBOUNDED, high + other.high));
  }

  Span minus(Span other) {
    return new Span(Math.max(0, low - other.high), Math.max(0, high - other.low));
  }

  String format(String resource) {
    String least = Quantities.format(resource, low);
    if (high > UNBOUNDED / 2) {
      return least + " or more";
    }
    return low == high ? least : least + " to " + Quantities.format(resource, high);
  }
}
