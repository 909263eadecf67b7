package berth.publish;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A checkout for the real git and the real berth, with a home folder of its own beside it. */
record Clone(Path root, Map<String, Object> environment) {
  static final String OVERLAY = "overlays/r0/web";

  private static Clone at(Path root) throws IOException {
    Path home = Files.createDirectories(root.resolveSibling("home"));
    Files.writeString(
        home.resolve(".gitconfig"),
        "[user]\nname = Tester\nemail = tester@example.invalid\n[maintenance]\nauto = false\n");
    Map<String, Object> environment = new HashMap<>();
    environment.put("HOME", home);
    environment.put("GIT_CONFIG_NOSYSTEM", "1");
    environment.put("GIT_TERMINAL_PROMPT", "0");
    for (String name : System.getenv().keySet()) {
      if (name.matches("(GIT|BERTH|SSH|XDG)_.*|GNUPGHOME") && !environment.containsKey(name)) {
        environment.put(name, null);
      }
    }
    return new Clone(Files.createDirectories(root), environment);
  }

  /** A repository with one base and so many regions, committed. */
  static Clone project(Path root, int regions) throws IOException {
    Clone clone = at(root);
    clone.git("init", "-q", "-b", "main");
    clone.write("bases/web/kustomization.yaml", "resources:\n- web.yaml\n");
    clone.write(
        "bases/web/web.yaml",
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: web}]
        """);
    for (int i = 0; i < regions; i++) {
      clone.write(
          "policies/r" + i + ".yaml",
          """
          apiVersion: berth/v1
          kind: Region
          metadata: {name: r%d}
          spec:
            apps:
              web: {base: bases/web}
          """
              .formatted(i));
    }
    return clone.select("first").commit();
  }

  static Clone of(Object url, Path root, String... options) throws IOException {
    Clone clone = at(root);
    List<Object> words = new ArrayList<>(List.of("clone", "-q", url, "."));
    words.addAll(List.of(options));
    clone.git(words.toArray());
    return clone;
  }

  /** Edits the policy that every region shares, so that every overlay selects this pool. */
  Clone select(String pool) throws IOException {
    return write(
        "policies/shared.yaml",
        """
        apiVersion: berth/v1
        kind: Policy
        metadata: {name: shared}
        spec:
          nodeSelector: {pool: %s}
        """
            .formatted(pool));
  }

  Clone write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
    return this;
  }

  Clone env(String name, Object value) {
    environment.put(name, value);
    return this;
  }

  Clone commit() {
    git("add", "-A");
    git("commit", "-q", "-m", "Edit");
    return this;
  }

  Clone pushTo(Object url) {
    git("remote", "add", "origin", url);
    git("push", "-q", "-u", "origin", "main");
    return this;
  }

  Clone pull() {
    git("pull", "-q", "--rebase");
    return this;
  }

  Clone push() {
    git("push", "-q");
    return this;
  }

  String git(Object... arguments) {
    return program("git", arguments).output().stripTrailing();
  }

  Programs program(String name, Object... arguments) {
    return Programs.command(name, arguments).in(root).env(environment);
  }

  Programs berth(Object... arguments) {
    List<Object> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java"));
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    words.add("-Djava.io.tmpdir=" + environment.get("HOME"));
    words.addAll(List.of("-cp", classPath(), "berth.cli.Main"));
    words.addAll(List.of(arguments));
    return Programs.command(words).in(root).env(environment);
  }

  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> new File(entry).getAbsolutePath())
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Publishes, which has to succeed. */
  JsonNode publish(Object... options) throws IOException {
    List<Object> words = new ArrayList<>(List.of("publish", "--format", "json"));
    words.addAll(List.of(options));
    return new ObjectMapper().readTree(berth(words.toArray()).output());
  }

  String outcome(Object... options) throws IOException {
    return publish(options).path("outcome").asText();
  }

  /** What the real Kustomize makes of the first region's overlay. */
  String built() {
    return program("kustomize", "build", OVERLAY).output();
  }

  void assertCleanAndSound() {
    assertThat(git("status", "--porcelain")).isEmpty();
    git("fsck", "--strict");
  }
}
