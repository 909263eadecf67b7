package berth.inventory.terraform;

import berth.inventory.found.Conventions;
import berth.inventory.found.DefinedPool;
import berth.inventory.found.Unknowns;
import berth.model.scheduling.Nodeset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The managed node groups of Terraform's AWS provider, with what EKS adds to their nodes. */
final class EksPools {
  static final String CLUSTER = "aws_eks_cluster";
  static final String POOL = "aws_eks_node_group";
  static final String TEMPLATE = "aws_launch_template";

  /** Nodes that join by themselves, whose labels and taints are in a script. */
  static final String SELF_MANAGED = "aws_autoscaling_group";

  private static final String ARM_TYPES = "(a1|[a-z]+[0-9]+g[a-z0-9-]*)\\..*";

  private EksPools() {}

  static List<DefinedPool> pools(List<TerraformResource> all) {
    return all.stream().filter(one -> one.type().equals(POOL)).map(one -> read(one, all)).toList();
  }

  private static DefinedPool read(TerraformResource resource, List<TerraformResource> all) {
    Attribute group = resource.values();
    PoolBuilder built =
        new PoolBuilder(
            Conventions.EKS_POOL,
            group.get("node_group_name"),
            group.get("node_group_name_prefix"));
    built.labels(group.get("labels"), resource.before().get("labels"));
    built.taints(group.get("taint"), Set.of());
    built.label(
        "eks.amazonaws.com/capacityType",
        group.get("capacity_type"),
        type -> type.isEmpty() ? "ON_DEMAND" : type);
    String image = group.get("ami_type").text();
    if (!image.isEmpty() && !image.equals("CUSTOM")) {
      built.label(Nodeset.OS, image.startsWith("WINDOWS") ? "windows" : "linux");
    }
    Attribute launch = group.block("launch_template");
    Optional<List<String>> types = group.get("instance_types").texts();
    boolean typeless = types.equals(Optional.of(List.<String>of()));
    if (launch.isPresent() || launch.isUnknown()) {
      Attribute reference =
          launch.get("id").isPresent() || !launch.get("name").isPresent()
              ? launch.get("id")
              : launch.get("name");
      List<TerraformResource> templates = resource.referred(reference, TEMPLATE, all);
      types = typeless ? typeOf(templates, launch.get("version")) : types;
      if (mayConfigure(templates, "labels")) {
        built.mayHaveAnyLabel();
      }
      if (mayConfigure(templates, "taints")) {
        built.mayHaveTaint(Unknowns.ANY);
      }
    } else if (typeless) {
      types = Optional.of(List.of("t3.medium"));
    }
    built.machines(types, ARM_TYPES);
    Attribute scaling = group.block("scaling_config");
    built.nodes(scaling.get("min_size").count(), scaling.get("max_size").count());
    Attribute cluster = group.get("cluster_name");
    return built.build(
        resource,
        TerraformFile.clusterName(cluster, resource.referred(cluster, CLUSTER, all)),
        resource.before().get("node_group_name"));
  }

  /** The file has only a template's latest version. */
  private static Optional<List<String>> typeOf(
      List<TerraformResource> templates, Attribute version) {
    if (templates.size() != 1) {
      return Optional.empty();
    }
    Attribute template = templates.get(0).values();
    boolean older =
        version.count().isPresent()
            && !version.count().equals(template.get("latest_version").count());
    String type = template.get("instance_type").text();
    return older || type.isEmpty() ? Optional.empty() : Optional.of(List.of(type));
  }

  /**
   * Whether user data may give the kubelet labels or taints, as its flags and settings call them.
   */
  private static boolean mayConfigure(List<TerraformResource> templates, String word) {
    return templates.isEmpty()
        || templates.stream()
            .map(one -> one.values().get("user_data"))
            .anyMatch(data -> data.isUnknown() || mayMention(data.text(), word));
  }

  private static boolean mayMention(String base64, String word) {
    try {
      String script =
          new String(Base64.getMimeDecoder().decode(base64), StandardCharsets.ISO_8859_1);
      boolean compressed = script.indexOf(0) >= 0;
      return compressed || script.toLowerCase(Locale.ROOT).contains(word);
    } catch (IllegalArgumentException e) {
      return true;
    }
  }
}
