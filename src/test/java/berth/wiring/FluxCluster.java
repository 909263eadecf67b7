package berth.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Where;
import berth.testbed.Programs;
import berth.testbed.Scratch;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;

/** What Flux would deploy from a repository, by the real {@code flux build} and {@code helm}. */
final class FluxCluster {
  private final Workspace repository;
  private final Workspace scratch;
  private final Map<String, JsonNode> objects = new TreeMap<>();

  private FluxCluster(Workspace repository, Path scratch) {
    this.repository = repository;
    this.scratch = new Workspace(scratch);
  }

  /** By {@code Kind/namespace/name}. A release's chart is the folder that it names. */
  static Map<String, JsonNode> sync(Workspace repository, String root) {
    try (Scratch scratch = new Scratch("flux")) {
      FluxCluster cluster = new FluxCluster(repository, scratch.resolve("."));
      Queue<JsonNode> waiting = new ArrayDeque<>(List.of(Yaml.parse(root)));
      Set<String> built = new HashSet<>();
      while (!waiting.isEmpty()) {
        JsonNode next = waiting.remove();
        if (built.add(next.at("/metadata/name").asText())) {
          cluster.build(next).stream()
              .filter(one -> one.get("kind").asText().equals("Kustomization"))
              .forEach(waiting::add);
        }
      }
      List.copyOf(cluster.objects.values()).stream()
          .filter(one -> one.get("kind").asText().equals("HelmRelease"))
          .forEach(cluster::install);
      return cluster.objects;
    }
  }

  private Collection<JsonNode> build(JsonNode kustomization) {
    ObjectNode offline = kustomization.deepCopy();
    for (JsonNode from : kustomization.at("/spec/postBuild/substituteFrom")) {
      JsonNode data =
          objects
              .getOrDefault("ConfigMap/flux-system/" + from.get("name").asText(), Yaml.parse("{}"))
              .path("data");
      data.forEachEntry(offline.withObject("/spec/postBuild/substitute")::putIfAbsent);
    }
    scratch.write("sync.yaml", offline.toString());
    Path folder =
        source(kustomization.at("/spec/sourceRef"))
            .resolve(kustomization.at("/spec/path").asText());
    Map<String, JsonNode> built =
        Kustomize.byName(
            Programs.command(
                    "flux",
                    "build",
                    "kustomization",
                    kustomization.at("/metadata/name").asText(),
                    "--path",
                    folder,
                    "--kustomization-file=sync.yaml",
                    "--dry-run")
                .in(scratch.root())
                .output());
    objects.putAll(built);
    return built.values();
  }

  private Path source(JsonNode reference) {
    if (!reference.get("kind").asText().equals("ExternalArtifact")) {
      return repository.root();
    }
    String name = reference.get("name").asText();
    objects.values().stream()
        .flatMap(object -> object.at("/spec/artifacts").valueStream())
        .filter(artifact -> artifact.get("name").asText().equals(name))
        .flatMap(artifact -> artifact.get("copy").valueStream())
        .forEach(
            copy ->
                scratch.copy(
                    repository
                        .root()
                        .resolve(copy.get("from").asText().replaceAll("^@\\w+/|/\\*\\*$", "")),
                    copy.get("to").asText().replace("@artifact", name)));
    return scratch.root().resolve(name);
  }

  private void install(JsonNode release) {
    assertThat(release.at("/spec/postRenderers")).isEmpty();
    scratch.write("values.yaml", release.at("/spec/values").toString());
    Path chart = repository.root().resolve(release.at("/spec/chart/spec/chart").asText());
    objects.putAll(
        Kustomize.byName(
            Programs.command(
                    "helm",
                    "template",
                    release.at("/metadata/name").asText(),
                    chart,
                    "--values=values.yaml")
                .in(scratch.root())
                .output()));
  }

  /** Where each Deployment's pods go, by {@code Kind/name}. */
  static Map<String, Where> pods(Map<String, JsonNode> objects) {
    Map<String, Where> pods = new TreeMap<>();
    objects.values().stream()
        .filter(object -> object.at("/spec/template/spec").isObject())
        .forEach(
            object ->
                pods.put(
                    object.get("kind").asText() + "/" + object.at("/metadata/name").asText(),
                    Where.ofObject(object)));
    return pods;
  }

  /** The objects without placement, and without the fields that pass it on. */
  static Map<String, JsonNode> withoutPlacement(Map<String, JsonNode> objects) {
    Map<String, JsonNode> bare = new TreeMap<>();
    objects.forEach(
        (name, object) -> {
          ObjectNode copy = object.deepCopy();
          if (copy.at("/spec/template/spec") instanceof ObjectNode pod) {
            pod.remove(List.of("tolerations", "nodeSelector"));
          } else if (copy.get("spec") instanceof ObjectNode spec) {
            spec.remove(List.of("patches", "values"));
          }
          bare.put(name, copy);
        });
    return bare;
  }
}
