package berth.compile.platform.kinds;

import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The proxies of an EnvoyProxy: a Deployment for each Gateway that uses it, or a DaemonSet. */
final class Envoy extends Operator {
  static final String GROUP = "gateway.envoyproxy.io";
  static final String KIND = "EnvoyProxy";

  private static final Pointer TYPE = Pointer.of("spec", "provider", "type");
  private static final Pattern PLACES =
      Pattern.compile("tolerations|nodeSelector|affinity|envoyDaemonSet");

  Envoy(Manifest manifest, Template template, Pointer at, Survey survey) {
    super(manifest, template, at, survey);
  }

  @Override
  boolean startsPod() {
    return manifest.node().at(TYPE).textOr("Kubernetes").equals("Kubernetes")
        && template.daemon()
            == manifest.node().get("spec", "provider", "kubernetes", "envoyDaemonSet").isPresent();
  }

  /** Whether the controller or a class has placement, whose lists its own would replace. */
  private boolean mergesOverPlacement() {
    return Stream.concat(
            survey
                .surroundings()
                .ofKind("ConfigMap")
                .map(config -> config.manifest().node().get("data").textsByKey().toString())
                .map(text -> StringUtils.substringAfter(text, "envoyProxy:")),
            survey
                .surroundings()
                .ofKind("GatewayClass")
                .flatMap(one -> Gateways.proxyOf(one.manifest(), survey).stream())
                .filter(proxy -> !proxy.equals(manifest))
                .map(proxy -> String.valueOf(proxy.node().get("spec").value())))
        .anyMatch(PLACES.asPredicate());
  }

  @Override
  void check(Placed placed, Delivery delivery) {
    Node mergeType = manifest.node().get("spec", "mergeType");
    if (!mergeType.textOr("Replace").equals("Replace")) {
      boolean clashes = !placed.changes().isEmpty() && mergesOverPlacement();
      delivery.reportUnseen(
          placed,
          Diagnostic.of(
              clashes ? Code.HIDDEN_VALUES : Code.UNSEEN_PLACEMENT,
              mergeType.position(),
              "it is merged over other settings, whose placement "
                  + (clashes ? "the overlay could replace" : "is not checked with it"),
              "Copy those settings into it, and remove `mergeType`."));
    }
  }

  @Override
  void prepare(Placed placed, List<SourcedSetting> changes, Delivery delivery) {
    if (manifest.node().at(TYPE).isNull()) {
      patch(delivery, "the provider's type, which its schema requires").put(TYPE, "Kubernetes");
    }
  }
}
