package berth.wiring;

import static berth.wiring.SyncSamples.OPEN_POOL;
import static berth.wiring.SyncSamples.OWN;
import static berth.wiring.SyncSamples.POOLS;
import static berth.wiring.SyncSamples.RULE;
import static berth.wiring.SyncSamples.URL;
import static berth.wiring.SyncSamples.application;
import static berth.wiring.SyncSamples.argo;
import static berth.wiring.SyncSamples.flux;
import static berth.wiring.SyncSamples.web;
import static berth.wiring.SyncSamples.workloads;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Following trees of plain folders, which needs no program. */
class TreeTest {
  private static final String REGION = "entry: root\n" + OWN + OPEN_POOL;

  @TempDir Path root;
  private Workspace project;

  @BeforeEach
  void start() {
    project = new Workspace(root).region("eu", REGION).write("web/web.yaml", web("web", ""));
  }

  private Workspace.Run check() {
    return project.run("check");
  }

  @Test
  void withoutRulesACheckNeedsNoOverlaysUnlessTheEntryListsThem() {
    project.write("root/web.yaml", flux("web", "web", ""));
    assertThat(check().succeeds().out())
        .contains("Every workload has a pool.", "No policy changes anything.");
    assertThat(project.files("overlays")).isEmpty();

    project.write("web/web.yaml", web("web", "nodeSelector: {pool: gone}"));
    check().isRefused("no-pool").says("Deployment/web of app web");
  }

  @Test
  void theRootThatIncludesItselfIsOneApp() {
    project
        .write("root/sync.yaml", flux("flux-system", "./root", ""))
        .write("root/web.yaml", web("top", ""));
    assertThat(workloads(project)).containsExactly("flux-system Deployment/top");
  }

  @Test
  void aLoopIsNamed() {
    project
        .write("root/a.yaml", flux("a", "a", ""))
        .write("a/b.yaml", flux("b", "b", ""))
        .write("b/a.yaml", flux("a", "a", ""));
    check().isRefused("invalid-sync").says("a -> b -> a");
  }

  @Test
  void aVeryDeepTreeIsRefused() {
    project.write("root/next.yaml", flux("n0", "n0", ""));
    for (int i = 0; i < 40; i++) {
      project.write("n" + i + "/next.yaml", flux("n" + (i + 1), "n" + (i + 1), ""));
    }
    check().isRefused("limit-exceeded").says("more than 30 deep");
  }

  @Test
  void twoAppsMayNotOwnOneObject() {
    project.write("root/apps.yaml", argo("one", "web", "") + argo("two", "web", ""));
    check().isRefused("duplicate-object").says("one and two");
    project.write("root/apps.yaml", flux("one", "web", "") + flux("two", "web", ""));
    check().isRefused("duplicate-object").says("one and two");
  }

  @Test
  void namesakesGetTheirNamespaces() {
    project
        .write("other/web.yaml", web("other", ""))
        .write(
            "root/apps.yaml",
            flux("web", "web", "")
                + flux("web", "other", "").replace("namespace: flux-system", "namespace: team"));
    assertThat(workloads(project))
        .containsExactly("flux-system-web Deployment/web", "team-web Deployment/other");
  }

  @Test
  void aSourceMayLieDeeperThanTheSyncThatUsesIt() {
    project.write(
        "root/apps.yaml",
        flux("web", "web", "sourceRef: {kind: GitRepository, name: other}")
            + flux("sources", "sources", ""));
    project.write(
        "sources/other.yaml",
        "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: other,"
            + " namespace: flux-system}, spec: {url: '"
            + URL
            + "'}}");
    assertThat(workloads(project)).containsExactly("web Deployment/web");
  }

  @Test
  void argoCdsDirectoryOptionsPickTheFiles() {
    project
        .write(
            "root/web.yaml",
            argo("web", "web", "directory: {recurse: true, exclude: '{old/*,*.draft.yaml}'}"))
        .write("web/deep/er/a.yml", web("deep", ""))
        .write("web/deep/b.draft.yaml", web("draft", ""))
        .write("web/old/er/c.yaml", web("old", ""))
        .write("web/skipped.yaml", "# +argocd:skip-file-rendering\n" + web("skipped", ""));
    assertThat(workloads(project)).containsExactly("web Deployment/deep", "web Deployment/web");
  }

