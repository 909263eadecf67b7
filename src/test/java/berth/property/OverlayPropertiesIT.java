package berth.property;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Kustomize;
import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverlayPropertiesIT {
  @Test
  void generatedOverlaysAreExactUnderTheRealKustomize(@TempDir Path root) {
    int built = 0;
    for (int seed = 0; seed < 300; seed++) {
      Scenario scenario = new Scenario(seed);
      Workspace project = scenario.write(new Workspace(root.resolve("p" + seed)), seed);
      if (project.compile().status() == 0) {
        scenario
            .oracle()
            .assertPlaced(Kustomize.build(project.root().resolve("overlays/eu/app")).values());
        built++;
      }
    }
    assertThat(built).isGreaterThan(100);
  }
}
