package berth.testbed;

import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.Map;

/** The real Helm, with a home folder of the test's for its logins, plugins and caches. */
public record HelmUser(Path home) {
  private static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: {{ .Release.Name }}-POD}
      spec:
        selector: {matchLabels: {app: {{ .Release.Name }}-POD}}
        template:
          metadata: {labels: {app: {{ .Release.Name }}-POD}}
          spec:
            containers: [{name: main, image: main}]
            nodeSelector: {{ toJson .Values.POD.nodeSelector }}
            tolerations: {{ toJson .Values.POD.tolerations }}
      """;

  /** Writes a chart with a Deployment for each pod, placed by the values under the pod's name. */
  public static void writeChart(Path folder, String name, String version, String... pods) {
    Workspace chart = new Workspace(folder);
    chart.write("Chart.yaml", "apiVersion: v2\nname: %s\nversion: %s\n".formatted(name, version));
    StringBuilder values = new StringBuilder();
    for (String pod : pods) {
      chart.write("templates/" + pod + ".yaml", DEPLOYMENT.replace("POD", pod));
      values.append(pod).append(": {nodeSelector: {}, tolerations: []}\n");
    }
    chart.write("values.yaml", values.toString());
  }

  /** Makes Helm, Git and berth keep to that home. */
  public Map<String, String> environment() {
    return Map.of(
        "HOME", home.toString(),
        "XDG_CACHE_HOME", home.resolve("cache").toString(),
        "XDG_CONFIG_HOME", home.resolve("config").toString(),
        "HELM_CACHE_HOME", home.resolve("cache/helm").toString(),
        "HELM_CONFIG_HOME", home.resolve("config/helm").toString(),
        "HELM_REGISTRY_CONFIG", home.resolve("config/helm/registry.json").toString(),
        "HELM_REPOSITORY_CONFIG", home.resolve("config/helm/repositories.yaml").toString(),
        "HELM_PLUGINS", home.resolve("plugins").toString(),
        "DOCKER_CONFIG", home.resolve("docker").toString(),
        "GIT_CONFIG_GLOBAL", home.resolve(".gitconfig").toString());
  }

  public Programs helm(Object... arguments) {
    return Programs.command("helm", arguments).env(environment());
  }

  /** The archive of a chart as {@link #writeChart} makes it. */
  public Path pack(String name, String version, String... pods) {
    Path folder =
        home.resolve("charts").resolve(String.join("-", name, version, String.join("-", pods)));
    writeChart(folder, name, version, pods);
    return pack(folder);
  }

  public Path pack(Path folder) {
    String said = helm("package", folder, "--destination", folder + ".packed").output();
    return Path.of(said.substring(said.indexOf(": ") + 2).strip());
  }
}
