package berth.model.scheduling;

import java.util.List;

/** An operating system and an architecture, which together decide what images a node can run. */
public record MachinePlatform(String os, String arch) {
  private static final List<String> SYSTEMS = List.of("linux", "windows");
  private static final List<String> ARCHITECTURES =
      List.of("amd64", "arm64", "arm", "ppc64le", "s390x", "riscv64");

  /**
   * Whether the placement is for a platform that exists, and that none of the nodes has. Nodes that
   * do not say are taken for Linux on amd64.
   */
  public static boolean isForOtherThan(List<Nodeset> sets, Placement placement) {
    if (placement.nodeSelector().isEmpty() && placement.required().isEmpty()) {
      return false;
    }
    for (Nodeset nodes : sets) {
      if (anySuits(
          declared(nodes, Nodeset.OS, "linux"),
          declared(nodes, "kubernetes.io/arch", "amd64"),
          placement)) {
        return false;
      }
    }
    return anySuits(SYSTEMS, ARCHITECTURES, placement);
  }

  private static List<String> declared(Nodeset nodes, String key, String usual) {
    return nodes
        .labels()
        .getOrDefault(key, nodes.labels().getOrDefault("beta." + key, List.of(usual)));
  }

  private static boolean anySuits(
      List<String> systems, List<String> architectures, Placement placement) {
    for (String os : systems) {
      for (String arch : architectures) {
        if (new MachinePlatform(os, arch).suits(placement)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean suits(Placement placement) {
    boolean byAffinity = placement.required().isEmpty();
    for (Term term : placement.required().terms()) {
      byAffinity |= meets(term);
    }
    return byAffinity && meets(Term.of(placement.nodeSelector()));
  }

  private boolean meets(Term term) {
    for (Requirement requirement : term.labels()) {
      boolean met =
          switch (requirement.key()) {
            case "kubernetes.io/os", "beta.kubernetes.io/os" -> requirement.accepts(os);
            case "kubernetes.io/arch", "beta.kubernetes.io/arch" -> requirement.accepts(arch);
            default -> true;
          };
      if (!met) {
        return false;
      }
    }
    return true;
  }
}
