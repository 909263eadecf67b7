package berth.render.helm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.PodSchema;
import berth.render.ProjectFiles;
import berth.work.Memo;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** A Helm chart with its subcharts, in memory. Helm is given a copy, never the project's files. */
public final class Chart {
  public static final String METADATA = "Chart.yaml";
  public static final String VALUES = "values.yaml";

  private static final Pattern WORKLOAD =
      Pattern.compile(
          "(?m)^kind: \"?(Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|CronJob|Pod)\"?\\s*$");
  private static final Pattern VALUE_REFERENCE = Pattern.compile("\\.Values((?:\\)?\\.\\w+)++)");
  private static final Pattern REVISION =
      Pattern.compile("(?<![\\w.$)])(\\$\\w*)?(\\.\\w+){0,5}\\.Release\\.Revision\\b");

  /** An entry of {@code dependencies}, with the version that Chart.lock gives it. */
  public record Dependency(String name, String version, String repository) {}

  private final SortedMap<String, byte[]> files;
  private final Node metadata;
  private final Memo<String, Object> derived = new Memo<>();

  private Chart(SortedMap<String, byte[]> files) {
    this.files = files;
    this.metadata = yaml(METADATA, "");
  }

  /** {@code read} is told each file, by its path in the project. */
  public static Chart read(ProjectFiles project, Path path, Consumer<String> read, Position at) {
    String name = project.name(path);
    if (Files.isDirectory(path)) {
      if (!Files.isRegularFile(path.resolve(METADATA))) {
        throw noChart(name, at);
      }
      return new Chart(ChartFiles.inFolder(project, path, read, at));
    }
    read.accept(name);
    return unpack(TextFiles.bytes(path, name), name, at);
  }

  public static Chart unpack(byte[] archive, String title, Position at) {
    Chart chart = new Chart(ChartFiles.inArchive(archive, title, at));
    if (chart.name().isEmpty()) {
      throw noChart(title, at);
    }
    return chart;
  }

  static Chart ofTemplate(String template) {
    return new Chart(new TreeMap<>())
        .withFile(METADATA, "{apiVersion: v2, name: berth, version: 1.0.0}")
        .withFile("templates/only.yaml", template);
  }

  private static Failure noChart(String title, Position at) {
    return new Failure(
        Code.MISSING_CHART,
        at,
        "`" + title + "` has no " + METADATA,
        "Name a chart's folder or .tgz.");
  }

  public Node metadata() {
    return metadata;
  }

  public String name() {
    return metadata.get("name").text();
  }

  public String version() {
    return metadata.get("version").text();
  }

  public boolean isLibrary() {
    return metadata.get("type").text().equals("library");
  }

  SortedMap<String, byte[]> files() {
    return files;
  }

  public Set<String> paths() {
    return files.keySet();
  }

  public Optional<String> text(String path) {
    return Optional.ofNullable(files.get(path)).map(bytes -> TextFiles.decode(bytes, path));
  }

  private Node yaml(String path, String title) {
    Source source = Source.derivedFrom(title + path, text(path).orElse(""));
    return ValueLayers.ValueFile.read("", source).values();
  }

  public Chart withFile(String path, String text) {
    SortedMap<String, byte[]> changed = new TreeMap<>(files);
    changed.put(path, text.getBytes(UTF_8));
    return new Chart(changed);
  }

  /** Renders as a release's second revision does. Helm has no option for that. */
  public Chart atNextRevision() {
    return derive(
        "next revision",
        () -> {
          SortedMap<String, byte[]> changed = new TreeMap<>(files);
          changed.replaceAll(
              (path, content) ->
                  path.matches("(.*/)?(templates/.*|values\\.yaml)")
                      ? REVISION
                          .matcher(new String(content, UTF_8))
                          .replaceAll("(add1 $0)")
                          .getBytes(UTF_8)
                      : content);
          return new Chart(changed);
        });
  }

  public Chart withSubcharts(List<Chart> subcharts) {
    return subcharts.isEmpty()
        ? this
        : derive(
            "with " + subcharts.stream().map(Chart::digest).toList(),
            () -> {
              SortedMap<String, byte[]> all = new TreeMap<>(files);
              for (Chart subchart : subcharts) {
                String folder = "charts/" + subchart.digest() + "/";
                subchart.files.forEach((path, content) -> all.put(folder + path, content));
              }
              return new Chart(all);
            });
  }

  private List<Node> dependencies() {
    Node listed = metadata.get("dependencies");
    return (listed.isPresent() ? listed : yaml("requirements.yaml", "").get("dependencies"))
        .items();
  }

  /** The dependencies that are not in its {@code charts} folder. */
  public List<Dependency> missingDependencies() {
    return derive("missing", this::findMissingDependencies);
  }

  private List<Dependency> findMissingDependencies() {
    Set<String> present = new HashSet<>();
    packed().forEach(subchart -> present.add(subchart.name()));
    List<Node> locked = new ArrayList<>(yaml("Chart.lock", "").get("dependencies").items());
    locked.addAll(yaml("requirements.lock", "").get("dependencies").items());
    List<Node> listed = dependencies();
    Set<Dependency> missing = new LinkedHashSet<>();
    for (int i = 0; i < listed.size(); i++) {
      Node wanted = listed.get(i);
      String name = wanted.get("name").text();
      boolean isLocked = i < locked.size() && locked.get(i).get("name").text().equals(name);
      if (!present.contains(name)) {
        String version = (isLocked ? locked.get(i) : wanted).get("version").text();
        missing.add(new Dependency(name, version, wanted.get("repository").text()));
      }
    }
    return List.copyOf(missing);
  }

