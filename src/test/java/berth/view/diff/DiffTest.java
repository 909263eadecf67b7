package berth.view.diff;

import static berth.view.diff.History.SPOT;
import static berth.view.diff.History.changes;
import static berth.view.diff.History.commit;
import static berth.view.diff.History.deployment;
import static berth.view.diff.History.diff;
import static berth.view.diff.History.workload;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
  private static final String WEB = "apps: {web: {base: bases/web}}\n";
  private static final String POOLS = "pools: {a: {labels: {pool: a}}, b: {labels: {pool: b}}}\n";

  @TempDir Path root;
  private Workspace project;

  @BeforeEach
  void start() {
    project = new Workspace(root).base("web", deployment("web"), deployment("api"));
  }

  @Test
  void foldsRegionsAndWorkloadsThatChangeAlike() throws Exception {
    String rule = WEB + POOLS + "rules: [{name: place, pools: [%s]}]";
    project.region("eu", rule.formatted("a")).region("us", rule.formatted("a")).region("za", WEB);
    String commit = commit(root);
    project.region("eu", rule.formatted("b")).region("us", rule.formatted("b"));
    var before = project.files("policies");

    assertThat(diff(project).succeeds().out())
        .isEqualTo(
            """
            Placement since HEAD at %s

            eu, us: web: Deployment/api, Deployment/web
              - nodeSelector pool=a (rule place of the region, for pool a)
              + nodeSelector pool=b (rule place of the region, for pool b)
              pools: a -> b
              rolls

            2 of 3 regions affected: 4 workloads changed, 4 will roll.
            """
                .formatted(commit.substring(0, 10)));
    assertThat(project.files("policies")).isEqualTo(before);
    assertThat(root.resolve("overlays")).doesNotExist();
  }

  @Test
  void regionsFoldThoughTheirUnchangedPoolsDiffer() throws Exception {
    project.region("eu", WEB + POOLS).region("us", WEB + "pools: {c: {labels: {pool: c}}}");
    commit(root);
    project.policy("all", SPOT);

    assertThat(diff(project).succeeds().out())
        .contains(
            "eu, us: web: Deployment/api, Deployment/web\n"
                + "  + toleration spot (Policy all)\n"
                + "  rolls\n");
  }

  @Test
  void aChangeWithoutMeaningIsNoChange() throws Exception {
    project.region("eu", WEB + "rules: [{name: one, nodeSelector: {disk: ssd}}]");
    commit(root);
    project.region("eu", WEB + "rules: [{name: renamed, nodeSelector: {disk: ssd}}]");
    assertThat(diff(project).succeeds().out()).endsWith("\nNo change in 1 region.\n");

    String pod = "nodeSelector: {disk: ssd}, tolerations: [],";
    project
        .region("eu", WEB)
        .base(
            "web",
            workload("Deployment", "web", "", pod),
            workload("Deployment", "api", "replicas: 3,", pod));
    assertThat(diff(project).succeeds().out()).endsWith("\nNo change in 1 region.\n");
  }

  @Test
  void tellsTheBaseFromARule() throws Exception {
    project
        .region("eu", WEB)
        .base("web", workload("Deployment", "web", "", "nodeSelector: {disk: hdd, os: a},"));
    commit(root);
    project.edit("bases/web/manifests.yaml", "os: a", "os: b");
    project.region(
        "eu",
        WEB
            + """
            rules:
              - name: fast
                override: true
                nodeSelector: {disk: ssd}
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]
            """);

    assertThat(diff(project).succeeds().out())
        .contains(
            "- nodeSelector disk=hdd (rule fast of the region)",
            "+ nodeSelector disk=ssd (rule fast of the region)",
            "- nodeSelector os=a (the base)",
            "+ nodeSelector os=b (the base)")
        .containsPattern("\\+ required affinity .*zone.* \\(rule fast of the region\\)");
  }

  @Test
  void showsWhatAppearsAndVanishes() throws Exception {
    project.region("eu", WEB + POOLS).region("us", WEB);
    commit(root);
    Files.delete(root.resolve("policies/us.yaml"));
    project.base("web", deployment("web"), deployment("worker"));
    project
        .region("eu", WEB + "pools: {a: {labels: {pool: a}}, c: {labels: {pool: c}}}")
        .region("za", WEB);

    assertThat(diff(project).succeeds().out())
        .contains(
            "! us: overlay web (removed); a sync may delete the app",
            "! eu: web: Deployment/api (removed)",
            "! eu: pool b (removed)",
            "eu: pool c (new)\n  + label pool=c",
            "eu: web: Deployment/worker (new)\n  pools: a, c",
            "eu: web: Deployment/web\n  pools: a, b -> a, c\n  does not roll",
            "za: overlay web (new)");
  }

  @Test
  void anotherNamespaceIsAnotherWorkload() throws Exception {
    project.region("eu", "apps: {web: {base: bases/web, namespace: old}}");
    commit(root);
    project.edit("policies/eu.yaml", "old", "new");

    assertThat(diff(project).succeeds().out())
        .contains("Deployment/web@old (removed)", "Deployment/web@new (new)");
  }

  @Test
  void pruningIsAnAlert() throws Exception {
    project.region(
        "eu", WEB + "sync: {argocd: {repoURL: 'https://example.org/r.git', prune: false}}");
    commit(root);
    project.edit("policies/eu.yaml", "false", "true");

    assertThat(changes(project, "sync"))
        .containsExactly(
            Yaml.parse(
                "{type: sync, status: changed, gained: [prune=true], lost: [prune=false], alert:"
                    + " true, regions: [eu]}"));
  }

  @Test
  void markdownKeepsUsersTextInert() throws Exception {
    project.region("eu", WEB).base("web", deployment("` @all <b>\\n/merge"));
    commit(root);
    project.region("eu", WEB + SPOT);

    assertThat(diff(project, "--format", "markdown").succeeds().out())
        .contains(
            "- `eu`: `web`: `` Deployment/` @all <b>\\u000a/merge ``\n  - gains toleration `spot`");
  }

  @Test
  void markdownFitsACommentAndKeepsEveryRemoval() throws Exception {
    String apps = "apps: {web: {base: bases/web}%s}\n";
    IntStream.range(0, 300)
        .forEach(i -> project.region("r" + i, apps.formatted(", old" + i + ": {base: bases/web}")));
    commit(root);
    IntStream.range(0, 300)
        .forEach(
            i ->
                project.region(
                    "r" + i,
                    apps.formatted("") + "nodeSelector: {zone: " + "z".repeat(50) + i + "}"));

    String markdown = diff(project, "--format", "markdown").succeeds().out();

    assertThat(markdown.getBytes(UTF_8).length).isBetween(60_000, 65_000);
    assertThat(markdown).containsPattern("No room here for \\d+ more changes");
    IntStream.range(0, 300)
        .forEach(
            i -> assertThat(markdown).contains("- `r" + i + "`: overlay `old" + i + "` (removed)"));
  }
}
