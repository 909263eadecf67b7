package berth.cluster;

import berth.testbed.Gitea;
import berth.testbed.HelmUser;
import berth.testbed.Programs;
import berth.testing.Workspace;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** A project on Gitea with one app and two pools, its author's clone, and berth as installed. */
final class Fleet {
  private static final String POLICY =
      """
      apps:
        %s: {base: bases/web, namespace: default}
      pools:
        general: {labels: {pool: general}}
        code: {labels: {pool: code}, taints: [{key: code, value: "true", effect: NoSchedule}]}
      rules:
        - {name: web, pools: [%s]}
      sync:
        argocd: {repoURL: "%s", prune: %s}
      """;

  final Gitea.Repository repository;
  final Path clone;
  private final String token;
  private final Path folder;
  private final Workspace project;

  Fleet(Gitea gitea, Path folder) {
    this.repository = gitea.createRepository("fleet-" + UUID.randomUUID());
    this.token = gitea.token();
    this.folder = folder;
    this.clone = folder.resolve("author");
    this.project = new Workspace(clone);
    deploy("web");
    git("init", "--initial-branch=main");
    git("remote", "add", "origin", repository.authenticatedUrl());
    Examples.shell("tar -xzf target/berth-*.tar.gz --strip-components 1 -C \"$TO\"")
        .env("TO", folder)
        .output();
  }

  /** Commits a policy that sends the app to a pool. */
  Fleet place(String pool) {
    return place("web", pool, false);
  }

  Fleet place(String app, String pool, boolean prune) {
    project.region("test", POLICY.formatted(app, pool, repository.httpUrl(), prune));
    git("add", ".");
    git("commit", "--message", "Move the app to " + pool);
    return this;
  }

  /** Replaces the base by one Deployment of this name. */
  Fleet deploy(String name) {
    project.base(
        "web", Manifests.workload("Deployment", name, Manifests.tree(Map.of())).toString());
    return this;
  }

  /** Replaces the base by a release of the newest chart {@code web}. */
  Fleet release(String chartRepository) {
    project.base(
        "web",
        """
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: web}
        spec: {source: {repoURL: "%s", chart: web, targetRevision: "*"}}
        """
            .formatted(chartRepository));
    return this;
  }

  void push() {
    git("push", "origin", "main");
  }

  /** Returns the commit that the server has. */
  String pull() {
    git("pull", "--ff-only", "origin", "main");
    return git("rev-parse", "HEAD");
  }

  String git(Object... arguments) {
    return asJob(Programs.command("git", arguments).in(clone))
        .env(
            Map.of(
                "GIT_AUTHOR_NAME",
                "Author",
                "GIT_COMMITTER_NAME",
                "Author",
                "EMAIL",
                "author@example.invalid"))
        .output()
        .strip();
  }

  /** Gives a script berth, the token and a home without any Git or Helm settings. */
  Programs asJob(Programs script) {
    return script
        .env("PATH", folder.resolve("bin") + File.pathSeparator + System.getenv("PATH"))
        .env("HOME", folder)
        .env(new HelmUser(folder).environment())
        .env("BERTH_GIT_TOKEN", token);
  }

  /** Runs the example CronJob's command in an empty folder. */
  void runCronJob() {
    Path empty = folder.resolve(UUID.randomUUID().toString());
    Programs.command("mkdir", empty).output();
    Programs command =
        Programs.command(
            Manifests.read(Examples.CRON_JOB)
                .findValue("command")
                .valueStream()
                .map(word -> word.asText())
                .toList());
    asJob(command).in(empty).env("REPOSITORY", repository.httpUrl()).env("BRANCH", "main").output();
  }
}