  private List<Chart> packed() {
    List<Chart> charts = new ArrayList<>();
    for (String path : files.subMap("charts/", "charts0").keySet()) {
      if (path.matches("charts/[^._/][^/]*/Chart\\.yaml")) {
        String folder = path.substring(0, path.length() - METADATA.length());
        SortedMap<String, byte[]> below = new TreeMap<>();
        files
            .subMap(folder, folder + Character.MAX_VALUE)
            .forEach((name, content) -> below.put(name.substring(folder.length()), content));
        charts.add(new Chart(below));
      }
    }
    return charts;
  }

  /** By the key that their values have in this chart's. */
  public Map<String, Chart> subcharts() {
    return derive(
        "subcharts",
        () -> {
          Map<String, Chart> byKey = new TreeMap<>();
          for (Chart subchart : packed()) {
            List<String> keys =
                dependencies().stream()
                    .filter(listed -> listed.get("name").text().equals(subchart.name()))
                    .map(listed -> listed.get("alias").textOr(subchart.name()))
                    .toList();
            (keys.isEmpty() ? List.of(subchart.name()) : keys)
                .forEach(key -> byKey.put(key, subchart));
          }
          return byKey;
        });
  }

  /** Its own values over those of its subcharts. */
  public Node defaults() {
    return derive(
        "defaults",
        () -> {
          Node below = Nodes.of(Map.of(), metadata.position());
          for (Map.Entry<String, Chart> subchart : subcharts().entrySet()) {
            below =
                Nodes.with(below, Pointer.of(subchart.getKey()), subchart.getValue().defaults());
          }
          return ValueLayers.merge(below, yaml(VALUES, name() + "/"));
        });
  }

  /** Its own, without those of its subcharts. */
  public Map<String, String> templates() {
    return derive(
        "templates",
        () -> {
          Map<String, String> texts = new TreeMap<>();
          files
              .subMap("templates/", "templates0")
              .forEach((path, content) -> texts.put(path, new String(content, UTF_8)));
          return texts;
        });
  }

  /** The paths that its own templates write after {@code .Values}. */
  public Set<String> valueReferences() {
    return derive(
        "references",
        () ->
            templates().values().stream()
                .flatMap(template -> VALUE_REFERENCE.matcher(template).results())
                .map(found -> found.group(1).replace(")", "").substring(1))
                .collect(Collectors.toCollection(TreeSet::new)));
  }

  /** This chart and all below it. */
  public Stream<Chart> family() {
    return Stream.concat(Stream.of(this), subcharts().values().stream().flatMap(Chart::family));
  }

  /** Whether a template or a default value has this text, here or in a subchart. */
  public boolean mentions(String text) {
    return derive(
        "mentions " + text,
        () ->
            family()
                .anyMatch(
                    chart ->
                        chart.text(VALUES).orElse("").contains(text)
                            || chart.templates().values().stream()
                                .anyMatch(template -> template.contains(text))));
  }

  /** The texts of the templates in which this is found, here or in a subchart. */
  List<String> templatesWith(Pattern pattern) {
    return derive(
        "templates with " + pattern,
        () ->
            family()
                .flatMap(one -> one.templates().values().stream())
                .filter(text -> pattern.matcher(text).find())
                .toList());
  }

  /** The files of {@code crds} folders that hold pods. Helm installs those, and renders none. */
  public List<String> podsAmongDefinitions() {
    return derive(
        "pods among definitions",
        () ->
            family()
                .flatMap(
                    chart ->
                        chart.files.subMap("crds/", "crds0").entrySet().stream()
                            .filter(
                                file -> WORKLOAD.matcher(new String(file.getValue(), UTF_8)).find())
                            .map(file -> chart.name() + "/" + file.getKey()))
                .toList());
  }

  /** See {@link PodSchema#places}. Empty if no {@code crds} folder describes the kind. */
  public Optional<List<String>> podSettingsOf(String group, String kind) {
    return derive(
        "pod settings of " + group + "/" + kind,
        () ->
            family()
                .flatMap(chart -> chart.files.subMap("crds/", "crds0").values().stream())
                .flatMap(file -> PodSchema.placesIn(new String(file, UTF_8), group, kind).stream())
                .findFirst());
  }

  /** Whether it has schemas, and Helm can check them all without fetching anything. */
  public boolean hasOnlyLocalSchemas() {
    return derive(
        "schemas",
        () -> {
          List<String> schemas =
              family().flatMap(chart -> chart.text("values.schema.json").stream()).toList();
          return !schemas.isEmpty() && schemas.stream().allMatch(ValueSchema::isSelfContained);
        });
  }

  /** Whether any of its files may read the clock. {@code tpl} can run one that is no template. */
  boolean readsClock() {
    return derive(
        "clock",
        () ->
            ClockUse.isIn(defaults())
                || files.values().stream()
                    .anyMatch(content -> ClockUse.isIn(new String(content, ISO_8859_1))));
  }

  public String digest() {
    return derive(
        "digest",
        () -> {
          MessageDigest digest = DigestUtils.getSha256Digest();
          files.forEach(
              (path, content) -> {
                digest.update((path + "\0" + content.length + "\0").getBytes(UTF_8));
                digest.update(content);
              });
          return HexFormat.of().formatHex(digest.digest());
        });
  }

  @SuppressWarnings("unchecked")
  private <T> T derive(String name, Supplier<T> compute) {
    return (T) derived.get(name, compute::get);
  }

  @Override
  public String toString() {
    return name() + " " + version();
  }
}
