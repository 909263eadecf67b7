package berth.emit;

import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncFilesIT {
  @Test
  void onlyArgoCdCanSyncABaseThatRendersAChart(@TempDir Path root) {
    String app = "apps: {web: {base: web, namespace: shop}}\n";
    Workspace project =
        new Workspace(root)
            .write("web/kustomization.yaml", "helmCharts: [{name: web, releaseName: web}]")
            .write("web/charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
            .write("web/charts/web/values.yaml", "{}")
            .write(
                "web/charts/web/templates/a.yaml",
                "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a}\n");

    project
        .region("eu", app + "sync: {flux: {}}")
        .compile()
        .isRefused("invalid-sync")
        .says("helmCharts");
    project
        .region("eu", app + "sync: {argocd: {repoURL: 'https://example.org/r'}}")
        .compile()
        .succeeds();
  }
}
