package berth.compile.platform.kinds;

import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.resolve.Placed;
import berth.model.policy.WorkloadKind.Template;
import berth.model.scheduling.Preference;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A node set of Elastic's operator, which has a default affinity and may be kept to zones. */
final class Elasticsearch extends Operator {
  Elasticsearch(Manifest manifest, Template template, Pointer at, Survey survey) {
    super(manifest, template, at, survey);
  }

  /** Once one node set is aware of zones, all need the zone's label. */
  @Override
  List<SourcedSetting> added() {
    Node own = manifest.node().at(at).get("zoneAwareness");
    return Stream.concat(
            Stream.of(own),
            manifest.node().get("spec", "nodeSets").items().stream()
                .map(set -> set.get("zoneAwareness")))
        .filter(Node::isPresent)
        .limit(1)
        .map(
            aware ->
                requiring(
                    aware.get("topologyKey").textOr("topology.kubernetes.io/zone"),
                    own.get("zones").texts(),
                    "`zoneAwareness`",
                    aware.position()))
        .toList();
  }

  /** Any affinity in the template takes the place of the default, which keeps the nodes apart. */
  @Override
  void prepare(Placed placed, List<SourcedSetting> changes, Delivery delivery) {
    List<SourcedSetting> affinities = Inheritance.under("affinity", changes);
    if (affinities.isEmpty() || own().get("affinity").isPresent()) {
      return;
    }
    if (!manifest.template().isEmpty()) {
      delivery.refuse(
          placed,
          affinities.get(0),
          "it would take the place of the operator's default anti-affinity",
          "Give the node set's `podTemplate` an `affinity` of its own, or name a single pool.");
      return;
    }
    Object term =
        Nodes.map(
            "topologyKey",
            "kubernetes.io/hostname",
            "labelSelector",
            Map.of(
                "matchLabels",
                Map.of("elasticsearch.k8s.elastic.co/cluster-name", manifest.name())));
    patch(delivery, "the operator's default anti-affinity, written out")
        .put(
            podSpec().then("affinity", "podAntiAffinity", Preference.FIELD),
            List.of(Nodes.map("weight", 100, "podAffinityTerm", term)));
  }
}