  @Test
  void theRootApplicationSaysWhetherSubfoldersAreSynced() {
    project
        .write("root/web.yaml", argo("web", "web", ""))
        .write("root/below/more.yaml", web("more", ""));
    assertThat(check().succeeds().says("root/below/more.yaml").out()).contains("Unproved: 1");

    project.write("bootstrap.yaml", argo("root", "root", "directory: {recurse: true}"));
    assertThat(workloads(project)).containsExactly("root Deployment/more", "web Deployment/web");
    project.write("bootstrap.yaml", argo("root", "root", ""));
    assertThat(workloads(project)).containsExactly("web Deployment/web");
  }

  static List<Arguments> outOfReach() {
    return List.of(
        Arguments.of(argo("x", "web", "plugin: {name: tanka}"), "`tanka`"),
        Arguments.of(argo("x", "jsonnet", ""), "jsonnet/main.jsonnet"),
        Arguments.of(
            argo("x", "web", "").replace(URL, "https://git.example.com/other.git"),
            "`repositories: {"),
        Arguments.of(application("x", "sourceHydrator: {drySource: {path: web}}"), "hydrator"),
        Arguments.of(
            application(
                "x", "destination: {name: far}, source: {repoURL: '" + URL + "', path: web}"),
            "`cluster: {name: \"far\"}`"),
        Arguments.of(
            flux("x", "web", "sourceRef: {kind: GitRepository, name: absent}"),
            "GitRepository `absent`"),
        Arguments.of(flux("x", "web", "kubeConfig: {secretRef: {name: far}}"), "another cluster"));
  }

  @ParameterizedTest
  @MethodSource("outOfReach")
  void whatCannotBeFollowedIsNamedAndUnproved(String object, String reason) {
    project
        .region("eu", REGION + "vendoredCharts: web\n")
        .write("root/x.yaml", object)
        .write("jsonnet/main.jsonnet", "{}");

    Workspace.Run run = check().succeeds().says("/x of app x", reason);
    assertThat(run.codes()).containsExactly("unseen-placement");
    assertThat(run.out()).contains("Unproved: 1").doesNotContain("Every workload");
  }

  @Test
  void anotherBranchOfThisRepositoryIsNotTheCheckout() {
    Programs.command("git", "init").in(root).output();
    Programs.command("git", "remote", "add", "origin", URL).in(root).output();
    project
        .region("eu", "entry: root\n" + OPEN_POOL)
        .write("root/web.yaml", argo("web", "web", "targetRevision: staging"));
    assertThat(check().succeeds().says("the branch `staging`").out()).contains("Unproved: 1");

    project.write("bootstrap.yaml", argo("root", "root", "targetRevision: staging"));
    assertThat(check().succeeds().out()).contains("Every workload has a pool.");
  }

  @Test
  void aRegionHasOnlyThePodsOfItsOwnCluster() {
    String source =
        "source: {repoURL: '" + URL + "', path: %s}, destination: {name: %s, namespace: a}";
    project
        .write("root/apps.yaml", argo("hub", "hub", ""))
        .write("hub/own.yaml", web("on-hub", ""))
        .write(
            "hub/spokes.yaml",
            application("eu", source.formatted("web", "eu"))
                + application("us", source.formatted("web", "us")));

    project.region("eu", REGION + "cluster: {name: eu, server: 'https://eu.example.com'}");
    assertThat(workloads(project)).containsExactly("eu Deployment/web");
    project.region("eu", REGION + "cluster: {}");
    assertThat(workloads(project)).containsExactly("hub Deployment/on-hub");
  }

  @Test
  void aPathThatIsMissingOrLeadsOutIsAnError() {
    project.write("root/web.yaml", flux("web", "gone", ""));
    check().isRefused("missing-base").says("root/web.yaml:4", "`gone`");
    project.write("root/web.yaml", flux("web", "../..", ""));
    check().isRefused("outside-project");
  }

  @Test
  void anAppBesideTheEntryIsNotFollowedAgain() {
    project
        .base("own", web("own", ""))
        .region("eu", REGION + "apps: {own: {base: bases/own}}")
        .write("root/own.yaml", flux("own", "overlays/eu/own", ""));
    assertThat(workloads(project)).containsExactly("own Deployment/own");
  }

  @Test
  void aSyncObjectOnAChangedBaseIsReportedUntilItPointsAtTheOverlay() {
    project.base("own", web("own", "")).write("root/own.yaml", flux("own", "./bases/own", ""));
    assertThat(project.region("eu", "apps: {own: {base: bases/own}}").compile().succeeds().err())
        .isEmpty();

    project
        .region("eu", "apps: {own: {base: bases/own}}\n" + POOLS + RULE)
        .compile()
        .succeeds()
        .says("not-deployed", "overlays/eu/own");
    check().succeeds();
    project.edit("root/own.yaml", "./bases/own", "overlays/eu/own");
    assertThat(check().succeeds().err()).isEmpty();
  }

