package berth.load.sets;

import berth.model.policy.Cluster;
import berth.model.scheduling.LabelSelector;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists the clusters that the region describes, in place of Argo CD's Secrets. */
record ClusterGenerator(SetSpec set, Optional<List<Cluster>> known) {
  private static final String REMEDY =
      "Give the region a `spec.cluster` with the `name`, `server`, `labels` and `annotations` of"
          + " the cluster's Secret in Argo CD.";
  private static final Pattern UNFILLED =
      Pattern.compile("\\{\\{ *(metadata\\.(?:labels|annotations)\\.[\\w./-]+) *}}|<no value>");
  private static final Set<String> DECIDE_PODS =
      Set.of("name", "source", "sources", "destination", "repoURL", "revision", "path");

  static boolean isIn(Node generator) {
    return generator.get("clusters").isPresent()
        || generator.fields().values().stream()
            .flatMap(spec -> spec.get("generators").items().stream())
            .anyMatch(ClusterGenerator::isIn);
  }

  List<Parameters> run(Node spec) {
    LabelSelector selector = Generators.selector(spec.get("selector"), set);
    boolean selects = !selector.requirements().isEmpty();
    if (selects && known.isEmpty()) {
      throw new Unexpandable(
          "it selects clusters by their labels, and the region does not give its cluster's",
          REMEDY);
    }
    List<Parameters> all = new ArrayList<>();
    for (Cluster cluster : known.orElse(List.of(Cluster.LOCAL))) {
      if (cluster.equals(Cluster.LOCAL) ? !selects : selector.selects(labelsOf(cluster))) {
        all.add(parametersOf(cluster));
      }
    }
    return all;
  }

  private static Map<String, String> labelsOf(Cluster cluster) {
    Map<String, String> labels = new TreeMap<>(cluster.labels());
    labels.put("argocd.argoproj.io/secret-type", "cluster");
    return labels;
  }

  private Parameters parametersOf(Cluster cluster) {
    Map<String, Object> values =
        Nodes.map(
            "name", cluster.name(),
            "nameNormalized", Parameters.normalized(cluster.name()),
            "server", cluster.server(),
            "project", "");
    if (!cluster.equals(Cluster.LOCAL)) {
      Map<String, Object> metadata = Nodes.map("labels", labelsOf(cluster));
      if (!cluster.annotations().isEmpty()) {
        metadata.put("annotations", cluster.annotations());
      }
      values.put("metadata", metadata);
    }
    Parameters nested =
        new Parameters(set.node(values), Set.of(".metadata.labels", ".metadata.annotations"));
    return set.usesGo() ? nested : new Parameters(set.node(nested.flattened()));
  }

  static Unexpandable lacks(String parameter) {
    return new Unexpandable(
        "it reads `" + parameter + "` of its cluster, which the region does not give", REMEDY);
  }

  /**
   * Of an Application or a Git generator. What is left unfilled is more likely unknown to berth
   * than to Argo CD.
   */
  static void requireFilled(Node tree) {
    Nodes.walk(
        tree,
        (path, node) -> {
          Matcher unfilled = UNFILLED.matcher(node.text());
          if (unfilled.find() && !Collections.disjoint(path, DECIDE_PODS)) {
            throw lacks(Objects.toString(unfilled.group(1), "metadata"));
          }
        });
  }
}
