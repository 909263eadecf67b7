package berth.platform.kinds;

import berth.base.Manifest;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.platform.Carrier;
import berth.platform.Delivery;
import berth.platform.Survey;
import berth.policy.PodFields;
import berth.resolve.Placed;
import berth.scheduling.Pod;
import berth.workload.Duty;
import berth.workload.Profile;
import berth.workload.Workload;
import berth.workload.WorkloadId;
import berth.yaml.JsonWriter;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What look like pod templates in an object of an unknown kind. They are checked like any others,
 * but a guess is no ground for a patch, so a rule that reaches one is an error.
 */
record UnknownPods(Manifest manifest, List<Pointer> podSpecs, List<Workload> workloads)
    implements Carrier {
  /** Groups whose objects describe or constrain pods without running any. */
  private static final Set<String> PASSIVE =
      Set.of(
          "",
          "apiextensions.k8s.io",
          "rbac.authorization.k8s.io",
          "networking.k8s.io",
          "node.k8s.io",
          "kueue.x-k8s.io",
          "mutations.gatekeeper.sh",
          "kyverno.io");

  static Optional<Carrier> of(Manifest manifest, Survey survey) {
    if (PASSIVE.contains(manifest.group())) {
      return Optional.empty();
    }
    List<Pointer> podSpecs = new ArrayList<>();
    Nodes.walk(
        manifest.node(),
        (path, node) -> {
          if (isPodSpec(path, node)) {
            podSpecs.add(new Pointer(List.copyOf(path)));
          }
        });
    List<Workload> workloads = new ArrayList<>();
    for (Pointer podSpec : podSpecs) {
      Node spec = manifest.node().at(podSpec);
      Node template = manifest.node().at(podSpec.first(podSpec.length() - 1));
      String part = podSpecs.size() > 1 ? podSpec.dotted() : "";
      workloads.add(
          new Workload(
              new WorkloadId(manifest.kind(), survey.namespaceOf(manifest), manifest.name(), part),
              manifest.labelsWith(template.get("metadata", "labels")),
              Duty.NONE,
              Profile.NONE,
              Optional.of(Pod.read(spec, false)),
              PodFields.STANDARD.read(spec),
              spec.position()));
    }
    return podSpecs.isEmpty()
        ? Optional.empty()
        : Optional.of(new UnknownPods(manifest, podSpecs, workloads));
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

  @Override
  public void write(Delivery delivery) {
    for (Placed placed : delivery.placed(workloads)) {
      boolean reached = !placed.changes().isEmpty();
      Diagnostic unknown =
          Diagnostic.of(
              reached ? Code.UNKNOWN_KIND : Code.UNSEEN_PLACEMENT,
              reached ? placed.changes().get(0).position() : delivery.app().position(),
              "berth does not know the kind "
                  + manifest.kind()
                  + " of "
                  + manifest.group()
                  + ", which holds a pod template",
              "Add this to the policies, with `pods: []` if the kind runs no pods:\n" + document());
      delivery.diagnostics().add(unknown.concerning(placed.toString()));
    }
  }

  /** As a layout gives the path, with any index made a {@code *}. */
  private static String pattern(Pointer path) {
    Pointer any =
        new Pointer(
            path.segments().stream().map(key -> key.matches("[0-9]+") ? "*" : key).toList());
    return Pointer.parse(any.dotted()).equals(any) ? any.dotted() : any.toString();
  }

  private String document() {
    String pods =
        podSpecs.stream()
            .map(podSpec -> "{at: " + JsonWriter.write(pattern(podSpec)).strip() + "}")
            .distinct()
            .collect(Collectors.joining(", "));
    return String.join(
        "\n",
        "  apiVersion: berth/v1",
        "  kind: WorkloadKind",
        "  metadata: {name: " + manifest.kind().toLowerCase(Locale.ROOT) + "}",
        "  spec: {group: "
            + manifest.group()
            + ", kinds: ["
            + manifest.kind()
            + "], pods: ["
            + pods
            + "]}");
  }
}
