package berth.compile.platform.kinds;

import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.List;
import java.util.Optional;

/**
 * Gateways, for each of which most controllers start a proxy. Under Envoy Gateway, an EnvoyProxy
 * places that proxy and is the workload.
 */
final class Gateways {
  static final String GROUP = "gateway.networking.k8s.io";

  /** Controllers that serve Gateways from their own pods, or from a cloud's load balancer. */
  private static final List<String> PODLESS_CONTROLLERS =
      List.of(
          "traefik.io/",
          "io.cilium/",
          "konghq.com/kic-gateway-controller",
          "networking.gke.io/",
          "gateway.k8s.aws/",
          "application-networking.k8s.aws/",
          "alb.networking.azure.io/");

  /** The classes that those install by themselves. */
  private static final List<String> PODLESS_CLASSES =
      List.of("traefik", "cilium", "gke-l7-", "azure-alb-");

  private Gateways() {}

  static boolean reads(Manifest object) {
    return object.is(GROUP, "GatewayClass")
        || object.is(Envoy.GROUP, Envoy.KIND)
        || (object.is("", "ConfigMap")
            && object.node().get("data", "envoy-gateway.yaml").isPresent());
  }

  /** The pods of a Gateway that are no other workload's. */
  static Optional<Carrier> podsOf(Manifest gateway, Survey survey) {
    String className = gateway.node().get("spec", "gatewayClassName").text();
    Optional<Manifest> gatewayClass = survey.surroundings().find("GatewayClass", className, "");
    String controller =
        gatewayClass.map(one -> one.node().get("spec", "controllerName").text()).orElse("");
    if (gatewayClass.isPresent()
        ? PODLESS_CONTROLLERS.stream().anyMatch(controller::startsWith)
        : PODLESS_CLASSES.stream().anyMatch(className::startsWith)) {
      return Optional.empty();
    }
    Node own = gateway.node().get("spec", "infrastructure", "parametersRef");
    Node shared = gatewayClass.map(one -> one.node().get("spec", "parametersRef")).orElse(own);
    if (namesProxy(own) || namesProxy(shared)) {
      Optional<Manifest> proxy =
          namesProxy(own)
              ? survey
                  .surroundings()
                  .find(Envoy.KIND, own.get("name").text(), survey.namespaceOf(gateway))
              : gatewayClass.flatMap(one -> proxyOf(one, survey));
      return proxy.isPresent()
          ? Optional.empty()
          : unseen(
              gateway,
              survey,
              "the EnvoyProxy that places its proxy is in none of the region's apps",
              "Deploy that EnvoyProxy with one of the apps.");
    }
    if (controller.startsWith(Envoy.GROUP + "/")) {
      return unseen(
          gateway,
          survey,
          "Envoy Gateway starts a proxy for it, which only an EnvoyProxy lets berth place and"
              + " check",
          newProxy(gateway));
    }
    return unseen(
        gateway,
        survey,
        (gatewayClass.isEmpty()
                ? "its class is in none of the region's apps, and its controller "
                : "berth does not know its class's controller, which ")
            + "may start a proxy for it that is neither placed nor checked",
        "Place the proxy through its controller's settings. If Gateways start no pods here, add"
            + " this to the policies:\n"
            + KindHint.document(gateway, List.of()));
  }

  private static boolean namesProxy(Node reference) {
    return reference.get("group").text().equals(Envoy.GROUP)
        && reference.get("kind").text().equals(Envoy.KIND);
  }

  static Optional<Manifest> proxyOf(Manifest gatewayClass, Survey survey) {
    Node reference = gatewayClass.node().get("spec", "parametersRef");
    return survey
        .surroundings()
        .find(
            Envoy.KIND, reference.get("name").text(), reference.get("namespace").textOr("default"))
        .filter(any -> namesProxy(reference));
  }

  private static String newProxy(Manifest gateway) {
    String name = "name: \"" + gateway.name() + "\"";
    boolean hasSection = gateway.node().get("spec", "infrastructure").isPresent();
    String reference =
        "parametersRef: {group: %s, kind: %s, %s}".formatted(Envoy.GROUP, Envoy.KIND, name);
    return String.join(
        "\n",
        "Add to the Gateway's `" + (hasSection ? "spec.infrastructure" : "spec") + "`:",
        "  " + (hasSection ? reference : "infrastructure: {" + reference + "}"),
        "Add this beside it, with a copy of any `envoyProxy` settings of the controller:",
        "  apiVersion: " + Envoy.GROUP + "/v1alpha1",
        "  kind: " + Envoy.KIND,
        "  metadata: {"
            + name
            + (gateway.namespace().isEmpty() ? "" : ", namespace: \"" + gateway.namespace() + "\"")
            + "}",
        "  spec: {provider: {type: Kubernetes}}");
  }

  private static Optional<Carrier> unseen(
      Manifest gateway, Survey survey, String fault, String remedy) {
    return Optional.of(
        new UnseenProxy(UnseenPods.workload(gateway, survey, List.of()), fault, remedy));
  }

  /** Of no concern where there is neither a rule for it nor a pool to check it against. */
  private record UnseenProxy(Workload workload, String fault, String remedy) implements Carrier {
    @Override
    public List<Workload> workloads() {
      return List.of(workload);
    }

    @Override
    public void write(Delivery delivery) {
      if (!delivery.gating().pools().isEmpty() || !delivery.placed(workload).changes().isEmpty()) {
        new UnseenPods(workload, fault, remedy).write(delivery);
      }
    }
  }
}
