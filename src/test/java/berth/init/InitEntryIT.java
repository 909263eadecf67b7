package berth.init;

import static berth.init.Cluster.deployment;
import static berth.init.Cluster.spec;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import berth.testing.Yaml;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Entries that only Helm can show. */
class InitEntryIT {
  @Test
  void aChartOfApplicationsIsAnEntry(@TempDir Path folder) {
    String url = "https://127.0.0.1:1/team/fleet.git";
    Workspace project =
        new Workspace(folder)
            .base("web", deployment("web", "namespace: shop", ""))
            .write("apps/Chart.yaml", "{apiVersion: v2, name: apps, version: 1.0.0}")
            .write("apps/values.yaml", "{url: '%s', path: bases/web}".formatted(url))
            .write(
                "apps/templates/web.yaml",
                InitEntryTest.argo("web", "{{ .Values.url }}", "{{ .Values.path }}"));

    project.run("init").succeeds();
    assertThat(spec(project, "main"))
        .isEqualTo(Yaml.parse("{entry: apps, repositories: {'%s': .}}".formatted(url)));
  }
}
