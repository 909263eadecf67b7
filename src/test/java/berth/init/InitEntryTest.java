package berth.init;

import static berth.init.Cluster.GKE;
import static berth.init.Cluster.deployment;
import static berth.init.Cluster.list;
import static berth.init.Cluster.names;
import static berth.init.Cluster.node;
import static berth.init.Cluster.spec;
import static org.assertj.core.api.Assertions.assertThat;

import berth.git.Sandbox;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InitEntryTest {
  private static final String URL = "https://127.0.0.1:1/team/fleet.git";

  private Workspace project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new Workspace(folder).base("web", deployment("web", "namespace: shop", ""));
  }

  @Test
  void anEntryAndNodesAreAllThatItNeeds() {
    project.write("clusters/production/web.yaml", flux("web", "./bases/web"));
    project.write("nodes.json", list(node("a", GKE + ": general")));
    Map<String, String> before = project.files("");
    Run run = project.run("init", "--entry", "./clusters/production/", "--nodes", "nodes.json");
    assertThat(run.succeeds().out()).endsWith("Next: run `berth check`.\n");
    JsonNode spec = spec(project, "production");
    assertThat(names(spec)).containsExactly("entry", "pools", "extendedResourceToleration");
    assertThat(spec.get("entry").asText()).isEqualTo("clusters/production");
    assertThat(project.files("")).containsAllEntriesOf(before).hasSize(before.size() + 2);
  }

  @ParameterizedTest
  @CsvSource({
    "clusters/EU_West/apps, eu-west",
    "argocd/overlays/staging, staging",
    "lab/bootstrap/app-of-apps, lab",
    "kubernetes/flux/cluster, main"
  })
  void namesTheRegionForTheEntry(String entry, String region) {
    project.write(entry + "/web.yaml", flux("web", "bases/web")).run("init").succeeds();
    assertThat(spec(project, region).get("entry").asText()).isEqualTo(entry);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "typo",
        "..",
        "notes",
        "notes/a.txt",
        "bases/web --region a --region b",
        "bases/web --onyxia-regions notes/a.txt"
      })
  void aWrongEntryWritesNothing(String arguments) {
    Run run = project.write("notes/a.txt", "").run(("init --entry " + arguments).split(" ", -1));
    assertThat(run.codes()).containsExactly("usage");
    assertThat(project.files("policies")).isEmpty();
  }

  @Test
  void keepsTheLabelsThatTheEntrysWorkloadsSelect() {
    project
        .base("web", deployment("web", "", "nodeSelector: {disk: ssd}"))
        .write("clusters/lab/web.yaml", flux("web", "bases/web"))
        .write("nodes.json", list(node("a", GKE + ": p, disk: ssd"), node("b", GKE + ": p")));
    project.run("init", "--nodes", "nodes.json").succeeds();
    assertThat(spec(project, "lab").get("pools").findValuesAsText("disk")).containsExactly("ssd");
    project.run("check").succeeds();
  }

  @Test
  void proposesTheClustersAndTakesOnlyTheRegions() {
    bootstrap("production");
    bootstrap("staging");
    project.write("clusters/production/web.yaml", flux("web", "bases/web"));
    project.base("unused", deployment("unused", "", ""));
    project
        .run("init")
        .says("clusters/production leads to 2", "clusters/staging leads to 1", "--entry");
    assertThat(project.files("policies")).isEmpty();

    Run run = project.run("init", "--region", "production", "--format", "json").succeeds();
    assertThat(spec(project, "production")).isEqualTo(Yaml.parse("entry: clusters/production"));
    assertThat(names(run.json().get("skipped")))
        .containsExactly("bases/unused", "clusters/staging");
  }

  @Test
  void doesNotTakeTheOnlyRootForAnotherCluster() {
    bootstrap("staging");
    project
        .run("init", "--region", "production")
        .says("clusters/staging, is not named for production");
    assertThat(project.files("policies")).isEmpty();
  }

  @Test
  void aFluxInstanceOutranksWhatNothingSyncs() {
    project
        .write(
            "setup/flux.yaml",
            "{apiVersion: fluxcd.controlplane.io/v1, kind: FluxInstance, metadata: {name: flux},"
                + " spec: {sync: {kind: GitRepository, url: '%s', path: flux/root}}}"
                    .formatted(URL))
        .write("flux/root/web.yaml", flux("web", "bases/web"))
        .write("attic/old/web.yaml", flux("old", "bases/web"));
    assertThat(project.run("init").succeeds().out())
        .contains("entry: flux/root", "    attic/old\n");
  }

  @Test
  void variantsThatShareTheirSyncObjectsAreEachAnEntry() {
    project.base("root", argo("web", URL, "bases/web"));
    for (String variant : List.of("east", "west")) {
      project.write("roots/" + variant + "/kustomization.yaml", "resources: [../../bases/root]");
    }
    project.run("init").says("roots/east", "roots/west");
    project.run("init", "--region", "west").succeeds();
    assertThat(spec(project, "west").get("entry").asText()).isEqualTo("roots/west");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "bootstrap/", "clusters/"})
  void theRootsOfSeveralClustersAreNotTakenTogether(String folder) {
    for (String cluster : List.of("east", "west")) {
      project.write(folder + cluster + ".yaml", argo(cluster, URL, "clusters/" + cluster));
      project.write("clusters/" + cluster + "/web.yaml", argo("web", URL, "bases/web"));
    }
    project.run("init").says("has 2 folders", "clusters/east", "clusters/west");
  }

  @Test
  void argoCdDoesNotSyncSubfoldersUnasked() {
    project.write("root/web.yaml", argo("web", URL, "bases/web"));
    project.write("root/more/other.yaml", argo("other", URL, "bases/web"));
    project.run("init").says("has 2 folders", "root/more");
  }

  @Test
  void followsSetsToTellWhatNothingElseSyncs() {
    project
        .write("teams/shop/web.yaml", argo("web", URL, "bases/web"))
        .write(
            "root/set.yaml",
            set(
                "{matrix: {generators: [{clusters: {}}, {git: {repoURL: '%s', directories: [{path: 'teams/*'}]}}]}}"
                    .formatted(URL)));
    assertThat(project.run("init").succeeds().out())
        .contains("entry: root", "`spec.cluster`")
        .doesNotContain("Skipped");
    assertThat(project.read("policies/main.yaml")).contains("  # cluster:\n");
  }

  @Test
  void takesAUrlForThisCheckoutOnlyIfItsPathsAreHere() {
    project
        .write("root/web.yaml", argo("web", URL.replace("//", "//me:secret@"), "bases/web"))
        .write("root/other.yaml", argo("other", "https://127.0.0.1:1/other", "deploy/other"))
        .write("root/top.yaml", argo("top", "https://127.0.0.1:1/top", "."));
    assertThat(project.run("init", "--entry", "root").out())
        .contains("Took " + URL + " for this checkout");
    assertThat(spec(project, "main").get("repositories")).isEqualTo(Yaml.tree(Map.of(URL, ".")));
  }

  @Test
  void aRemoteNeedsNoMention() throws GitAPIException {
    Sandbox.init(project.root()).run("remote", "add", "origin", "git@127.0.0.1:team/fleet");
    project.write("root/web.yaml", argo("web", URL, "bases/web")).run("init").succeeds();
    assertThat(spec(project, "main")).isEqualTo(Yaml.parse("entry: root"));
  }

  @Test
  void aBaseWithItsApplicationBesideItStaysAnApp() {
    project.write("application.yaml", argo("web", URL, "bases/web")).run("init").succeeds();
    assertThat(names(spec(project, "main").get("apps"))).containsExactly("web");
  }

  @Test
  void aProjectWithOverlaysGoesOnListingApps() {
    project.run("init").succeeds();
    project.compile().succeeds();
    project.write("argocd/web.yaml", argo("web", URL, "overlays/main/web"));
    assertThat(project.run("init", "--region", "second").succeeds().out())
        .contains("1 app: web", "    argocd\n");
  }

  private void bootstrap(String cluster) {
    String folder = "clusters/" + cluster;
    project
        .write(folder + "/flux-system/gotk-sync.yaml", flux("flux-system", "./" + folder))
        .write(folder + "/flux-system/kustomization.yaml", "resources: [gotk-sync.yaml]");
  }

  private static String flux(String name, String path) {
    return """
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: %s, namespace: flux-system}
    spec: {path: %s, sourceRef: {kind: GitRepository, name: flux-system}}
    """
        .formatted(name, path);
  }

  static String argo(String name, String url, String path) {
    return """
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: %s, namespace: argocd}
    spec:
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: "%s", path: "%s"}
    """
        .formatted(name, url, path);
  }

  private static String set(String generator) {
    return """
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: {name: teams, namespace: argocd}
    spec:
      generators: [%s]
      template:
        metadata: {name: "{{path.basename}}"}
        spec:
          destination: {name: "{{name}}"}
          source: {repoURL: "%s", path: "{{path}}"}
    """
        .formatted(generator, URL);
  }
}
