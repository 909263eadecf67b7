package berth.compile.platform;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Kustomize;
import berth.testing.Workspace;
import berth.testing.Yaml;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExampleProjectsIT {
  @ParameterizedTest
  @MethodSource("berth.compile.platform.ExampleProjectsTest#projects")
  void everyOverlayIsFreshBuildsAndPlacesSomething(Path project) {
    assertThat(new Workspace(project).run("check").succeeds().codes()).isEmpty();
    List<Path> overlays =
        new Workspace(project)
            .files("overlays").keySet().stream()
                .filter(file -> file.endsWith("/kustomization.yaml"))
                .map(file -> project.resolve("overlays").resolve(file).getParent())
                .toList();

    assertThat(overlays)
        .isNotEmpty()
        .allSatisfy(
            overlay ->
                assertThat(Yaml.tree(Kustomize.build(overlay)).findValues("nodeSelector"))
                    .isNotEmpty());
  }
}
