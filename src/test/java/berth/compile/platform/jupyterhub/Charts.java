package berth.compile.platform.jupyterhub;

import berth.compile.platform.Route;
import berth.testing.Workspace;

/** Installs the test chart as a given version. */
final class Charts {
  private static final String BASE = "bases/demo/manifests.yaml";

  private Charts() {}

  static Workspace release(Workspace project, String version, String values) {
    return Route.FLUX
        .install(project, "jupyterhub", values)
        .edit(BASE, "chart: jupyterhub,", "chart: jupyterhub, version: '" + version + "',");
  }

  static Workspace rendered(Workspace project, String version, String values) {
    return Route.RENDERED
        .install(project, "jupyterhub", values)
        .edit(BASE, "{app: jupyterhub,", "{app: jupyterhub, chart: jupyterhub-" + version + ",");
  }
}
