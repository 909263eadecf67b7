package berth.emit;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Differences;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On real manifests, an overlay changes the built-in workloads as intended, and nothing else. */
class CorpusIT {
  private static final String KINDS = "Deployment, StatefulSet, DaemonSet, Job, CronJob, Pod";
  private static final String TOLERATION =
      "{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Exists\"}";
  private static final String LABEL = "topology.kubernetes.io/region";

  static List<String> cases() throws IOException {
    try (Stream<Path> folders = Files.list(Workspace.corpusFolder())) {
      return folders
          .filter(folder -> Files.exists(folder.resolve("kustomization.yaml")))
          .map(folder -> folder.getFileName().toString())
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void isExact(String name, @TempDir Path root) {
    Workspace project =
        new Workspace(root)
            .corpus(name)
            .region(
                "eu",
                """
                apps: {app: {base: bases/%s}}
                rules:
                  - name: all
                    optional: true
                    match: {kinds: [%s]}
                    tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
                    nodeSelector: {%s: eu}
                """
                    .formatted(name, KINDS, LABEL));
    project.compile().succeeds();
    Map<String, JsonNode> base = Kustomize.build(root.resolve("bases/" + name));

    Map<String, String> differences =
        Differences.between(base, Kustomize.build(root.resolve("overlays/eu/app")));

    Map<String, String> intended = new TreeMap<>();
    base.forEach((id, object) -> intend(id, object, intended));
    assertThat(base).isNotEmpty();
    assertThat(differences).isEqualTo(intended);
  }

  private static void intend(String id, JsonNode object, Map<String, String> intended) {
    String kind = object.get("kind").asText();
    if (!List.of(KINDS.split(", ")).contains(kind)) {
      return;
    }
    String path =
        kind.equals("Pod")
            ? "/spec"
            : kind.equals("CronJob")
                ? "/spec/jobTemplate/spec/template/spec"
                : "/spec/template/spec";
    boolean hasList = object.at(path + "/tolerations").isArray();
    boolean hasMap = object.at(path + "/nodeSelector").isObject();
    intended.put(
        id + " " + path + "/tolerations" + (hasList ? "/+0" : ""),
        hasList ? TOLERATION : "[" + TOLERATION + "]");
    intended.put(
        id + " " + path + "/nodeSelector" + (hasMap ? "/" + LABEL : ""),
        hasMap ? "\"eu\"" : "{\"" + LABEL + "\":\"eu\"}");
  }
}
