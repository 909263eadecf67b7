package berth.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Small sync objects, and the edits that berth prints. More fields are given in flow style. */
final class SyncSamples {
  static final String URL = "https://git.example.com/fleet.git";
  static final String POOLS =
      """
      pools:
        apps: {labels: {pool: apps}, taints: [{key: apps, effect: NoSchedule}]}
      """;
  static final String RULE = "rules: [{name: all, pools: [apps]}]\n";
  static final String OPEN_POOL = "pools: {general: {labels: {pool: general}}}\n";
  static final String OWN = "repositories: {'" + URL + "': .}\n";

  private SyncSamples() {}

  static String flux(String name, String path, String more) {
    String source =
        more.contains("sourceRef") ? "" : "sourceRef: {kind: GitRepository, name: flux-system}, ";
    return """
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: %s, namespace: flux-system}
    spec: {interval: 1h, prune: true, %spath: '%s', %s}
    ---
    """
        .formatted(name, source, path, more);
  }

  static String argo(String name, String path, String more) {
    return application(name, "source: {repoURL: '%s', path: '%s', %s}".formatted(URL, path, more));
  }

  static String application(String name, String spec) {
    String destination =
        spec.contains("destination")
            ? ""
            : "destination: {server: 'https://kubernetes.default.svc', namespace: default}, ";
    return """
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: %s, namespace: argocd}
    spec: {project: default, syncPolicy: {automated: {prune: true}}, %s%s}
    ---
    """
        .formatted(name, destination, spec);
  }

  static String web(String name, String podFields) {
    return Samples.deployment(name, podFields)
        .replace(
            "spec:\n  template",
            "spec:\n  selector: {matchLabels: {app: " + name + "}}\n  template");
  }

  /** The indented YAML of each edit that {@code compile} prints, by the sentence before it. */
  static Map<String, String> printedEdits(Workspace project) {
    Map<String, String> edits = new TreeMap<>();
    for (JsonNode found :
        project.run("compile", "--format", "json").succeeds().json().get("diagnostics")) {
      if (found.get("code").asText().equals("not-deployed")) {
        List<String> lines = found.get("remedy").asText().lines().toList();
        String yaml =
            lines.stream().filter(line -> line.startsWith("  ")).collect(Collectors.joining("\n"));
        edits.put(lines.get(0), yaml.stripIndent() + "\n");
      }
    }
    return edits;
  }

  /** Makes the printed edits of kustomizations, and compiles again. */
  static Workspace.Run adopt(Workspace project) {
    Map<String, String> edits = printedEdits(project);
    assertThat(edits).isNotEmpty();
    edits.forEach(
        (sentence, yaml) -> {
          Matcher file =
              Pattern.compile("(Create|Add this to|In) (\\S+kustomization.yaml)").matcher(sentence);
          if (file.find()) {
            String before = file.group(1).equals("Create") ? "" : project.read(file.group(2));
            project.write(file.group(2), before + yaml);
          }
        });
    return project.compile().succeeds();
  }

  /** Each workload as {@code app Kind/name}. */
  static List<String> workloads(Workspace project) {
    return project.run("explain", "eu", "--format", "json").json().findParents("workload").stream()
        .map(one -> one.path("app").asText() + " " + one.get("workload").asText())
        .toList();
  }
}
