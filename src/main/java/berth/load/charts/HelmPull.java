package berth.load.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.load.charts.ChartSource.Published;
import berth.render.helm.Helm;
import berth.render.helm.Versions;
import berth.work.Program;
import berth.work.ScratchFolder;
import berth.yaml.Node;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** One {@code helm pull}. A stored login is offered only to the address that it was stored for. */
final class HelmPull {
  private final Program helm;
  private final ScratchFolder scratch;
  private final Published source;
  private final Position at;
  private final Map<String, String> variables;

  HelmPull(Program helm, ScratchFolder scratch, Published source, Position at) {
    this.helm = helm;
    this.scratch = scratch;
    this.source = source;
    this.at = at;
    this.variables = new HashMap<>(Helm.isolation(scratch));
    variables.put("HELM_CACHE_HOME", inScratch("cache"));
    variables.put("HELM_REPOSITORY_CACHE", inScratch("indexes"));
    variables.put("HELM_CONTENT_CACHE", inScratch("content"));
  }

  private String inScratch(String name) {
    return scratch.path().resolve(name).toString();
  }

  byte[] fromRegistry(String version) {
    boolean local = RepositoryUrls.isLoopback(source.repository());
    if (source.plainHttp() && !local) {
      // A pull request can ask for plain HTTP, over which no login may travel.
      variables.put("HELM_REGISTRY_CONFIG", inScratch("none.json"));
      variables.put("DOCKER_CONFIG", inScratch("none"));
    }
    String option = "--plain-http=" + (local || source.plainHttp());
    String chart = source.repository() + "/" + source.name();
    if (version.startsWith("sha256:")) {
      return pull(option, "", chart + "@" + version);
    }
    if (Versions.isTagOrDigest(version)) {
      throw new Failure(
          Code.MISSING_CHART,
          at,
          "berth cannot download " + source + ": Helm takes no tag that is not a version",
          "Name a version, a range or a digest, or put the chart under `vendoredCharts`.");
    }
    return pull(option, version, chart);
  }

  /** Helm uses a repository's login only when it is called by the name that it was added under. */
  byte[] fromRepository(String version) {
    String listed =
        helm.run(
                List.of("repo", "list", "-o", "json"),
                variables,
                scratch.path(),
                "list repositories",
                at)
            .output();
    for (Node added : YamlReader.document(Source.derivedFrom("helm repo list", listed)).items()) {
      String name = added.get("name").text();
      if (List.of(RepositoryUrls.withoutLogin(added.get("url").text()), "@" + name, "alias:" + name)
          .contains(source.repository())) {
        run(List.of("repo", "update", "--", name));
        return pull("--plain-http=false", version, name + "/" + source.name());
      }
    }
    variables.put("HELM_REPOSITORY_CONFIG", inScratch("none.yaml"));
    return pull("--repo=" + source.repository(), version, source.name());
  }

  private byte[] pull(String option, String version, String chart) {
    Path folder = scratch.write("pulled/.keep", "").resolveSibling("");
    run(List.of("pull", option, "--version=" + version, "--destination=" + folder, "--", chart));
    File archive =
        FileUtils.listFiles(folder.toFile(), null, false).stream()
            .max(Comparator.comparingLong(File::length))
            .orElseThrow();
    return TextFiles.bytes(archive.toPath(), source.toString());
  }

  private void run(List<String> arguments) {
    Program.Result result =
        helm.run(arguments, variables, scratch.path(), "download " + source, at);
    if (result.status() != 0) {
      throw DownloadErrors.of(
          "the chart " + source,
          result.output() + result.errors(),
          "Check the address and the version. For a login, use `helm repo add` or `helm registry"
              + " login`. To work offline, put the chart under `vendoredCharts`.",
          at);
    }
  }
}
