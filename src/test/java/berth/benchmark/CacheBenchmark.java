package berth.benchmark;

import static berth.benchmark.Benchmark.row;
import static berth.benchmark.Stopwatch.median;

import berth.testbed.Programs;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** Times fleets in which no two apps render alike, against rendering each once, two at a time. */
final class CacheBenchmark {
  private static final String HUB_RULES =
      """
      rules:
        - name: core
          match: {roles: [core]}
          nodeSelector: {tier: core}
          tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
        - name: users
          match: {roles: [user]}
          nodeSelector: {tier: user}
          tolerations: [{key: users, operator: Exists, effect: NoSchedule}]
      """;

  private final Path folder;
  private int edits;

  CacheBenchmark(Path folder) {
    this.folder = folder;
  }

  void kustomizations() {
    Workspace project = Inputs.ownKustomizations(folder.resolve("project"), 20);
    String each = "ls -d clusters/*/* | xargs -P 2 -n 1 kustomize build";
    String file = "clusters/r0/microservices-demo/kustomization.yaml";
    String text = project.read(file);
    time(
        "100 kustomizations",
        project,
        Programs.command("sh", "-c", each),
        () -> project.write(file, text.replace("cluster: r0", "cluster: e" + edits++)),
        "1.2",
        "12");
  }

  /** Each folder of {@code clusters} has a hubs.yaml, which names each hub's chart and values. */
  void hubs(Path clusters, Path charts) {
    Workspace project =
        new Workspace(folder.resolve("project"))
            .copy(clusters, "config")
            .copy(charts, "charts")
            .policy("all", HUB_RULES);
    List<String> renders = new ArrayList<>();
    List<String> ownValues = new ArrayList<>();
    for (String file : project.files("config").keySet()) {
      if (!file.endsWith("/hubs.yaml")) {
        continue;
      }
      String cluster = StringUtils.substringBefore(file, '/');
      StringBuilder apps = new StringBuilder("apps:\n");
      for (Map.Entry<String, JsonNode> hub :
          Yaml.parse(project.read("config/" + file)).properties()) {
        String chart = "charts/" + hub.getValue().get("chart").asText();
        List<String> values =
            hub.getValue()
                .get("values")
                .valueStream()
                .map(name -> "config/" + cluster + "/" + name.asText())
                .toList();
        apps.append(
            "  %1$s: {chart: %2$s, namespace: %1$s, values: %3$s}\n"
                .formatted(hub.getKey(), chart, values));
        renders.add(
            "%1$s %2$s --namespace=%1$s --values=%3$s"
                .formatted(hub.getKey(), chart, String.join(",", values)));
        ownValues.add(values.get(values.size() - 1));
      }
      project.region(cluster, apps.toString());
    }
    String file = ownValues.get(0);
    String text = project.read(file);
    // Without their secret values, the hubs fail their charts' schemas.
    String each = "xargs -P 2 -L 1 helm template --skip-schema-validation";
    time(
        renders.size() + " hubs",
        project,
        Programs.command(
            "sh",
            "-c",
            each + " <\"$0\"",
            new Workspace(folder)
                .write("renders", String.join("\n", renders))
                .root()
                .resolve("renders")),
        () -> project.write(file, text + "\nglobal: {edit: " + edits++ + "}\n"),
        "3",
        "4");
  }

  private void time(
      String title,
      Workspace project,
      Programs renderEach,
      Runnable edit,
      String mostWhenEmpty,
      String leastGain) {
    Path cache = folder.resolve("cache");
    Function<String, Programs> berth =
        line ->
            Benchmark.berth(project, line).env("BERTH_CACHE", null).env("XDG_CACHE_HOME", cache);
    berth.apply("compile").output();
    Benchmark.git(project, "init -q -b main && git add -A && git commit -qm start");
    double each = median(3, renderEach.in(project.root()));
    row("%n| %s | berth | Yardstick | Ratio | Target |%n|---|---|---|---|---|", title);
    double empty =
        median(3, () -> Programs.command("rm", "-rf", cache).output(), berth.apply("check"));
    row(
        "| `check`, empty cache | %.2f s | %.2f s | %.2f times | at most %s |",
        empty, each, empty / each, mostWhenEmpty);
    for (String line : List.of("check", "diff --from HEAD")) {
      double warm = median(5, edit, berth.apply(line));
      row(
          "| `%s`, one changed | %.2f s | %.2f s | %.1f times faster | at least %s |",
          line, warm, each, each / warm, leastGain);
    }
  }
}
