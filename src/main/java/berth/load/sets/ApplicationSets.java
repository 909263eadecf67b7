package berth.load.sets;

import berth.diagnostic.Position;
import berth.load.charts.GitRevision;
import berth.load.charts.GitTree;
import berth.model.policy.Cluster;
import berth.render.Manifest;
import berth.render.helm.Helm;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Expands Argo CD's ApplicationSets as its controller does. Safe for several threads. */
public final class ApplicationSets {
  /**
   * Applications that berth cannot work out.
   *
   * @param reason completes "berth cannot see its pods: ..."
   */
  public record Gap(String reason, String remedy) {}

  /** The Applications in the order of their names, each positioned at the set's template. */
  public record Expansion(List<Node> applications, List<Gap> gaps) {}

  private static final String NAME = "[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?";

  private final Optional<List<Cluster>> clusters;
  private final BiFunction<GitRevision, Position, Optional<GitTree>> repositories;
  private final Helm helm;

  /**
   * {@code clusters} are those that the cluster generator lists, if the region says. Among them,
   * {@link Cluster#LOCAL} has no Secret, so that no selector finds it.
   */
  public ApplicationSets(
      Optional<List<Cluster>> clusters,
      BiFunction<GitRevision, Position, Optional<GitTree>> repositories,
      Helm helm) {
    this.clusters = clusters;
    this.repositories = repositories;
    this.helm = helm;
  }

  /** Throws a {@link Failure} for a set that Argo CD would refuse. */
  public Expansion expand(Manifest manifest) {
    SetSpec set = new SetSpec(manifest);
    Templates templates = set.usesGo() ? new GoTemplates(set, helm) : new FastTemplates();
    Generators generators =
        new Generators(
            set,
            templates,
            new GitGenerator(set, repositories),
            new ClusterGenerator(set, clusters));
    Map<String, Node> applications = new TreeMap<>();
    Set<Gap> gaps = new LinkedHashSet<>();
    for (Node generator : set.get("generators").items()) {
      try {
        for (Node application : applicationsOf(generator, set, generators, templates)) {
          add(application, applications, set);
        }
      } catch (Unexpandable unexpandable) {
        gaps.add(unexpandable.gap());
      }
    }
    return new Expansion(List.copyOf(applications.values()), List.copyOf(gaps));
  }

  private static List<Node> applicationsOf(
      Node generator, SetSpec set, Generators generators, Templates templates) {
    // A region may have told berth only some of its cluster's labels and annotations.
    boolean listsClusters = ClusterGenerator.isIn(generator);
    List<Node> applications = new ArrayList<>();
    try {
      for (String kind : Generators.kindsIn(generator)) {
        applications.addAll(
            new ApplicationTemplate(set, generator.get(kind, "template"), templates)
                .fill(generators.run(kind, generator)));
      }
    } catch (MissingParameter missing) {
      throw listsClusters && missing.name().contains("metadata.")
          ? ClusterGenerator.lacks(missing.name())
          : set.refusal(
              "a template reads `" + missing.name() + "`, which its generator does not give");
    }
    if (listsClusters) {
      applications.forEach(ClusterGenerator::requireFilled);
    }
    return applications;
  }

  private static void add(Node application, Map<String, Node> applications, SetSpec set) {
    String name = application.get("metadata", "name").text();
    if (!name.matches(NAME)) {
      throw set.refusal("it makes an Application with the invalid name `" + name + "`");
    }
    if (applications.put(name, application) != null) {
      throw set.refusal("it makes two Applications named `" + name + "`");
    }
    set.limit(applications.size());
  }
}
