package berth.compile.check;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pod checks, on what the real Helm renders for a HelmRelease. */
class RenderedPodsIT {
  private static final String IGNORE = "annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}";

  @TempDir Path root;

  private Run compile(String onRelease, String onDeployment, String podFields) {
    return project(onRelease, onDeployment, podFields).compile();
  }

  private Workspace project(String onRelease, String onDeployment, String podFields) {
    return new Workspace(root)
        .write("vendor/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
        .write(
            "vendor/web/templates/web.yaml",
            Samples.deployment("web", podFields)
                .replace("  name: web", "  name: web\n  " + onDeployment))
        .base(
            "app",
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: web, namespace: shop, %s}
            spec: {chart: {spec: {chart: web, sourceRef: {kind: GitRepository, name: charts}}}}
            """
                .formatted(onRelease))
        .region(
            "eu",
            """
            vendoredCharts: vendor
            apps: {app: {base: bases/app}}
            pools: {core: {labels: {pool: core}}}
            rules: [{name: all, pools: [core]}]
            """);
  }

  @Test
  void fluxReadsItsMarksOnTheReleaseAlone() {
    assertThat(compile(IGNORE, "", "").succeeds().says("a HelmRelease").codes())
        .containsExactly("ignored-by-sync");
    assertThat(compile("", IGNORE, "").succeeds().codes()).isEmpty();
  }

  @Test
  void aFaultInATemplateIsShownAtTheRelease() {
    assertThat(compile("", "", "nodeSelecter: {a: b}").says("bases/app/manifests.yaml:1:1").codes())
        .containsExactly("ignored-placement");
  }

  @Test
  void unreadValuesThatMaySetRequestsLeaveThemUnknown() {
    Workspace project =
        project("", "", "")
            .edit("policies/eu.yaml", "{pool: core}", "{pool: core}, allocatable: {cpu: 2}")
            .edit(
                "bases/app/manifests.yaml",
                "spec: {chart: {spec",
                "spec: {valuesFrom: [{kind: Secret, name: more, targetPath: db.password}], chart:"
                    + " {spec");
    assertThat(project.compile().succeeds().out()).doesNotContain("unknown requests");

    project.edit("bases/app/manifests.yaml", "db.password", "resources.requests.cpu");
    assertThat(project.compile().succeeds().out()).contains("unknown requests");

    project
        .edit("bases/app/manifests.yaml", ", targetPath: resources.requests.cpu", "")
        .edit(
            "policies/eu.yaml",
            "base: bases/app",
            "base: bases/app, releases: {web: {onlyInlinePlacement: true}}");
    assertThat(project.compile().succeeds().out()).contains("unknown requests");
  }
}
