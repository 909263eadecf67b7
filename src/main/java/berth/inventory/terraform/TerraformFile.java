package berth.inventory.terraform;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.inventory.found.DefinedPool;
import berth.inventory.found.DefinedPool.Fate;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The node pools in what {@code terraform show -json} prints for a plan or a state. The file holds
 * secrets in clear, so nothing else leaves this package.
 *
 * @param complete false for a plan that leaves resources out, as with {@code -target}
 * @param hasOtherNodes whether it makes nodes whose pools berth cannot read
 */
public record TerraformFile(List<DefinedPool> pools, boolean complete, boolean hasOtherNodes) {
  /** A cloud's labels that a pool lacks unless its resource asks for them. */
  public static final Set<String> DECIDED_LABELS =
      Set.of(
          GkePools.SPOT,
          GkePools.PREEMPTIBLE,
          GkePools.ACCELERATOR,
          GkePools.SANDBOX,
          AksPools.PRIORITY);

  private static final Set<String> TYPES =
      Set.of(
          GkePools.CLUSTER,
          GkePools.POOL,
          EksPools.CLUSTER,
          EksPools.POOL,
          EksPools.TEMPLATE,
          EksPools.SELF_MANAGED,
          AksPools.CLUSTER,
          AksPools.POOL);

  public static boolean is(Node document) {
    return document.get("format_version").isPresent()
        || document.get("terraform_version").isPresent();
  }

  /** Whether a resource, or a change to one, bears on the pools. */
  public static boolean reads(Node resource) {
    return TYPES.contains(resource.get("type").text())
        && !resource.get("mode").text().equals("data");
  }

  public static TerraformFile read(Node document) {
    if (document.get("lineage").isPresent()) {
      throw refusal(
          document,
          "this is Terraform's own state file",
          "Give what `terraform show -json` prints.");
    }
    if (!document.get("format_version").textOr("1.0").matches("[01]\\.[0-9]+")) {
      throw refusal(
          document, "berth does not know this version of Terraform's JSON", "Upgrade berth.");
    }
    if (document.get("errored").isTrue()) {
      throw refusal(
          document,
          "this plan failed, so it may lack pools",
          "Correct what `terraform plan` reports, and plan again.");
    }
    List<TerraformResource> resources = resources(document);
    List<DefinedPool> pools = new ArrayList<>(new GkePools(resources).pools());
    pools.addAll(EksPools.pools(resources));
    pools.addAll(AksPools.pools(resources));
    if (pools.isEmpty()) {
      throw refusal(
          document,
          "this Terraform file has no node pool that berth can read",
          "berth reads the pools of GKE Standard and AKS, and EKS's managed node groups. For"
              + " others, give a node list.");
    }
    return new TerraformFile(
        pools,
        document.get("complete").flag().orElse(true),
        !TerraformResource.ofType(EksPools.SELF_MANAGED, resources).isEmpty());
  }

  private static List<TerraformResource> resources(Node document) {
    Map<String, Node> changes = new LinkedHashMap<>();
    for (Node change : document.get("resource_changes").items()) {
      // A deposed object is what is left of an earlier replacement, under its successor's address.
      if (reads(change) && change.get("deposed").isNull()) {
        changes.put(change.get("address").text(), change);
      }
    }
    List<TerraformResource> resources = new ArrayList<>();
    Node values =
        document.get(document.get("planned_values").isPresent() ? "planned_values" : "values");
    collect(values.get("root_module"), changes, resources);
    for (Node gone : changes.values()) {
      List<String> actions = gone.get("change", "actions").texts();
      if (actions.equals(List.of("delete")) || actions.equals(List.of("forget"))) {
        Attribute before = before(gone.get("change"));
        resources.add(
            new TerraformResource(
                gone.get("type").text(),
                gone.get("module_address").text(),
                before,
                before,
                actions.contains("delete") ? Fate.DESTROYED : Fate.FORGOTTEN));
      }
    }
    return resources;
  }

  private static void collect(
      Node module, Map<String, Node> changes, List<TerraformResource> resources) {
    for (Node resource : module.get("resources").items()) {
      if (reads(resource) && resource.get("deposed_key").isNull()) {
        Node change =
            changes
                .getOrDefault(resource.get("address").text(), new Node.Missing(resource.position()))
                .get("change");
        // The marks mirror `after`, item for item.
        Attribute values =
            change.get("after").isPresent()
                ? new Attribute(
                    change.get("after"),
                    change.get("after_unknown"),
                    change.get("after_sensitive").isPresent()
                        ? change.get("after_sensitive")
                        : resource.get("sensitive_values"))
                : new Attribute(
                    resource.get("values"),
                    change.get("after_unknown"),
                    resource.get("sensitive_values"));
        resources.add(
            new TerraformResource(
                resource.get("type").text(),
                module.get("address").text(),
                values,
                before(change),
                Fate.STAYS));
      }
    }
    module.get("child_modules").items().forEach(child -> collect(child, changes, resources));
  }

  private static Attribute before(Node change) {
    return new Attribute(
        change.get("before"), new Node.Missing(change.position()), change.get("before_sensitive"));
  }

  /** From a pool's reference to its cluster, and the clusters that this may mean. */
  static String clusterName(Attribute reference, List<TerraformResource> clusters) {
    if (!reference.isUnknown()) {
      return TerraformResource.lastPart(reference.text());
    }
    return clusters.size() == 1 ? clusters.get(0).values().get("name").text() : "";
  }

  private static Failure refusal(Node document, String message, String remedy) {
    return new Failure(Code.INVALID_IMPORT, document.position(), message, remedy);
  }
}