  static List<String> curedByALine() {
    return List.of(
        argo("web", "web", "").replace(URL, "https://git.example.com/other.git"),
        application(
            "web",
            "destination: {server: 'https://far.example.com'}, source: {repoURL: '"
                + URL
                + "', path: web}"),
        flux("web", "web", "sourceRef: {kind: OCIRepository, name: oci}")
            + "{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name:"
            + " oci}, spec: {url: 'oci://example.com/a', ref: {tag: v1}}}");
  }

  @ParameterizedTest
  @MethodSource("curedByALine")
  void thePrintedLineBringsAnAppIntoSight(String object) {
    String region =
        "entry: root\nvendoredCharts: web\n"
            + OPEN_POOL
            + (object.contains("far.example") ? OWN : "");
    project.region("eu", region).write("root/web.yaml", object);
    String line =
        Pattern.compile("`((?:repositories|cluster): .*?)`")
            .matcher(check().succeeds().err())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);

    project.region("eu", region + line.replace("FOLDER", "."));
    assertThat(workloads(project)).containsExactly("web Deployment/web");
  }

  @Test
  void aCustomKindIsJudgedByADefinitionFromAnotherApp() {
    project
        .write("root/apps.yaml", flux("definitions", "definitions", "") + flux("web", "web", ""))
        .write(
            "web/cache.yaml",
            "{apiVersion: example.com/v1, kind: Cache, metadata: {name: own}, spec: {size: 1}}");
    project.write(
        "definitions/cache.yaml",
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: caches.example.com}
        spec:
          group: example.com
          names: {kind: Cache, plural: caches}
          versions:
            - name: v1
              schema: {openAPIV3Schema: {properties: {spec: {properties: {tolerations: {type: array}, nodeSelector: {type: object}}}}}}
        """);

    assertThat(check().succeeds().says("Cache/own").out()).contains("Unproved: 1");
  }

  @Test
  void theUsersOwnFoldersAmongTheOverlaysAreRead() {
    project
        .write("overlays/eu/web/web.yaml", web("web", "nodeSelector: {pool: gone}"))
        .write("root/web.yaml", flux("web", "overlays/eu/web", ""));
    check().isRefused("no-pool");
    project.write("root/web.yaml", flux("web", "overlays/eu/absent", ""));
    check().isRefused("missing-base");
  }

  @Test
  void anotherRegionsOverlayIsUnproved() {
    project
        .base("own", web("own", ""))
        .region("us", "apps: {own: {base: bases/own}}")
        .run("compile", "--region", "us")
        .succeeds();
    project.write("root/own.yaml", flux("own", "overlays/us/own", ""));
    assertThat(check().succeeds().says("overlays/us/own").out()).contains("Unproved: 1");
  }

  @Test
  void onlyFluxsOwnSourceIsThisRepositoryInAnyRevision() {
    String source =
        "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name:"
            + " flux-system, namespace: %s}, spec: {url: 'https://git.example.com/x.git', ref:"
            + " {%s}}}\n"
            + "---\n";
    project
        .region("eu", REGION + "vendoredCharts: web")
        .write(
            "root/sources.yaml",
            source.formatted("flux-system", "tag: v1") + source.formatted("team", ""))
        .write(
            "root/apps.yaml",
            flux("web", "web", "")
                + flux(
                    "theirs",
                    "web",
                    "sourceRef: {kind: GitRepository, name: flux-system, namespace: team}"));
    assertThat(workloads(project))
        .containsExactly("theirs Kustomization/theirs", "web Deployment/web");
  }

  @Test
  void appsMayEachDeclareOneSourceAlike() {
    String source =
        "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: charts,"
            + " namespace: a}, spec: {url: 'https://%s.example.com'}}";
    project
        .write("root/apps.yaml", flux("a", "a", "") + flux("b", "b", ""))
        .write("a/source.yaml", source.formatted("one"))
        .write("b/source.yaml", source.formatted("one"));
    check().succeeds();
    project.write("b/source.yaml", source.formatted("other"));
    check().isRefused("duplicate-object");
  }

  @Test
  void aClusterThatNothingDeploysToIsAMistake() {
    project
        .region("eu", REGION + "cluster: {server: 'https://ue.example.com'}")
        .write(
            "root/web.yaml",
            application(
                "web",
                "destination: {server: 'https://eu.example.com'}, source: {repoURL: '"
                    + URL
                    + "', path: web}"));
    check().isRefused("invalid-value").says("https://eu.example.com");
  }
}
