package berth.emit;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncFilesTest {
  private static final String WEB = "apps: {web: {base: bases/web, namespace: shop}}\n";
  private static final String BARE = "apps: {web: {base: bases/web}}\n";
  private static final String ARGO = "sync: {argocd: {repoURL: 'https://example.org/r.git'%s}}";
  private static final String FLUX = "sync: {flux: {}}";
  private static final String ACCOUNT =
      "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a%s}}";

  @TempDir Path top;
  private Workspace project;

  @BeforeEach
  void start() {
    project = new Workspace(top.resolve("deploy")).base("web", ACCOUNT.formatted(""));
  }

  private List<JsonNode> objects() {
    project.compile().succeeds();
    return Yaml.documents(project.read("overlays/eu/_sync/apps.yaml"));
  }

  @Test
  void anApplicationHasNoFinalizerAndPrunesNothing() {
    project.region("eu", WEB + ARGO.formatted(""));

    assertThat(objects())
        .containsExactly(
            Yaml.parse(
                """
                apiVersion: argoproj.io/v1alpha1
                kind: Application
                metadata: {name: eu-web, namespace: argocd}
                spec:
                  project: default
                  source: {repoURL: "https://example.org/r.git", targetRevision: HEAD, path: overlays/eu/web}
                  destination: {server: "https://kubernetes.default.svc", namespace: shop}
                  syncPolicy: {automated: {prune: false}}
                """));
  }

  @Test
  void aKustomizationOrphansItsAppEvenIfItPrunes() {
    project.region("eu", WEB + FLUX);
    assertThat(objects().get(0).get("spec"))
        .isEqualTo(
            Yaml.parse(
                """
                interval: 10m
                sourceRef: {kind: GitRepository, name: flux-system}
                path: ./overlays/eu/web
                prune: false
                deletionPolicy: Orphan
                targetNamespace: shop
                """));

    project.edit("policies/eu.yaml", "{}", "{prune: true}");
    JsonNode spec = objects().get(0).get("spec");
    assertThat(spec.get("prune").asBoolean()).isTrue();
    assertThat(spec.get("deletionPolicy").asText()).isEqualTo("Orphan");
  }

  @Test
  void anObjectGoesWithItsOverlay() throws Exception {
    project.region("eu", WEB + FLUX).region("us", WEB + FLUX).compile().succeeds();
    Files.delete(project.root().resolve("policies/us.yaml"));
    project.edit("policies/eu.yaml", "{web:", "{store:");

    project.compile().succeeds().says("eu/web", "us/web");
    assertThat(objects())
        .extracting(one -> one.at("/metadata/name").asText())
        .containsExactly("eu-store");
    assertThat(project.files("overlays/us")).isEmpty();
  }

  @Test
  void aProjectInASubfolderMustSaySo() throws Exception {
    Files.createDirectory(top.resolve(".git"));
    project.region("eu", WEB + ARGO.formatted(""));
    project.compile().isRefused("invalid-sync").says("policies/eu.yaml:6:3", "`path: deploy`");

    project.region("eu", WEB + ARGO.formatted(", path: deploy/"));
    assertThat(objects().get(0).at("/spec/source/path").asText())
        .isEqualTo("deploy/overlays/eu/web");
    project.run("compile", "--out", "../built/all").succeeds();
    assertThat(project.read("../built/all/eu/_sync/apps.yaml")).contains("\"built/all/eu/web\"");

    project.region("eu", WEB + ARGO.formatted(", path: ."));
    project.run("compile", "--out", "../preview").succeeds();
    assertThat(project.read("../preview/eu/_sync/apps.yaml")).contains("\"preview/eu/web\"");
    assertThat(objects().get(0).at("/spec/source/path").asText()).isEqualTo("overlays/eu/web");
  }

  @Test
  void everyObjectGetsANamespaceAndNoneIsMoved() {
    project.region("eu", BARE + ARGO.formatted(""));
    assertThat(objects().get(0).at("/spec/destination/namespace").asText()).isEqualTo("default");
    project.region("eu", BARE + FLUX).compile().isRefused("invalid-sync").says("Set `namespace`");

    String elsewhere = ACCOUNT.formatted(", namespace: other");
    project.region("eu", WEB + FLUX).base("web", elsewhere);
    assertThat(objects().get(0).get("spec").has("targetNamespace")).isFalse();
    project.base(
        "web", elsewhere, "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}}");
    project.compile().isRefused("invalid-sync").says("would also move ServiceAccount/a");
  }

  @Test
  void refusesNamesThatCollideAndUrlsWithCredentials() {
    project
        .policy("all", FLUX)
        .region("a-b", WEB.replace("{web", "{c"))
        .region("a", WEB.replace("{web", "{b-c"));
    project.compile().isRefused("invalid-sync").says("`a-b-c`");

    project.policy("all", ARGO.formatted("").replace("//", "//me:token@"));
    project.compile().isRefused("invalid-value");
  }
}
