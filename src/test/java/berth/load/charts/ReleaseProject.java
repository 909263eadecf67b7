package berth.load.charts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.HelmUser;
import berth.testbed.Programs;
import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A project whose one app is a release that must go to the pool {@code code}, and its user. */
final class ReleaseProject {
  static final String LOCK = "overlays/test/charts.lock";

  final HelmUser user;
  final Workspace files;
  private String settings = "";

  ReleaseProject(Path folder) {
    this(folder, "project");
  }

  ReleaseProject(Path folder, String root) {
    user = new HelmUser(folder.resolve("home"));
    files = new Workspace(folder.resolve(root));
    user.environment().forEach(files::env);
    new Workspace(user.home())
        .write(".gitconfig", "[user]\nname = Author\nemail = author@example.invalid\n");
  }

  /** More fields for the region, from the next release on. */
  ReleaseProject with(String settings) {
    this.settings = settings;
    return this;
  }

  Workspace chartApp(String fields) {
    return files.region(
        "test",
        """
        apps: {web: {%s}}
        pools:
          code: {labels: {pool: code}, taints: [{key: code, value: "true", effect: NoSchedule}]}
        rules: [{name: all, pools: [code]}]
        %s
        """
            .formatted(fields, settings));
  }

  Workspace chartApp(String repository, String version) {
    return chartApp("chart: {repo: '%s', name: web, version: '%s'}".formatted(repository, version));
  }

  /** A HelmRelease and its source, whose spec has these fields. */
  Workspace flux(String kind, String name, String fields, String chart) {
    String reference = "{kind: %s, name: %s}".formatted(kind, name);
    String from =
        kind.equals("OCIRepository")
            ? "chartRef: " + reference
            : "chart: {spec: {%s, sourceRef: %s}}".formatted(chart, reference);
    return base(
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web}, spec: {%s}}"
            .formatted(from),
        "{apiVersion: source.toolkit.fluxcd.io/v1, kind: %s, metadata: {name: %s}, spec: {%s}}"
            .formatted(kind, name, fields));
  }

  Workspace argo(String... sources) {
    return base(
        """
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: web}
        spec: {destination: {namespace: web}, sources: [{%s}]}
        """
            .formatted(String.join("}, {", sources)));
  }

  private Workspace base(String... documents) {
    files.base("web", documents);
    return chartApp("base: bases/web");
  }

  /** Compiles, and has the real Helm judge the overlay's values on the chart that is deployed. */
  void places(Path chart, String... pods) {
    files.compile().succeeds();
    assertPlaced(files.root(), chart, pods);
  }

  void assertPlaced(Path root, Path chart, String... pods) {
    Map<String, JsonNode> objects =
        Kustomize.byName(
            user.helm("template", "web", chart, "--values=-")
                .stdin(values(root).toString())
                .output());
    assertThat(objects.keySet())
        .containsExactlyInAnyOrderElementsOf(
            List.of(pods).stream().map(pod -> "Deployment/web-" + pod).toList());
    objects.forEach(
        (name, object) -> {
          JsonNode pod = object.at("/spec/template/spec");
          assertThat(pod.at("/nodeSelector/pool").asText()).as(name).isEqualTo("code");
          assertThat(pod.get("tolerations").findValuesAsText("key")).as(name).contains("code");
        });
  }

  /** Those that the overlay gives the release. */
  JsonNode values(Path root) {
    Path overlay = root.resolve("overlays/test/web");
    if (Files.exists(overlay.resolve("values.yaml"))) {
      return Yaml.parse(new Workspace(overlay).read("values.yaml"));
    }
    Map<String, JsonNode> built = Kustomize.build(overlay);
    return built.containsKey("HelmRelease/web")
        ? built.get("HelmRelease/web").at("/spec/values")
        : built.get("Application/web").at("/spec/sources/0/helm/valuesObject");
  }

  List<String> pinned() {
    return Yaml.parse(files.read(LOCK)).findValuesAsText("version");
  }

  Path cache() {
    return user.home().resolve("cache/berth/downloads");
  }

  void emptyCache() {
    Programs.command("rm", "-r", cache()).output();
  }

  String git(Path folder, Object... arguments) {
    return Programs.command("git", arguments).in(folder).env(user.environment()).output().strip();
  }

  /** Commits everything in a folder, which becomes a repository if it is none. */
  String commit(Path folder) {
    git(folder, "init", "--initial-branch=main");
    git(folder, "add", "--all");
    git(folder, "commit", "--message=Edit");
    return git(folder, "rev-parse", "HEAD");
  }

  Path bareRepository(String name) {
    git(user.home(), "init", "--bare", "--initial-branch=main", name);
    return user.home().resolve(name);
  }

  /** Commits the project, and pushes it to a new remote, which is returned. */
  Path pushToNewRemote() {
    Path remote = bareRepository("origin.git");
    commit(files.root());
    git(files.root(), "remote", "add", "origin", remote);
    git(files.root(), "push", "--set-upstream", "origin", "main");
    return remote;
  }

  Path cloneOf(Path repository, String branch) {
    Path clone = user.home().resolve(UUID.randomUUID().toString());
    git(user.home(), "clone", "--branch", branch, repository, clone);
    return clone;
  }
}
