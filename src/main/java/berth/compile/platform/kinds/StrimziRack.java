package berth.compile.platform.kinds;

import berth.compile.platform.Survey;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Optional;

/** With {@code rack}, Strimzi keeps brokers, Connect and the bridge to nodes with that label. */
final class StrimziRack extends Operator {
  StrimziRack(Manifest manifest, Template template, Pointer at, Survey survey) {
    super(manifest, template, at, survey);
  }

  @Override
  List<SourcedSetting> added() {
    Node label = rackHolder().map(holder -> holder.get("rack", "topologyKey")).orElse(null);
    return label == null || label.text().isEmpty()
        ? List.of()
        : List.of(requiring(label.text(), List.of(), "Strimzi's `rack`", label.position()));
  }

  private Optional<Node> rackHolder() {
    if (!manifest.kind().equals("KafkaNodePool")) {
      return Optional.of(manifest.node().at(at)).filter(any -> !template.name().equals("build"));
    }
    Node roles = manifest.node().get("spec", "roles");
    return survey.objects().all().stream()
        .filter(kafka -> KafkaPools.owns(kafka, manifest))
        .filter(any -> roles.isNull() || roles.texts().contains("broker"))
        .map(kafka -> kafka.node().get("spec", "kafka"))
        .findFirst();
  }
}
