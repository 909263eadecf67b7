package berth.load.sets;

import berth.diagnostic.Source;
import berth.load.charts.GitTree;
import berth.model.policy.Cluster;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.render.helm.Helm;
import berth.testbed.TestCache;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes whole sets of short specs, and expands them. */
final class Sets {
  private static final String AROUND =
      """
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: %1$s, namespace: argocd}
      spec:
        template:
          metadata: {labels: {set: %1$s}}
          spec:
            project: default
            destination: {server: "https://kubernetes.default.svc", namespace: shared}
            source: {repoURL: "https://git.example.com/apps.git", path: chart}
      """;

  private Sets() {}

  static Node parse(String yaml) {
    return YamlReader.document(Source.file("set.yaml", yaml));
  }

  /** The spec's {@code name} ends the Applications' names, and {@code shows} is their values. */
  static Manifest of(String name, Node spec) {
    Node set = parse(AROUND.formatted(name));
    for (Map.Entry<String, Node> field : spec.fields().entrySet()) {
      Node value = field.getValue();
      set =
          switch (field.getKey()) {
            case "name" ->
                Nodes.with(
                    set,
                    Pointer.parse("/spec/template/metadata/name"),
                    Nodes.of(name + "." + value.text(), value.position()));
            case "shows" ->
                Nodes.with(
                    set, Pointer.parse("/spec/template/spec/source/helm/valuesObject"), value);
            default -> Nodes.with(set, Pointer.of("spec", field.getKey()), value);
          };
    }
    return Manifest.unmoved(set, List.of());
  }

  /** Every repository is the folder, but for one whose URL has {@code elsewhere}. */
  static ApplicationSets.Expansion expand(
      Manifest set, Optional<List<Cluster>> clusters, Path folder) {
    GitTree tree = new GitTree(new ProjectFiles(folder, path -> {}), path -> path, path -> {});
    try (Helm helm = new Helm(TestCache.environment())) {
      return new ApplicationSets(
              clusters,
              (revision, at) ->
                  Optional.of(tree).filter(any -> !revision.url().contains("elsewhere")),
              helm)
          .expand(set);
    }
  }
}
