package berth.init;

import static berth.init.Cluster.GKE;
import static berth.init.Cluster.deployment;
import static berth.init.Cluster.list;
import static berth.init.Cluster.node;
import static berth.init.Cluster.spec;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InitAppsTest {
  private Workspace project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new Workspace(folder);
  }

  @Test
  void anEmptyFolderGetsAPolicyThatCompilesAndItsSchema() {
    assertThat(project.run("init").succeeds().out()).contains("Next: list your bases");
    assertThat(project.read("policies/main.yaml"))
        .startsWith("# yaml-language-server: $schema=./.schema.json\n");
    assertThat(project.read("policies/.schema.json")).isEqualTo(project.run("schema").out());
    assertThat(project.files("policies")).hasSize(2);
    project.compile().succeeds();
  }

  @Test
  void findsTheKustomizationsThatGetDeployed() {
    project
        .base("web", deployment("web", "namespace: shop", ""))
        .write("apps/Shop Front/base/kustomization.yml", "resources: [../../../bases/web]")
        .write("parts/kustomization.yaml", "kind: Component\n")
        .write(".cache/kustomization.yaml", "resources: []")
        .write("kustomization.yaml", "resources: [apps/Shop Front/base]");
    project.run("init").succeeds();
    JsonNode apps = Yaml.parse("shop-front: {base: apps/Shop Front/base, namespace: shop}");
    assertThat(spec(project, "main").get("apps")).isEqualTo(apps);
    project.compile().succeeds();
    project.run("init", "--region", "second").succeeds();
    assertThat(spec(project, "second").get("apps")).isEqualTo(apps);
  }

  @Test
  void takesOneOfSeveralVariants() {
    project.base("web", deployment("web", "", ""));
    for (String variant : List.of("dev", "prod")) {
      project.write("web/" + variant + "/kustomization.yaml", "resources: [../../bases/web]");
    }
    assertThat(project.run("init").succeeds().says("left out web/prod").codes())
        .containsExactly("not-imported");
    assertThat(project.run("init", "--region", "prod").succeeds().err()).isEmpty();
    assertThat(spec(project, "prod").get("apps")).isEqualTo(Yaml.parse("web: {base: web/prod}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "010", "a: b #c", "{x}, [y]", "it's \"$HOME\"", "a=b"})
  void aPathStaysText(String folder) {
    project.base(folder, deployment("web", "", "")).run("init", "bases/" + folder + "/").succeeds();
    assertThat(spec(project, "main").findValue("base").textValue()).isEqualTo("bases/" + folder);
  }

  @Test
  void takesNamesAndNamespacesFromTheCommandLine() {
    project.base("a", deployment("a", "", "")).base("b", deployment("b", "", ""));
    project.run("init", "bases/b", "b=bases/a", "--namespace", "b=no").succeeds();
    assertThat(spec(project, "main").get("apps"))
        .isEqualTo(Yaml.parse("{b: {base: bases/a, namespace: 'no'}, b-2: {base: bases/b}}"));
  }

  @Test
  void findsTheNamespaceInTheHubsValuesOrInARoleBinding() {
    project
        .base(
            "hub",
            "{apiVersion: v1, kind: Secret, metadata: {name: hub}, stringData: {values.yaml:"
                + " 'Release: {Namespace: lab}'}}")
        .base(
            "agent",
            "{apiVersion: v1, kind: ServiceAccount, metadata: {name: me}}",
            "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b,"
                + " namespace: kube-system}, subjects: [{kind: ServiceAccount, name: me, namespace:"
                + " ops}]}");
    project.run("init").succeeds();
    assertThat(spec(project, "main").findValuesAsText("namespace")).containsExactly("ops", "lab");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bases/typo",
        "..",
        ".",
        "bases",
        "Web=bases/web",
        "a=bases/web a=bases/web",
        "--region ../up",
        "--namespace other=x",
        "--nodes missing",
        "--pool-label pool",
        "--jupyterhub-values bases"
      })
  void aWrongArgumentWritesNothing(String arguments) {
    Run run =
        project.base("web", deployment("web", "", "")).run(("init " + arguments).split(" ", -1));
    assertThat(run.status()).as(run.err()).isIn(1, 2);
    assertThat(project.files("")).hasSize(2);
  }

  @Test
  void overwritesNothing() {
    project.write("policies/main.yaml", "# mine\n").write("policies/.schema.json", "mine");
    project.write(
        "policies/all.yaml",
        "{apiVersion: berth/v1, kind: Region, metadata: {name: eu}, spec: {apps: {}}}");
    Map<String, String> before = project.files("");
    project.run("init").isRefused("already-exists");
    project.run("init", "--region", "a", "--region", "eu").isRefused("already-exists");
    assertThat(project.files("")).isEqualTo(before);
    project.run("init", "--region", "us").succeeds();
    assertThat(project.files("")).containsAllEntriesOf(before).hasSize(4);
  }

  @Test
  void doesNotFollowALinkOutOfTheProject(@TempDir Path elsewhere) throws IOException {
    Files.createSymbolicLink(project.root().resolve("policies"), elsewhere);
    project.run("init").isRefused("outside-project");
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void writesTheProjectAndShowsWhatIsWrongToday() {
    project
        .base("web", deployment("web", "", ""))
        .write("n", list(node("a", GKE + ": p", "only=gpu:NoSchedule")));
    Run run = project.run("init", "--nodes", "n").isRefused("no-pool").says("policies/main.yaml:");
    assertThat(run.out()).contains("Wrote policies/main.yaml", "Next: mend the errors");
  }

  @Test
  void takesTheBaseAroundTheOthers() {
    project
        .base("web", deployment("web", "", ""))
        .base("api", deployment("api", "", ""))
        .write("a-part/kustomization.yaml", "resources: [../bases/web]")
        .write("whole/kustomization.yaml", "resources: [../bases/web, ../bases/api]");

    project.run("init").succeeds();

    assertThat(spec(project, "main").get("apps").findValuesAsText("base")).containsExactly("whole");
  }

  @Test
  void takesTheBaseThatAddsAManifestOfItsOwn() {
    project
        .base("web", deployment("web", "", ""))
        .write("a-part/kustomization.yaml", "resources: [../bases/web]")
        .write("whole/api.yaml", deployment("api", "", ""))
        .write("whole/kustomization.yaml", "resources: [../bases/web, api.yaml]");
    assertThat(project.run("init").succeeds().out())
        .contains("The same objects as whole:\n    a-part\n");
    assertThat(spec(project, "main").get("apps").findValuesAsText("base")).containsExactly("whole");
  }

  @Test
  void listsEveryFolderThatItSkips() {
    project
        .base("web", deployment("web", "", ""))
        .write("plain/api.yaml", deployment("api", "", ""))
        .write("chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
        .write("part/kustomization.yaml", "kind: Component")
        .write("vendor/lib/kustomization.yaml", "resources: []")
        .write("docs/settings.yaml", "colour: blue");
    assertThat(project.run("init").succeeds().out())
        .startsWith(
            """
            Skipped 4 folders:
              Helm charts; an app can name one with `chart`:
                chart
              Components that nothing includes:
                part
              No kustomization; `kustomize create --autodetect` writes one:
                plain
              Hidden, or a folder for dependencies or build output:
                vendor
            """);
  }

  @Test
  void leavesOutTheFoldersOfOtherClusters() {
    for (String folder :
        List.of("clusters/east/web", "clusters/west/api", "clusters/common/dns", "apps/db")) {
      project
          .write(folder + "/kustomization.yaml", "resources: [m.yaml]")
          .write(folder + "/m.yaml", deployment(folder.replace('/', '-'), "", ""));
    }

    project.run("init", "--region", "west").succeeds();

    assertThat(spec(project, "west").get("apps").findValuesAsText("base"))
        .containsExactlyInAnyOrder("clusters/west/api", "clusters/common/dns", "apps/db");
  }
}
