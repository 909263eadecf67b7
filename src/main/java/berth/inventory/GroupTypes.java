package berth.inventory;

import berth.model.policy.KubernetesShapes;
import berth.model.scheduling.InstanceType;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Requirement;
import berth.yaml.Node;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The machine types of one node group of eksctl. Both lists are empty where its file does not tell.
 *
 * @param named those that it is sure to use, in the file's order
 * @param possible those, sorted; or the ones from which its {@code instanceSelector} picks
 */
record GroupTypes(List<String> named, List<String> possible) {
  private static final String DEFAULT = "m5.large";

  static GroupTypes of(Node group, boolean managed, PoolFields fields) {
    List<Node> types =
        fields.list(managed ? group : group.get("instancesDistribution"), "instanceTypes");
    Node one = group.get("instanceType");
    if (types.isEmpty() && !one.text().isEmpty() && !one.text().equals("mixed")) {
      types = List.of(one);
    } else if (one instanceof Node.Sequence || one instanceof Node.Mapping) {
      fields.refuse(one, "`instanceType` takes one type", "List several under `instanceTypes`.");
    }
    if (!types.isEmpty()) {
      fields.lines().put(Nodeset.TYPE, types.get(0).position());
      fields.lines().put(Nodeset.ARCH, types.get(0).position());
      List<String> names =
          types.stream()
              .map(type -> fields.text(type, KubernetesShapes.PLAIN_NAME))
              .distinct()
              .toList();
      return named(names.stream().anyMatch(PoolFields::isVariable) ? List.of() : names);
    }
    if (!group.get("instanceSelector").fields().isEmpty()) {
      return new GroupTypes(List.of(), selected(group.get("instanceSelector")));
    }
    return named(group.get("launchTemplate").isPresent() ? List.of() : List.of(DEFAULT));
  }

  private static GroupTypes named(List<String> names) {
    return new GroupTypes(names, names.stream().sorted().toList());
  }

  /** The region may lack any of them, so they give a size only if all have the same. */
  private static List<String> selected(Node selector) {
    long cores = Requirement.integer(selector.get("vCPUs").text()).orElse(0);
    Matcher gibibytes =
        Pattern.compile("(?i)([0-9]{1,6}(?:\\.[0-9]{1,6})?) *(?:g|gb|gi|gib)?")
            .matcher(selector.get("memory").text());
    if (!gibibytes.matches() || !selector.get("gpus").textOr("0").equals("0")) {
      return List.of();
    }
    double mib = Double.parseDouble(gibibytes.group(1)) * 1024;
    String arch = selector.get("cpuArchitecture").text().equals("arm64") ? "arm64" : "amd64";
    return InstanceType.ofAws().values().stream()
        .filter(
            type ->
                type.cores() == cores
                    && type.mib() == Math.round(mib)
                    && type.arch().equals(arch)
                    && type.gpus().equals("0"))
        .map(InstanceType::name)
        .toList();
  }
}
