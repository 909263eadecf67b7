package berth.model.policy;

import static berth.model.policy.CommonShapes.FLAG;
import static berth.model.policy.KubernetesShapes.DNS_LABEL;
import static berth.model.policy.KubernetesShapes.DNS_NAME;
import static berth.model.policy.KubernetesShapes.LABELS;
import static berth.model.policy.KubernetesShapes.LABEL_KEY;
import static berth.model.policy.KubernetesShapes.LABEL_SELECTOR;
import static berth.model.policy.KubernetesShapes.NODE_AFFINITY;

import berth.yaml.Nodes;
import berth.yaml.shape.Definitions;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.Choice;
import berth.yaml.shape.Shape.ListOf;
import berth.yaml.shape.Shape.MapOf;
import berth.yaml.shape.Shape.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The documents of the policy language. Each part's shape stands beside its reader. */
public final class PolicyShapes {
  static final String API_VERSION = "berth/v1";
  static final String REGION = "Region";
  static final String POLICY = "Policy";
  static final String WORKLOAD_KIND = "WorkloadKind";
  static final List<String> KINDS = List.of(REGION, POLICY, WORKLOAD_KIND);

  private static final Fields SHARED =
      PoolSources.addTo(ChartSettings.addTo(new Fields()))
          .optional(
              "nodeSelector", KubernetesShapes.ruleSelector(false), "For every pod of the region.")
          .optional(
              "tolerations", KubernetesShapes.RULE_TOLERATIONS, "For every pod of the region.")
          .optional("nodeAffinity", NODE_AFFINITY, "For every pod of the region.")
          .neverBlank("exclude", Match.SHAPE, "Workloads that the three fields above leave alone.")
          .optional("rules", new ListOf(Rule.SHAPE, true), "Placement for single services.")
          .optional("accept", new ListOf(Acceptance.SHAPE, true), "Findings to live with.")
          .optional("prePuller", PrePuller.SHAPE, "What only the image pullers get.")
          .optional(
              "pools",
              new MapOf(KubernetesShapes.PLAIN_NAME, Pool.SHAPE, false),
              "The node pools, by name. With them, every workload is proved to have one.")
          .optional(
              "extendedResourceToleration", FLAG, "Whether the cluster has that admission plugin.")
          .neverBlank(
              "recreate", Match.SHAPE, "Jobs and bare Pods that a sync may delete and run again.")
          .optional("onyxia", OnyxiaForms.SHAPE, "What Onyxia's launch form lets users change.")
          .optional("sync", Sync.SHAPE, "Argo CD or Flux objects to generate for the apps.");

  private PolicyShapes() {}

  static Shape document(String kind) {
    Shape spec =
        switch (kind) {
          case REGION ->
              Entry.addTo(SHARED)
                  .optional(
                      "apps", new MapOf(DNS_LABEL, App.SHAPE, false), "The region's apps, by name.")
                  .agreeing(Entry::check);
          case POLICY ->
              SHARED.neverBlank(
                  "regionSelector", LABEL_SELECTOR, "The regions to cover. Without it, all.");
          default -> WorkloadKind.SHAPE;
        };
    Fields metadata =
        new Fields()
            .required(
                "name",
                kind.equals(REGION) ? DNS_LABEL : DNS_NAME,
                "The name is unique among documents of this kind.")
            .optional("labels", LABELS, "What a policy's `regionSelector` selects on.")
            .optional(
                "annotations",
                new MapOf(LABEL_KEY, Text.of("text", "[\\s\\S]*", 100_000, "Shorten it."), true),
                "For people and other tools.");
    return new Fields()
        .required("apiVersion", Choice.of(API_VERSION), "It is `" + API_VERSION + "`.")
        .required("kind", Choice.of(kind), "One of " + String.join(", ", KINDS) + ".")
        .required("metadata", metadata, "The name and labels.")
        .required("spec", spec, "The document's content.");
  }

  /** The JSON Schema of a policy document. */
  public static Map<String, Object> jsonSchema() {
    List<Object> branches = new ArrayList<>();
    for (String kind : KINDS) {
      Map<String, Object> isKind = Nodes.map("kind", Nodes.map("const", kind));
      branches.add(
          Nodes.map(
              "if", Nodes.map("properties", isKind, "required", List.of("kind")),
              "then", document(kind).schema()));
    }
    return Definitions.shared(
        Nodes.map(
            "$schema",
            "http://json-schema.org/draft-07/schema#",
            "title",
            "berth policy",
            "type",
            "object",
            "required",
            List.of("apiVersion", "kind"),
            "properties",
            Nodes.map(
                "apiVersion", Nodes.map("const", API_VERSION), "kind", Nodes.map("enum", KINDS)),
            "allOf",
            branches));
  }
}
