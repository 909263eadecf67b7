package berth.view.diff;

import berth.testing.Workspace;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;

/** A project with commits. */
final class History {
  static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";

  private History() {}

  /** Commits all that is under the folder, starting a repository there if need be. */
  static String commit(Path top) throws GitAPIException {
    try (Git git = Git.init().setDirectory(top.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.add().addFilepattern(".").setUpdate(true).call();
      return git.commit().setMessage("Edit").setSign(false).call().name();
    }
  }

  static Workspace example(Path root) {
    return new Workspace(root)
        .copy(Path.of("examples/bases"), "examples/bases")
        .copy(Path.of("policies"), "policies");
  }

  /**
   * An object with a pod template; {@code spec} and {@code pod} are flow fields, each with its
   * comma.
   */
  static String workload(String type, String name, String spec, String pod) {
    return """
    apiVersion: %s/v1
    kind: %s
    metadata: {name: "%s"}
    spec: {%s template: {spec: {%s containers: [{name: main, image: "app:1"}]}}}
    """
        .formatted(type.equals("Job") ? "batch" : "apps", type, name, spec, pod);
  }

  static String deployment(String name) {
    return workload("Deployment", name, "", "");
  }

  static Workspace.Run diff(Workspace project, String... more) {
    List<String> arguments = new ArrayList<>(List.of("diff", "--from", "HEAD"));
    arguments.addAll(List.of(more));
    return project.run(arguments.toArray(String[]::new));
  }

  static List<JsonNode> changes(Workspace project, String type) {
    JsonNode all = diff(project, "--format", "json").succeeds().json().get("changes");
    return all.valueStream().filter(change -> change.get("type").asText().equals(type)).toList();
  }

  /** Each changed workload's effect and cause. */
  static Map<String, String> effects(Workspace project) {
    Map<String, String> effects = new TreeMap<>();
    for (JsonNode change : changes(project, "workloads")) {
      String effect = change.path("effect").asText("none") + " " + change.path("cause").asText();
      change.get("workloads").forEach(name -> effects.put(name.asText(), effect.strip()));
    }
    return effects;
  }
}
