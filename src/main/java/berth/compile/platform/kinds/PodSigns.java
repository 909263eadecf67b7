package berth.compile.platform.kinds;

import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Guesses from an object's fields whether, and where, its kind runs pods. */
final class PodSigns {
  /** Groups whose objects describe, scale or constrain pods without running any. */
  private static final Set<String> PASSIVE_GROUPS =
      Set.of(
          "",
          "apiextensions.k8s.io",
          "rbac.authorization.k8s.io",
          "networking.k8s.io",
          "node.k8s.io",
          "kueue.x-k8s.io",
          "mutations.gatekeeper.sh",
          "kyverno.io",
          "autoscaling",
          "autoscaling.k8s.io",
          "keda.sh",
          "http.keda.sh",
          "image.toolkit.fluxcd.io",
          "source.toolkit.fluxcd.io",
          "constraints.gatekeeper.sh",
          "storage.k8s.io",
          "admissionregistration.k8s.io",
          "apiregistration.k8s.io",
          "certificates.k8s.io",
          "coordination.k8s.io",
          "discovery.k8s.io",
          "flowcontrol.apiserver.k8s.io",
          "resource.k8s.io",
          "scheduling.k8s.io",
          "snapshot.storage.k8s.io",
          "notification.toolkit.fluxcd.io",
          "source.extensions.fluxcd.io",
          "external-secrets.io",
          "traefik.io",
          "traefik.containo.us",
          "networking.istio.io",
          "security.istio.io",
          "networking.gke.io",
          "metallb.io");

  /** Kinds that run no pod, in groups where others do. Their replicas or images are not pods'. */
  private static final Map<String, Set<String>> PASSIVE_KINDS =
      Map.of(
          "kafka.strimzi.io", Set.of("KafkaTopic", "KafkaUser", "KafkaConnector", "KafkaRebalance"),
          "cluster.x-k8s.io", Set.of("MachineDeployment", "MachinePool"),
          "argoproj.io", Set.of("AppProject"),
          "bitnami.com", Set.of("SealedSecret"),
          "cert-manager.io", Set.of("Certificate"),
          "cloud.google.com", Set.of("BackendConfig"),
          "monitoring.coreos.com",
              Set.of(
                  "ServiceMonitor",
                  "PodMonitor",
                  "Probe",
                  "PrometheusRule",
                  "AlertmanagerConfig",
                  "ScrapeConfig"),
          "postgresql.cnpg.io", Set.of("Backup", "ScheduledBackup", "Database"));

  /** Kinds that run pods even when the object is nearly empty. */
  private static final Map<String, Set<String>> RUN_PODS =
      Map.ofEntries(
          Map.entry("argoproj.io", Set.of("ArgoCD")),
          Map.entry("rabbitmq.com", Set.of("RabbitmqCluster")),
          Map.entry("acid.zalan.do", Set.of("postgresql")),
          Map.entry("opentelemetry.io", Set.of("OpenTelemetryCollector")),
          Map.entry("grafana.integreatly.org", Set.of("Grafana")),
          Map.entry("serving.kserve.io", Set.of("LLMInferenceService")),
          Map.entry("kubevirt.io", Set.of("VirtualMachine", "VirtualMachineInstance")),
          Map.entry("tekton.dev", Set.of("PipelineRun", "TaskRun")),
          Map.entry("ceph.rook.io", Set.of("CephCluster")));

  /** Kinds that install charts, packages or folders, whose pods are in no base. */
  private static final Map<String, Set<String>> INSTALLERS =
      Map.ofEntries(
          Map.entry("operators.coreos.com", Set.of("Subscription")),
          Map.entry("olm.operatorframework.io", Set.of("ClusterExtension")),
          Map.entry("helm.crossplane.io", Set.of("Release")),
          Map.entry("pkg.crossplane.io", Set.of("Provider", "Function", "Configuration")),
          Map.entry("helm.fluxcd.io", Set.of("HelmRelease")),
          Map.entry("fluxcd.controlplane.io", Set.of("FluxInstance", "ResourceSet")),
          Map.entry("fleet.cattle.io", Set.of("GitRepo", "HelmOp", "Bundle")),
          Map.entry("kappctrl.k14s.io", Set.of("App")),
          Map.entry("packaging.carvel.dev", Set.of("PackageInstall")),
          Map.entry("install.istio.io", Set.of("IstioOperator")),
          Map.entry("operator.knative.dev", Set.of("KnativeServing", "KnativeEventing")),
          Map.entry("operator.tigera.io", Set.of("Installation")));

