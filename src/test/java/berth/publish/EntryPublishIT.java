package berth.publish;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Samples;
import berth.testing.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Publishing and comparing a region with an entry. */
class EntryPublishIT {
  private static final String REGION =
      "{apiVersion: berth/v1, kind: Region, metadata: {name: eu}, spec: {entry:"
          + " clusters/production}}";

  @TempDir Path folder;
  private Clone clone;

  @BeforeEach
  void adopt() throws IOException {
    clone = Clone.project(folder.resolve("work"), 0);
    new Workspace(clone.root()).copy(Path.of("examples/flux"), ".");
    clone
        .write("policies/eu.yaml", REGION)
        .write(
            "clusters/production/kustomization.yaml",
            "resources: [apps.yaml, flux-system]\ncomponents: [../../overlays/eu/_entry]\n")
        .commit();
    Programs.command("git", "init", "--bare", "-b", "main", folder.resolve("remote.git")).output();
    clone.pushTo(folder.resolve("remote.git"));
  }

  @Test
  void theCommitAndTheDiffNameEachAppsWorkloads() throws IOException {
    clone.publish("--push");
    clone.select("second");
    assertThat(clone.berth("diff", "--from", "HEAD").output())
        .contains("Deployment/web", "Deployment/cache", "pool=second");

    clone.commit().push().publish("--push");
    assertThat(clone.git("log", "-1", "--format=%B"))
        .contains("web: Deployment/web", "+ nodeSelector pool=second", "- nodeSelector pool=first");
    clone.assertCleanAndSound();
  }

  @Test
  void everyFileOfTheTreeIsASource() throws IOException {
    for (String file : List.of("apps/cache/new.yaml", "apps/web/deployment.yaml")) {
      clone.write(file, Samples.deployment("other", ""));
      assertThat(clone.berth("publish", "--push").run().stderr())
          .contains("uncommitted-source", file);
      clone.git("stash", "--include-untracked");
    }
  }

  @Test
  void removingTheRegionNeedsPrune() throws IOException {
    clone.publish();
    clone
        .write(
            "policies/eu.yaml",
            REGION
                .replace("eu}", "us}")
                .replace("entry: clusters/production", "apps: {web: {base: bases/web}}"))
        .commit();
    assertThat(clone.berth("publish").run().stderr()).contains("needs-prune", "eu/_entry");
  }

  @Test
  void aBranchGetsTheWholeTreeOrNothing() throws IOException {
    clone.publish("--push", "--branch", "deploy");
    Clone deployed =
        Clone.of(folder.resolve("remote.git"), folder.resolve("deployed"), "--branch=deploy");
    assertThat(deployed.git("ls-files"))
        .contains(
            "apps/cache/release.yaml",
            "apps/web/deployment.yaml",
            "charts/cache/templates/deployment.yaml");
    assertThat(deployed.program("kustomize", "build", "clusters/production").output())
        .contains("first");

    clone
        .write(
            "apps/cache/far.yaml",
            "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name:"
                + " far}, spec: {path: far, kubeConfig: {}}}")
        .write("policies/shared.yaml", "")
        .commit()
        .push();
    assertThat(clone.berth("publish", "--push", "--branch", "deploy").run().stderr())
        .contains("invalid-sync", "would lack files");
  }
}
