package berth.compile.check.capacity;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Quantities;
import berth.yaml.Node;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Takes a PodSpec's resources through the API server's defaults, its LimitRanger plugin and its
 * validation, and adds them up as the scheduler does.
 */
final class PodRequests {
  private record Container(String title, Node node, boolean init, Needs needs) {
    boolean isSidecar() {
      return init && node.get("restartPolicy").text().equals("Always");
    }
  }

  private final Node spec;
  private final boolean partial;
  private final List<Diagnostic> refusals = new ArrayList<>();
  private boolean readable = true;

  private PodRequests(Node spec, boolean partial) {
    this.spec = spec;
    this.partial = partial;
  }

  /** {@code overhead} is its RuntimeClass's, and empty if the region does not deploy that class. */
  static Demand of(Node spec, List<LimitRange> ranges, Optional<Node> overhead) {
    return new PodRequests(spec, false).admit(ranges, overhead);
  }

  /** Of a spec that something else completes, only the written requests are sure. */
  static Demand atLeast(Node spec) {
    PodRequests pod = new PodRequests(spec, true);
    Needs own = pod.read(spec.get("resources"), "the pod");
    return new Demand(counts(own.orElse(total(pod.containers()))), false, List.of());
  }

  private Demand admit(List<LimitRange> ranges, Optional<Node> overhead) {
    List<Container> containers = containers();
    Needs own = podLevel(total(containers));
    Needs defaults = Needs.none();
    Needs reversed = Needs.none();
    for (LimitRange range : ranges) {
      readable &= range.isReadable();
      defaults = defaults.orElse(range.defaults());
      reversed = range.defaults().orElse(reversed);
    }
    List<Container> admitted = new ArrayList<>();
    for (Container one : containers) {
      Needs needs = one.needs().orElse(defaults);
      // Kubernetes does not say which of two LimitRanges gives its default.
      readable &= needs.equals(one.needs().orElse(reversed));
      admitted.add(new Container(one.title(), one.node(), one.init(), needs));
    }
    if (!readable) {
      return new Demand(counts(own.orElse(total(containers))), false, refusals);
    }
    for (int i = 0; i < admitted.size(); i++) {
      validate(admitted.get(i), containers.get(i).needs());
      bound(ranges, LimitRange.CONTAINER, admitted.get(i));
    }
    Needs pod = own.orElse(total(admitted));
    validatePodLevel(own, admitted);
    bound(ranges, LimitRange.POD, new Container("the pod", spec, false, pod));
    Needs extra = Needs.none();
    overhead.ifPresent(fixed -> extra.requests().putAll(amounts(fixed, "the overhead")));
    return new Demand(counts(pod.plus(extra)), readable && overhead.isPresent(), refusals);
  }

  private List<Container> containers() {
    List<Container> containers = new ArrayList<>();
    for (String list : List.of("initContainers", "containers")) {
      for (Node node : spec.get(list).items()) {
        String title = "container " + node.get("name").text();
        Needs needs = read(node.get("resources"), title);
        containers.add(
            new Container(
                title,
                node,
                !list.equals("containers"),
                partial ? needs : needs.withLimitsAsRequests()));
      }
    }
    return containers;
  }

  /** An init container runs beside the sidecars before it, and the containers beside them all. */
  private static Needs total(List<Container> containers) {
    Needs running = Needs.none();
    Needs peak = Needs.none();
    for (Container one : containers) {
      if (one.init() && !one.isSidecar()) {
        peak = peak.max(running.plus(one.needs()));
      } else {
        running = running.plus(one.needs());
      }
    }
    return peak.max(running);
  }

  /** With any pod-level limit, the missing requests are the containers', or else the limits. */
  private Needs podLevel(Needs ofContainers) {
    Needs own = read(spec.get("resources"), "the pod");
    if (own.limits().isEmpty()) {
      return own;
    }
    Needs fallback = Needs.none();
    fallback.requests().putAll(ofContainers.requests());
    fallback.requests().keySet().retainAll(List.of(Quantities.CPU, Quantities.MEMORY));
    return own.orElse(fallback).withLimitsAsRequests();
  }

  private Needs read(Node resources, String title) {
    return new Needs(
        amounts(resources.get("requests"), title), amounts(resources.get("limits"), title));
  }

  private SortedMap<String, BigDecimal> amounts(Node quantities, String title) {
    SortedMap<String, BigDecimal> amounts = new TreeMap<>();
    for (Map.Entry<String, Node> entry : quantities.fields().entrySet()) {
      Node node = entry.getValue();
      Optional<BigDecimal> amount =
          node.isNull() ? Optional.of(BigDecimal.ZERO) : Quantities.parse(node);
      if (amount.isPresent() && amount.get().signum() >= 0) {
        amounts.put(entry.getKey(), amount.get());
      } else if (Quantities.isPlaceholder(node)) {
        readable = false;
      } else {
        refuse(
            node,
            "the " + entry.getKey() + " of " + title + " is no quantity of zero or more",
            "Write it as Kubernetes does: 4, 500m, 16Gi.");
      }
    }
    return amounts;
  }

