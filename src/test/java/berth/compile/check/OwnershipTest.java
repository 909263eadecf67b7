package berth.compile.check;

import static berth.testing.Samples.deployment;

import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnershipTest {
  private static final String NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata: {name: n}";

  @Test
  void twoAppsMayNotDeployOneObject(@TempDir Path root) {
    Workspace project = new Workspace(root).base("a", deployment("web", ""), NAMESPACE);
    String apps = "apps: {a: {base: bases/a, namespace: n}, b: {base: bases/%s, namespace: %s}}";

    project
        .region("eu", apps.formatted("a", "n"))
        .compile()
        .isRefused("duplicate-object")
        .says("Deployment/web: the apps a and b");
    project.region("eu", apps.formatted("a", "other")).compile().succeeds();
    project
        .base("b", deployment("api", ""), NAMESPACE)
        .region("eu", apps.formatted("b", "n"))
        .compile()
        .succeeds();
  }
}
