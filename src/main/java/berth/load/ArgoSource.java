package berth.load;

import berth.diagnostic.Source;
import berth.load.ReleaseSpec.ReadValues;
import berth.load.charts.ChartSource;
import berth.load.charts.ChartSource.Published;
import berth.load.charts.GitRevision;
import berth.load.charts.RegionCharts;
import berth.model.policy.App;
import berth.render.Manifest;
import berth.render.helm.Assignment;
import berth.render.helm.Chart;
import berth.render.helm.Installation;
import berth.render.helm.ValueLayers;
import berth.render.helm.ValueLayers.ValueFile;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads one source of an Argo CD Application. */
public final class ArgoSource {
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:(\\$)|(\\w+)|\\{(\\w+)})");

  private final Manifest manifest;
  private final Pointer at;
  private final Node source;
  private final Node helm;
  private final String namespace;
  private final RegionCharts charts;

  private ArgoSource(Manifest manifest, Pointer at, App app, RegionCharts charts) {
    this.manifest = manifest;
    this.at = at;
    this.source = manifest.node().at(at);
    this.helm = source.get("helm");
    this.namespace =
        manifest.node().get("spec", "destination", "namespace").textOr(app.namespace());
    this.charts = charts;
  }

  /** Those that deploy something: charts first, and then folders, which may be charts. */
  static List<ReleaseSpec> allOf(Manifest application, App app, RegionCharts charts) {
    List<ArgoSource> named = new ArrayList<>();
    List<ArgoSource> folders = new ArrayList<>();
    for (Pointer at : sourcesOf(application)) {
      ArgoSource one = new ArgoSource(application, at, app, charts);
      if (one.saysChart()) {
        named.add(one);
      } else if (one.source.get("path").isPresent()) {
        folders.add(one);
      }
    }
    List<ReleaseSpec> specs = new ArrayList<>();
    named.forEach(one -> specs.add(one.read(named.size() > 1, true)));
    folders.forEach(
        one -> specs.add(one.read(named.size() + folders.size() > 1, one.isChartFolder())));
    return specs;
  }

  static List<ReleaseSpec> chartsOf(Followed followed, App app, RegionCharts charts) {
    return followed.charts().stream()
        .map(
            at ->
                new ArgoSource(followed.object(), at, app, charts)
                    .read(followed.charts().size() > 1, true))
        .toList();
  }

  /** Where an Application has its sources. */
  public static List<Pointer> sourcesOf(Manifest application) {
    int listed = application.node().get("spec", "sources").items().size();
    return listed == 0
        ? List.of(Pointer.of("spec", "source"))
        : IntStream.range(0, listed)
            .mapToObj(i -> Pointer.of("spec", "sources", Integer.toString(i)))
            .toList();
  }

  /** The name of one of several sources. */
  public static String partOf(Pointer source) {
    return "source-" + source.segments().get(2);
  }

  private boolean saysChart() {
    return source.get("chart").isPresent() || helm.isPresent();
  }

  private ReleaseSpec read(boolean oneOfSeveral, boolean chart) {
    // Argo CD ignores the string when there is an object.
    boolean inString = helm.get("valuesObject").isNull() && !helm.get("values").text().isBlank();
    List<Pointer> unset = new ArrayList<>(List.of(at.then("helm", "valueFiles")));
    if (helm.get("valuesObject").isNull()) {
      unset.add(at.then("helm", inString ? "valuesObject" : "values"));
    }
    List<Pointer> guards = new ArrayList<>(List.of(at.then("chart")));
    guards.addAll(ValuesField.absent(manifest, unset));

    ChartSource from = chartSource();
    return new ReleaseSpec(
        manifest,
        oneOfSeveral ? partOf(at) : "",
        from,
        source.get("targetRevision").text(),
        new Installation(
            helm.get("releaseName").textOr(manifest.name()),
            helm.get("namespace").textOr(namespace),
            helm.get("kubeVersion").text(),
            helm.get("apiVersions").texts(),
            false,
            false,
            Installation.PostRenderers.NONE),
        // Any `helm` key would turn a folder of manifests into a chart.
        chart
            ? new ValuesField(
                inString ? Optional.empty() : Optional.of(at.then("helm", "valuesObject")),
                Optional.of(at.then("helm", "parameters")),
                guards)
            : ValuesField.NONE,
        Stream.concat(
                helm.get("valueFiles").texts().stream(),
                helm.get("fileParameters").items().stream().map(one -> one.get("path").text()))
            .anyMatch(path -> !path.startsWith("$") && !path.contains("://")),
        fetched -> values(new ArgoFiles(manifest, from, fetched, charts), inString, fetched));
  }

  public static GitRevision revisionOf(Node source) {
    return GitRevision.guess(source.get("repoURL").text(), source.get("targetRevision").text());
  }

  private boolean isChartFolder() {
    boolean otherTool =
        Stream.of("kustomize", "directory", "plugin").anyMatch(key -> source.get(key).isPresent());
    String metadata = source.get("path").text() + "/" + Chart.METADATA;
    return !otherTool
        && charts
            .localTree(revisionOf(source), source.position())
            .filter(tree -> tree.holds(metadata, source.position()))
            .isPresent();
  }

  private ChartSource chartSource() {
    String url = source.get("repoURL").text();
    String version = source.get("targetRevision").text();
    if (source.get("chart").isPresent()) {
      return new Published(
          url.contains("://") ? url : "oci://" + url, source.get("chart").text(), version, false);
    }
    return url.startsWith("oci://")
        ? Published.at(url, version, false)
        : new ChartSource.InGit(revisionOf(source), source.get("path").text());
  }

  private ReadValues values(ArgoFiles files, boolean inString, Optional<Chart> fetched) {
    List<ValueFile> read = new ArrayList<>();
    List<UnreadValues> unread = new ArrayList<>();
    boolean mayLack = helm.get("ignoreMissingValueFiles").isTrue();
    files.forEach(
        helm.get("valueFiles").items(),
        this::expandPath,
        mayLack,
        (name, found) -> ValueFiles.add(found, name, read, unread));
    if (inString) {
      Node string = helm.get("values");
      read.add(
          ValueFile.read(
              "`helm.values`", Source.derivedFrom(string.position().file(), string.text())));
    }
    List<Assignment> parameters = new ArrayList<>();
    helm.get("parameters").items().forEach(parameter -> parameters.add(assignment(parameter)));
    for (Node parameter : helm.get("fileParameters").items()) {
      String name = parameter.get("name").text();
      files.forEach(
          List.of(parameter.get("path")),
          this::expandPath,
          false,
          (path, found) -> {
            Assignment one =
                new Assignment(
                    name,
                    Assignment.escaped(found.map(Source::text).orElse("")),
                    true,
                    path.position());
            if (found.isPresent()) {
              parameters.add(one);
            } else {
              unread.add(new UnreadValues("the parameter " + name, one.path(), path.position()));
            }
          });
    }
    fetched.stream()
        .flatMap(
            chart ->
                Stream.of("", "-" + manifest.name())
                    .map(own -> ".argocd-source" + own + ".yaml")
                    .filter(chart.paths()::contains))
        .forEach(
            name ->
                unread.add(
                    new UnreadValues("the chart's " + name, Pointer.ROOT, source.position())));
    return new ReadValues(
        new ValueLayers(read, helm.get("valuesObject"), parameters), unread, fetched);
  }

  /** Argo CD escapes the commas of a value that is no list. */
  private Assignment assignment(Node parameter) {
    String text = expand(parameter.get("value").text());
    boolean list = text.startsWith("{") && text.endsWith("}");
    return new Assignment(
        parameter.get("name").text(),
        list ? text : text.replaceAll("(?<!\\\\),", "\\\\,"),
        parameter.get("forceString").isTrue(),
        parameter.position());
  }

  /** A first segment such as {@code $values} names another source. */
  private String expandPath(String path) {
    int rest =
        path.startsWith("$") && !path.matches("\\$\\{?ARGOCD_.*") ? path.indexOf('/') + 1 : 0;
    return path.substring(0, rest) + expand(path.substring(rest));
  }

  private String expand(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) != null
                        ? "$"
                        : switch (Objects.requireNonNullElse(found.group(2), found.group(3))) {
                          case "ARGOCD_APP_NAME" -> manifest.name();
                          case "ARGOCD_APP_NAMESPACE" -> namespace;
                          case "ARGOCD_APP_PROJECT_NAME" ->
                              manifest.node().get("spec", "project").text();
                          case "ARGOCD_APP_SOURCE_PATH" -> source.get("path").text();
                          case "ARGOCD_APP_SOURCE_REPO_URL" -> source.get("repoURL").text();
                          case "ARGOCD_APP_SOURCE_TARGET_REVISION" ->
                              source.get("targetRevision").text();
                          case "ARGOCD_APP_REVISION",
                              "ARGOCD_APP_REVISION_SHORT",
                              "ARGOCD_APP_REVISION_SHORT_8" ->
                              "abcdef0";
                          default -> "";
                        }));
  }
}
