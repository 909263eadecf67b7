package berth.render.kustomize;

import static berth.testing.Samples.deployment;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How berth runs Kustomize. */
class KustomizeIT {
  private static final String KUSTOMIZATION = "bases/app/kustomization.yaml";
  private static final String SECRET =
      "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {password: hunter2}\n";
  private Workspace project;

  @BeforeEach
  void createProject(@TempDir Path root) {
    project =
        new Workspace(root)
            .base("app", deployment("web", ""))
            .write(KUSTOMIZATION, "resources: [manifests.yaml]\nnamePrefix: my-\n")
            .region("eu", "apps: {app: {base: bases/app}}\nnodeSelector: {a: b}");
  }

  private Workspace script(String path, String body) {
    project.write(path, "#!/bin/sh\n" + body + "\n");
    assertThat(project.root().resolve(path).toFile().setExecutable(true)).isTrue();
    return project;
  }

  private String tools() {
    return project.root().resolve("tools").toString();
  }

  @Test
  void aBaseIsBuiltOnceHoweverManyRegionsUseIt() {
    script(
            "tools/kustomize",
            "echo $1 >>" + tools() + "/log\nexec " + Programs.find("kustomize") + " \"$@\"")
        .env("PATH", tools());
    project.region("us", "apps: {a: {base: ./bases/app/}, b: {base: bases/app}}");

    project.compile().succeeds();

    assertThat(project.read("tools/log")).isEqualTo("version\nbuild\n");
  }

  @Test
  void kubectlStandsIn() throws IOException {
    Files.createSymbolicLink(
        Files.createDirectory(Path.of(tools())).resolve("kubectl"), Programs.find("kubectl"));

    project.env("PATH", tools()).compile().succeeds();

    assertThat(project.files("overlays")).containsKey("eu/app/deployment-my-web.yaml");
  }

  @Test
  void aMissingProgramIsTheEnvironmentsFault() {
    assertThat(
            project.env("PATH", "").compile().says("missing-program", "needs kustomize").status())
        .isEqualTo(4);
  }

  @Test
  void aBuildThatHangsIsEnded() {
    script("tools/kustomize", "exec " + Programs.find("sleep") + " 600")
        .env("PATH", tools())
        .env("BERTH_KUSTOMIZE_TIMEOUT", "1");

    assertThat(project.compile().says("timed-out", "within 1 s").status()).isEqualTo(4);
  }

  @Test
  void itsErrorIsShown() {
    project.write(KUSTOMIZATION, "resources: [manifests.yaml]\npatches: [{path: absent.yaml}]");

    project
        .compile()
        .isRefused("kustomize-failed")
        .says("policies/eu.yaml:5:", "bases/app/absent.yaml: no such file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "resources: [control.yaml]\nnamePrefix: a",
        "resources: [alias.yaml]\nnamePrefix: a",
        "resources: [nameless.yaml]\nnamePrefix: a",
        "resources: [twice.yaml]\nnamePrefix: a",
        "secretGenerator: [{name: s, literals: [hunter2]}]",
        "secretGenerator: [{name: s, literals: [a=hunter2, a=hunter2]}]",
        "secretGenerator: [{name: s, literals: hunter2}]",
        "secretGenerator: [{name: s, envs: [broken.env]}]",
        "secretGenerator: [{name: s, behavior: merge, literals: [a=hunter2]}]",
        "patches: [{path: secret.yaml}]",
        "patches: [{path: nameless.yaml}]",
        "patches: [{patch: '{kind: Secret, stringData: {password: hunter2}}'}]",
        "patchesStrategicMerge: ['{kind: Secret, stringData: [hunter2']",
        "transformers: [secret.yaml]",
        "{resources: [pem.yaml], namePrefix: a}",
        "resources: [secret.yaml]\n"
            + "replacements: [{source: {kind: Secret, fieldPath: stringData.password}, targets:"
            + " [{select: {kind: Secret}, fieldPaths: [stringData.password.x]}]}]",
        "resources: [secret.yaml]\n"
            + "replacements: [{source: {kind: Secret, fieldPath: stringData.password, options:"
            + " {delimiter: /, index: 3}}, targets: [{select: {kind: Secret}}]}]"
      })
  void itsErrorNeverShowsASecret(String kustomization) {
    project
        .write(KUSTOMIZATION, kustomization)
        .write("bases/app/secret.yaml", SECRET)
        .write("bases/app/control.yaml", SECRET + "type: \"\\x7f\"\n")
        .write("bases/app/pem.yaml", SECRET + "-----BEGIN KEY----- hunter2\n")
        .write("bases/app/alias.yaml", SECRET.replace("hunter2", "*hunter2"))
        .write("bases/app/nameless.yaml", SECRET.replace("{name: s}", "{}"))
        .write(
            "bases/app/twice.yaml", SECRET.replace("password: hunter2", "a: hunter2, a: hunter2"))
        .write("bases/app/broken.env", "a=hunter2\u00ff".getBytes(ISO_8859_1));

    Run run = project.compile();

    assertThat(run.status()).as(run.err()).isEqualTo(1);
    assertThat(run.err()).doesNotContain("hunter2", "aHVudGVy", "104 117 110");
  }

  @Test
  void noPluginIsRun() {
    script("bases/app/plugin.sh", "touch " + project.root().resolve("ran") + "\ncat")
        .write(
            "bases/app/plugin.yaml",
            "{apiVersion: example.com/v1, kind: Plugin, metadata: {name: p, annotations:"
                + " {config.kubernetes.io/function: 'exec: {path: ./plugin.sh}'}}}")
        .write(KUSTOMIZATION, "resources: [manifests.yaml]\ntransformers: [plugin.yaml]");

    project.compile().isRefused("kustomize-failed");

    assertThat(project.root().resolve("ran")).doesNotExist();
  }
}
