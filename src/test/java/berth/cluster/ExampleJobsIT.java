package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.ChartServer;
import berth.testbed.Gitea;
import berth.testbed.HelmUser;
import berth.testbed.Programs;
import berth.testing.Kustomize;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples' own scripts in clones like those that the runners make. */
class ExampleJobsIT {
  @AutoClose private static final Gitea gitea = Gitea.start();
  @TempDir Path folder;
  private Fleet fleet;
  private Path runner;

  @BeforeEach
  void startWithPublishedOverlays() {
    fleet = new Fleet(gitea, folder);
    runner = folder.resolve("runner");
    fleet.place("general").push();
    fleet.runCronJob();
    fleet.pull();
  }

  @Test
  void gitHubChecksAPullRequestUnderBothHabits() {
    fleet.place("code").push();
    checkOut("--depth=2");

    assertThat(check("Check the policies").status()).isZero();
    assertThat(check("Check the policies and the overlays").status()).isEqualTo(3);
    assertThat(check("Describe the change").status()).isZero();
    assertThat(folder.resolve("summary.md")).content().contains("general", "code");
  }

  @Test
  void gitHubShowsAnErrorOnThePolicy() {
    fleet.place("cod").push();
    checkOut("--depth=2");

    assertThat(check("Check the policies").stdout())
        .contains("::error file=policies/test.yaml,line=11");
    assertThat(check("Describe the change").status()).isZero();
    assertThat(folder.resolve("summary.md")).content().contains("cannot describe");
    assertThat(check("Write SARIF").status()).isZero();
    assertThat(
            Manifests.read(folder.resolve("berth.sarif")).at("/runs/0/results/0/ruleId").asText())
        .isEqualTo("unknown-pool");
  }

  @Test
  void gitHubPublishesFromAShallowCloneWithoutCredentials() {
    fleet.place("code").push();
    checkOut("--depth=1");
    fleet.git("-C", runner, "remote", "set-url", "origin", fleet.repository.webUrl());

    publish("GitHub", "push");

    assertPublished();
  }

  @Test
  void gitLabChecksAndPublishesFromADetachedHead() {
    String base = fleet.git("rev-parse", "HEAD");
    fleet.place("code").push();
    checkOut("--no-single-branch");
    fleet.git("-C", runner, "checkout", "--detach");
    // The job's own token, which cannot push.
    fleet.git(
        "-C",
        runner,
        "remote",
        "set-url",
        "origin",
        fleet.repository.httpUrl().replace("://", "://gitlab-ci-token:job-token@"));

    gitLab("berth-check").env("CI_MERGE_REQUEST_DIFF_BASE_SHA", base).output();
    assertThat(runner.resolve("placement.md")).content().contains("general", "code");

    publish("GitLab", "push");
    assertPublished();
  }

  @Test
  void theCronJobCommitsNothingWhenNothingChanged() {
    String before = fleet.pull();
    fleet.runCronJob();
    assertThat(fleet.pull()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GitHub", "GitLab", "CronJob"})
  void onlyAScheduledRunPlacesANewChartsPod(String system) {
    try (ChartServer charts = new ChartServer()) {
      HelmUser author = new HelmUser(folder.resolve("charts"));
      charts.add(author.pack("web", "1.0.0", "api"));
      fleet.release(charts.url()).place("code").push();
      fleet.runCronJob();
      String before = fleet.pull();
      charts.add(author.pack("web", "1.1.0", "api", "worker"));
      checkOut("--depth=1");

      if (system.equals("CronJob")) {
        fleet.runCronJob();
      } else {
        publish(system, "push");
        assertThat(fleet.pull()).isEqualTo(before);
        publish(system, "schedule");
      }

      fleet.pull();
      JsonNode application =
          Kustomize.build(fleet.clone.resolve("overlays/test/web")).values().iterator().next();
      assertThat(application.at("/spec/source/helm/valuesObject/worker/nodeSelector/pool").asText())
          .isEqualTo("code");
    }
  }

  private void publish(String system, String event) {
    if (system.equals("GitHub")) {
      fleet
          .asJob(Examples.step(Examples.PUBLISH, "Publish"))
          .in(runner)
          .env("GITHUB_EVENT_NAME", event)
          .output();
    } else {
      gitLab("berth-publish")
          .env("CI_DEFAULT_BRANCH", "main")
          .env("CI_PIPELINE_SOURCE", event)
          .output();
    }
  }

  private void assertPublished() {
    fleet.pull();
    assertThat(Kustomize.command(fleet.clone.resolve("overlays/test/web")).output())
        .contains("pool: code");
  }

  private void checkOut(String option) {
    fleet.git("clone", option, fleet.repository.authenticatedUrl(), runner);
  }

  private Programs.Result check(String step) {
    return fleet
        .asJob(Examples.step(Examples.CHECK, step))
        .in(runner)
        .env("RUNNER_TEMP", folder)
        .env("GITHUB_STEP_SUMMARY", folder.resolve("summary.md"))
        .run();
  }

  private Programs gitLab(String job) {
    JsonNode lines = Manifests.read(Examples.GITLAB).get(job).get("script");
    return fleet
        .asJob(
            Examples.shell(
                lines.valueStream().map(JsonNode::asText).collect(Collectors.joining("\n"))))
        .env("XDG_CACHE_HOME", folder.resolve("cache"))
        .in(runner);
  }
}
