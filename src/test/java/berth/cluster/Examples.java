package berth.cluster;

import berth.testbed.Programs;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;

/** The files in examples/ci. */
final class Examples {
  static final Path ROOT = Path.of("examples/ci").toAbsolutePath();
  static final Path CHECK = ROOT.resolve("github/workflows/berth-check.yml");
  static final Path PUBLISH = ROOT.resolve("github/workflows/berth-publish.yml");
  static final Path SETUP = ROOT.resolve("github/actions/setup-berth/action.yml");
  static final Path GITLAB = ROOT.resolve("gitlab/berth.gitlab-ci.yml");
  static final Path CRON_JOB = ROOT.resolve("kubernetes/cronjob.yaml");

  private Examples() {}

  /**
   * A GitHub step's script, run as a runner runs it, with those of its variables that are plain.
   */
  static Programs step(Path file, String name) {
    JsonNode step =
        Manifests.read(file)
            .findValue("steps")
            .valueStream()
            .filter(candidate -> candidate.path("name").asText().equals(name))
            .findFirst()
            .orElseThrow();
    Programs script = shell(step.get("run").asText());
    step.path("env")
        .forEachEntry(
            (key, value) ->
                script.env(key, value.asText().contains("${{") ? null : value.asText()));
    return script;
  }

  static Programs shell(String script) {
    return Programs.command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script);
  }
}
