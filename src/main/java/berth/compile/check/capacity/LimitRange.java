package berth.compile.check.capacity;

import berth.model.scheduling.Quantities;
import berth.render.Manifest;
import berth.yaml.Node;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** One item of a LimitRange object: bounds for each container or each pod of a namespace. */
record LimitRange(String name, Node item) {
  static final String CONTAINER = "Container";
  static final String POD = "Pod";

  static List<LimitRange> read(Manifest object) {
    List<LimitRange> ranges = new ArrayList<>();
    for (Node item : object.node().get("spec", "limits").items()) {
      ranges.add(new LimitRange(object.name(), item));
    }
    return ranges;
  }

  boolean isFor(String type) {
    return item.get("type").text().equals(type);
  }

  /** False if some amount is a variable that the sync fills in. */
  boolean isReadable() {
    for (Map.Entry<String, Node> field : item.fields().entrySet()) {
      if (amounts(field.getKey()).size() < field.getValue().fields().size()) {
        return false;
      }
    }
    return true;
  }

  /** What a container gets where it says nothing. */
  Needs defaults() {
    if (!isFor(CONTAINER)) {
      return Needs.none();
    }
    return new Needs(amounts("defaultRequest"), amounts("default"))
        .orElse(new Needs(new TreeMap<>(), amounts("max")))
        .withLimitsAsRequests()
        .orElse(new Needs(amounts("min"), new TreeMap<>()));
  }

  /** Each bound that is broken, in words that follow "LimitRange NAME". */
  List<String> broken(Needs needs) {
    List<String> broken = new ArrayList<>();
    amounts("min")
        .forEach(
            (resource, min) -> {
              BigDecimal request = needs.requests().get(resource);
              if (request == null
                  || request.min(needs.limits().getOrDefault(resource, min)).compareTo(min) < 0) {
                broken.add(
                    "needs a " + resource + " request of at least " + Needs.format(resource, min));
              }
            });
    amounts("max")
        .forEach(
            (resource, max) -> {
              BigDecimal limit = needs.limits().get(resource);
              if (limit == null
                  || limit.max(needs.requests().getOrDefault(resource, max)).compareTo(max) > 0) {
                broken.add(
                    "needs a "
                        + resource
                        + " limit, and allows at most "
                        + Needs.format(resource, max));
              }
            });
    amounts("maxLimitRequestRatio")
        .forEach(
            (resource, ratio) -> {
              BigDecimal request = needs.requests().getOrDefault(resource, BigDecimal.ZERO);
              BigDecimal limit = needs.limits().getOrDefault(resource, BigDecimal.ZERO);
              if (limit.signum() == 0 || limit.compareTo(request.multiply(ratio)) > 0) {
                String times = ratio.stripTrailingZeros().toPlainString();
                broken.add(
                    "needs a " + resource + " limit of at most " + times + " times the request");
              }
            });
    return broken;
  }

  private SortedMap<String, BigDecimal> amounts(String field) {
    SortedMap<String, BigDecimal> amounts = new TreeMap<>();
    item.get(field)
        .fields()
        .forEach((name, node) -> Quantities.parse(node).ifPresent(one -> amounts.put(name, one)));
    return amounts;
  }
}