  /** Fields that say how many pods run, or what they run. */
  private static final List<String> SIZING =
      List.of("replicas", "replicaCount", "instances", "image");

  private PodSigns() {}

  private static boolean isPassive(Manifest manifest) {
    return PASSIVE_GROUPS.contains(manifest.group());
  }

  /** Whether berth knows what the kind does, though it has no layout. */
  static boolean isKnown(Manifest manifest) {
    return isPassive(manifest)
        || manifest.group().equals(Gateways.GROUP)
        || manifest.group().equals(Envoy.GROUP)
        || PASSIVE_KINDS.getOrDefault(manifest.group(), Set.of()).contains(manifest.kind());
  }

  static boolean holdsContainers(Node node) {
    return node.get("containers").isPresent()
        || node.fields().values().stream().anyMatch(PodSigns::holdsContainers);
  }

  /** The maps that look like a pod's spec. */
  static List<Pointer> podSpecs(Manifest manifest) {
    List<Pointer> podSpecs = new ArrayList<>();
    if (!isPassive(manifest)) {
      Nodes.walk(
          manifest.node(),
          (path, node) -> {
            if (isPodSpec(path, node)) {
              podSpecs.add(new Pointer(List.copyOf(path)));
            }
          });
    }
    return podSpecs;
  }

  private static boolean isPodSpec(List<String> path, Node node) {
    if (path.isEmpty() || path.get(0).equals("status") || !(node instanceof Node.Mapping)) {
      return false;
    }
    String holder =
        path.size() > 1 && path.get(path.size() - 1).equals("spec")
            ? path.get(path.size() - 2).toLowerCase(Locale.ROOT)
            : "";
    return node.get("containers", "0", "image").isPresent()
        || !node.get("tolerations", "0").fields().isEmpty()
        || holder.endsWith("podtemplate")
        || (holder.endsWith("template") && node.get("containers").isPresent());
  }

  /** Whether it seems to run pods, wherever their settings go. */
  static boolean runsPods(Manifest manifest) {
    return !isKnown(manifest)
        && (RUN_PODS.getOrDefault(manifest.group(), Set.of()).contains(manifest.kind())
            || INSTALLERS.getOrDefault(manifest.group(), Set.of()).contains(manifest.kind())
            || showsPods(manifest.node().get("spec")));
  }

  private static boolean showsPods(Node node) {
    if (isSized(node)
        || isPodsSelector(node.get("nodeSelector"))
        || node.get("affinity", "nodeAffinity").isPresent()
        || node.get("podTemplate").isPresent()
        || node.get("resources", "requests", "cpu").isPresent()
        || node.get("resources", "requests", "memory").isPresent()) {
      return true;
    }
    for (Node child : node instanceof Node.Mapping ? node.fields().values() : node.items()) {
      if (showsPods(child)) {
        return true;
      }
    }
    return false;
  }

  /** Kinds that only configure nodes mostly pick them with {@code matchLabels}, or a text. */
  private static boolean isPodsSelector(Node selector) {
    return !selector.fields().isEmpty()
        && selector.fields().values().stream().allMatch(Node.Scalar.class::isInstance);
  }

  private static boolean isSized(Node node) {
    for (String field : SIZING) {
      if (node instanceof Node.Mapping && !node.get(field).text().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a map that has tolerations and no containers holds parts that count their own pods. An
   * operator may then ignore those tolerations, as Spark's does.
   */
  static boolean hasPartsOfItsOwn(Node podSpec) {
    return podSpec.get("containers").isNull()
        && podSpec.fields().values().stream()
            .anyMatch(
                part -> part.get("replicas").isPresent() || part.get("instances").isPresent());
  }
}
