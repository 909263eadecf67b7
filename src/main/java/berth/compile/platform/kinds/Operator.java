package berth.compile.platform.kinds;

import berth.compile.patch.Patch;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.diagnostic.Position;
import berth.model.policy.PodFields;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.Pod;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Term;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What an operator does to one pod beyond copying the fields that kinds.yaml names. By default it
 * does nothing.
 */
class Operator {
  final Manifest manifest;
  final Template template;
  final Survey survey;

  /** Where in the object the template's entry is. */
  final Pointer at;

  Operator(Manifest manifest, Template template, Pointer at, Survey survey) {
    this.manifest = manifest;
    this.template = template;
    this.at = at;
    this.survey = survey;
  }

  /** For the layouts of kinds.yaml. A project's own layout is taken at its word. */
  static Operator of(Manifest manifest, Template template, Pointer at, Survey survey) {
    return switch (manifest.group()) {
      case "argoproj.io" ->
          manifest.kind().equals("Sensor")
              ? new SensorTriggers(manifest, template, at, survey)
              : new Operator(manifest, template, at, survey);
      case "cert-manager.io" -> new AcmeSolver(manifest, template, at, survey);
      case "elasticsearch.k8s.elastic.co" -> new Elasticsearch(manifest, template, at, survey);
      case Envoy.GROUP -> new Envoy(manifest, template, at, survey);
      case KafkaPools.GROUP -> new StrimziRack(manifest, template, at, survey);
      case KServe.GROUP -> new KServe(manifest, template, at, survey);
      case "sparkoperator.k8s.io" ->
          manifest.kind().endsWith("SparkApplication")
              ? new Spark(manifest, template, at, survey)
              : new Operator(manifest, template, at, survey);
      default -> new Operator(manifest, template, at, survey);
    };
  }

  final Pointer podSpec() {
    return at.then(template.podSpec());
  }

  final Node own() {
    return manifest.node().at(podSpec());
  }

  /** Whether the object, as it stands, has this pod. */
  boolean startsPod() {
    return true;
  }

  /** Where its placement can be written. */
  PodFields fields() {
    return template.fields().under(podSpec());
  }

  /** What the pod gets besides what those fields hold. */
  List<SourcedSetting> added() {
    return List.of();
  }

  /** Empty where its placement depends on something that berth cannot see. */
  Optional<Pod> pod() {
    return Optional.of(Pod.read(own(), template.daemon()));
  }

  /** With a container that the operator makes. Its lack of an image marks the spec as partial. */
  final Pod podWith(Object resources) {
    Node container =
        Nodes.of(Nodes.map("name", template.name(), "resources", resources), own().position());
    List<Node> containers = new ArrayList<>(own().get("containers").items());
    containers.add(container);
    return Pod.read(
        Nodes.with(
            own(), Pointer.of("containers"), new Node.Sequence(containers, own().position())),
        false);
  }

  /** Reports what stands in the way of the plan, or of a proof. */
  void check(Placed placed, Delivery delivery) {}

  /** Writes what the object must have before it gets these changes. */
  void prepare(Placed placed, List<SourcedSetting> changes, Delivery delivery) {}

  final Patch patch(Delivery delivery, String reason) {
    return delivery.edits().of(manifest).because(reason).patch();
  }

  /** That nodes have a label, with one of these values if there are any. */
  static SourcedSetting requiring(String label, List<String> values, String origin, Position at) {
    Requirement requirement =
        new Requirement(label, values.isEmpty() ? Requirement.EXISTS : Requirement.IN, values);
    return new SourcedSetting(
        new RequiredAffinity(List.of(new Term(List.of(requirement), List.of()))), origin, at);
  }

  /** Without the labels that the pod's own selector has, which outranks them. */
  final List<SourcedSetting> unlessSelected(List<SourcedSetting> settings) {
    return settings.stream()
        .filter(
            one ->
                !(one.setting() instanceof Selection label)
                    || own().get("nodeSelector", label.key()).isNull())
        .toList();
  }
}
