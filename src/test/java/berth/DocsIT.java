package berth;

import berth.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page on Helm releases says what the product does. */
class DocsIT {
  @Test
  void theHelmPagesPolicyCompilesAndItsOutputIsReal(@TempDir Path root) {
    new DocsTest().policiesCompile(DocsTest.HELM_PAGE, root);

    DocsTest.showsRealOutput(DocsTest.HELM_PAGE, new Workspace(root));
  }
}