  private void validate(Container container, Needs written) {
    Node at = container.node().get("resources");
    String title = container.title();
    for (Map.Entry<String, BigDecimal> entry : container.needs().requests().entrySet()) {
      String resource = entry.getKey();
      BigDecimal request = entry.getValue();
      BigDecimal limit = container.needs().limits().get(resource);
      boolean extended = Quantities.isExtended(resource);
      if (extended && request.stripTrailingZeros().scale() > 0) {
        refuse(at, title + " asks for a fraction of " + resource, "Ask for a whole number.");
      } else if (extended || Quantities.isHugePages(resource)) {
        if (limit == null || request.compareTo(limit) != 0) {
          refuse(
              at,
              title + " requests " + resource + " without an equal limit",
              "Give it under `limits` alone.");
        }
      } else if (!resource.contains("/")
          && !List.of(Quantities.CPU, Quantities.MEMORY, Quantities.STORAGE).contains(resource)) {
        refuse(
            at,
            title + " asks for `" + resource + "`, which is no resource",
            "Use cpu, memory, ephemeral-storage, or a name with a domain such as nvidia.com/gpu.");
      } else {
        boolean own = written.limits().containsKey(resource);
        withinLimit(container, resource, own ? "its limit" : "a LimitRange's default limit");
      }
    }
  }

  private void withinLimit(Container holder, String resource, String limitTitle) {
    BigDecimal request = holder.needs().requests().get(resource);
    BigDecimal limit = holder.needs().limits().get(resource);
    if (request != null && limit != null && request.compareTo(limit) > 0) {
      refuse(
          holder.node().get("resources"),
          "%s requests %s %s, above %s of %s"
              .formatted(
                  holder.title(),
                  resource,
                  Needs.format(resource, request),
                  limitTitle,
                  Needs.format(resource, limit)),
          "Give it a limit that is at least its request.");
    }
  }

  private void validatePodLevel(Needs own, List<Container> containers) {
    Node at = spec.get("resources");
    for (Map.Entry<String, BigDecimal> request : own.requests().entrySet()) {
      String resource = request.getKey();
      BigDecimal sum = total(containers).requests().getOrDefault(resource, BigDecimal.ZERO);
      if (!List.of(Quantities.CPU, Quantities.MEMORY).contains(resource)
          && !Quantities.isHugePages(resource)) {
        refuse(at, "a pod's own `resources` cannot hold " + resource, "Move it to a container.");
      } else if (sum.compareTo(request.getValue()) > 0) {
        refuse(
            at,
            "its containers request more " + resource + " than the pod does",
            "Raise the pod's request to " + Needs.format(resource, sum) + ", or remove it.");
      }
      withinLimit(new Container("the pod", spec, false, own), resource, "its limit");
    }
    own.limits()
        .forEach(
            (resource, limit) -> {
              for (Container one : containers) {
                if (!one.init()
                    && one.needs().limits().getOrDefault(resource, limit).compareTo(limit) > 0) {
                  refuse(
                      at,
                      one.title() + " has a higher " + resource + " limit than the pod",
                      "Lower the one, or raise the other.");
                }
              }
            });
  }

  private void bound(List<LimitRange> ranges, String type, Container holder) {
    for (LimitRange range : ranges) {
      for (String bound : range.isFor(type) ? range.broken(holder.needs()) : List.<String>of()) {
        refusals.add(
            refusal(
                    holder.node().get("resources"),
                    "for " + holder.title() + ", LimitRange " + range.name() + " " + bound,
                    "Change its resources, or the LimitRange.")
                .note("the LimitRange is here", range.item().position()));
      }
    }
  }

  private void refuse(Node at, String reason, String remedy) {
    refusals.add(refusal(at, reason, remedy));
  }

  private static Diagnostic refusal(Node at, String reason, String remedy) {
    return Diagnostic.of(
        Code.INVALID_POD, at.position(), "the API server would refuse its pods: " + reason, remedy);
  }

  private static SortedMap<String, Long> counts(Needs needs) {
    SortedMap<String, Long> counts = new TreeMap<>();
    needs.requests().forEach((name, amount) -> counts.put(name, Quantities.count(name, amount)));
    counts.values().removeIf(count -> count == 0);
    counts.put(Quantities.PODS, 1L);
    return counts;
  }
}
