package berth.compile.platform.jupyterhub;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartVersionTest {
  private static final String SPOT = Route.APP + "tolerations: [{key: spot, operator: Exists}]";

  private final Workspace project;

  ChartVersionTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          1.2.0; old
          0.11.1; old
          <2; old
          2.0.0; 2
          v2.x; 2
          >= 1.0, < 3.0.0; 2
          1.0 - 2.5; 2
          3.0.3; 3.0
          ~3.0.1; 3.0
          <3.0.2; 3.0
          ^3.0.0; 3.1
          3.*; 3.1
          2.x || 3.x; 3.1
          3.3.8-0.dev.git.6543.h1abc; 3.1
          4.0.0-beta.1; 4
          >=2.0.0; 4
          >=4 <6; 4
          *; 4
          ''; 4
          ${VERSION:=1.2.0}; 4
          0.0.1-set.by.chartpress; 4
          5.0.0; new
          """)
  void aRangeStandsForTheNewestChartThatItAllows(String written, String behaviour) {
    ChartVersion version = ChartVersion.of(written);

    assertThat(version.isTooOld()).isEqualTo(behaviour.equals("old"));
    assertThat(version.isKnown()).isEqualTo(behaviour.matches("[0-9.]+"));
    assertThat(version.mergesOverrides()).isEqualTo(!behaviour.matches("old|2"));
    assertThat(version.hasUnlistedChoices()).isEqualTo(behaviour.matches("3.1|4|new"));
    assertThat(version.hasGroupOverrides()).isEqualTo(behaviour.matches("4|new"));
  }

  @Test
  void refusesAnOldReleaseByName() {
    Charts.release(project, "1.2.0", "{}").region("eu", SPOT);

    project.compile().isRefused("unsupported-version").says("version 1.2.0", "2.0.0");
    assertThat(project.files("overlays")).isEmpty();
  }

  @Test
  void readsARenderedHubsVersionFromItsSecret() {
    project
        .copy(Path.of("examples/bases/jupyterhub"), "bases/demo")
        .edit(
            "bases/demo/values.yaml",
            "    singleuser:",
            "    Chart: {Version: 1.1.3}\n    singleuser:")
        .region("eu", SPOT);

    project.compile().isRefused("unsupported-version").says("version 1.1.3");
  }

  @Test
  void warnsOfANewerChartAndOfAnOldOneThatNeedsNoHook() {
    Charts.release(project, "5.0.0", "{}").region("eu", SPOT);
    assertThat(project.compile().succeeds().says("5.0.0").codes())
        .containsExactly("unseen-placement");

    Charts.release(project, "1.2.0", "{}").region("eu", Route.APP);
    assertThat(project.compile().succeeds().says("1.2.0").codes())
        .containsExactly("unseen-placement");
  }

  @Test
  void aWrappersVersionIsNotTheCharts() {
    Charts.release(project, "0.1.0", "hub: {}")
        .region(
            "eu",
            SPOT.replace(
                "namespace: demo",
                "releases: {demo: {chart: jupyterhub, valuesAt: hub, onlyInlinePlacement: true}}"));

    assertThat(project.compile().succeeds().codes()).isEmpty();
  }
}
