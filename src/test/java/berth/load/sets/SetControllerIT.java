package berth.load.sets;

import berth.git.Sandbox;
import berth.model.policy.Cluster;
import berth.render.Manifest;
import berth.testbed.ArgoCd;
import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.OwnNetwork;
import berth.testing.Yaml;
import berth.yaml.JsonWriter;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** berth and the real ApplicationSet controller expand the same sets. */
@ExtendWith(OwnNetwork.class)
class SetControllerIT {
  private static final String API = "/apis/argoproj.io/v1alpha1/namespaces/argocd/";
  private static final List<Cluster> REMOTE =
      List.of(
          new Cluster(
              "Prod_EU",
              "https://127.0.0.1:1",
              Map.of("env", "prod"),
              Map.of("example.com/owner", "data")),
          new Cluster("test", "https://127.0.0.1:2", Map.of("env", "test"), Map.of()));

  @Test
  void makesWhatTheControllerMakes(@TempDir Path folder) throws IOException, GitAPIException {
    Path repository = repository(folder.resolve("repository"));
    List<Manifest> sets = new ArrayList<>();
    Sets.parse(
            Files.readString(Path.of("src/test/resources/sets/specs.yaml"))
                .replace("REPOSITORY", "file://" + repository))
        .fields()
        .forEach((name, spec) -> sets.add(Sets.of(name, spec)));
    Optional<List<Cluster>> clusters =
        Optional.of(List.of(REMOTE.get(0), REMOTE.get(1), Cluster.LOCAL));
    try (ControlPlane cluster = ControlPlane.start();
        ArgoCd unused = ArgoCd.startForSets(cluster)) {
      REMOTE.forEach(remote -> register(remote, cluster));
      sets.forEach(
          set ->
              cluster
                  .api()
                  .post(API + "applicationsets", Objects.requireNonNull(set.node().value())));
      SoftAssertions softly = new SoftAssertions();
      for (Manifest set : sets) {
        JsonNode verdict = verdict(set, cluster);
        boolean refused = set.name().startsWith("refused");
        softly
            .assertThat(verdict.path("status").asText())
            .as(set + ": " + verdict)
            .isEqualTo(refused ? "True" : "False");
        if (refused) {
          softly
              .assertThatThrownBy(() -> Sets.expand(set, clusters, repository), set.name())
              .hasMessageStartingWith("Argo CD would refuse " + set);
          continue;
        }
        ApplicationSets.Expansion expansion = Sets.expand(set, clusters, repository);
        List<JsonNode> real = new ArrayList<>();
        cluster
            .api()
            .get(API + "applications?labelSelector=set%3D" + set.name())
            .path("items")
            .forEach(item -> real.add(essence(item)));
        softly.assertThat(expansion.gaps()).as(set.name()).isEmpty();
        softly
            .assertThat(
                expansion.applications().stream()
                    .map(
                        node ->
                            essence(
                                Yaml.json(JsonWriter.write(Objects.requireNonNull(node.value()))))))
            .as(set.name())
            .isNotEmpty()
            .containsExactlyElementsOf(real);
      }
      softly.assertAll();
    }
  }

  /** The condition that says whether an error occurred. */
  private static JsonNode verdict(Manifest set, ControlPlane cluster) {
    return Await.until(
        set + " to be reconciled",
        () -> cluster.api().get(API + "applicationsets/" + set.name()).at("/status/conditions/0"),
        condition -> condition.path("type").asText().equals("ErrorOccurred"));
  }

  private static JsonNode essence(JsonNode application) {
    return Yaml.tree(
        Stream.of(
                "/apiVersion",
                "/kind",
                "/metadata/name",
                "/metadata/namespace",
                "/metadata/labels",
                "/spec")
            .map(application::at)
            .toList());
  }

  private static void register(Cluster remote, ControlPlane cluster) {
    Map<String, String> labels = new TreeMap<>(remote.labels());
    labels.put("argocd.argoproj.io/secret-type", "cluster");
    cluster
        .api()
        .post(
            "/api/v1/namespaces/argocd/secrets",
            Map.of(
                "metadata",
                    Map.of(
                        "generateName",
                        "cluster-",
                        "labels",
                        labels,
                        "annotations",
                        remote.annotations()),
                "stringData",
                    Map.of("name", remote.name(), "server", remote.server(), "config", "{}")));
  }

  private static Path repository(Path folder) throws IOException, GitAPIException {
    Sandbox.init(folder)
        .write("apps/My_App/a.yaml", "")
        .write("apps/web/base/a.yaml", "")
        .write("apps/old/a.yaml", "")
        .write("apps/.hidden/inside/a.yaml", "")
        .write("apps/notes.txt", "")
        .link("apps/linked", "web")
        .write(
            "clusters/eu/config.yaml",
            """
            cluster: {name: eu}
            big: 1234567
            small: 100000
            half: 0.50
            tiny: 0.00001
            octal: 010
            version: 1.10
            open: no
            on: key
            none: ~
            zones: [a, y]
            addons: [{addon: dns, cluster: {tier: 1, name: lost}}]
            """)
        .write(
            "clusters/eu/deep/config.json",
            "[{\"cluster\": {\"name\": \"one\"}},\n\t{\"cluster\": {\"name\": \"two\"}}]")
        .write("clusters/us/config.yaml", "cluster: {name: us}")
        .write("clusters/au/other.yaml", "cluster: {name: au}")
        .write("top.json", "{\"cluster\": {\"name\": \"top\"}}")
        .commit();
    Files.createDirectories(folder.resolve("apps/empty"));
    return folder;
  }
}
