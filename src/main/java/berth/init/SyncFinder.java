package berth.init;

import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.init.FoundSync.Reference;
import berth.init.FoundSync.Role;
import berth.inventory.input.ImportedFiles;
import berth.load.charts.GitTree;
import berth.load.charts.OwnRepository;
import berth.load.sets.ApplicationSets;
import berth.pipeline.Project;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.render.helm.Chart;
import berth.render.helm.Helm;
import berth.render.helm.Installation;
import berth.render.helm.RenderedChart.RenderedObject;
import berth.render.helm.ValueLayers;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** Finds the objects of Flux and Argo CD in a project's files and charts. */
final class SyncFinder {
  private static final String FLUX = "kustomize.toolkit.fluxcd.io";
  private static final String ARGO = "argoproj.io";
  private static final String BOOTSTRAP = "flux-system";
  private static final Pattern MENTION =
      Pattern.compile("fluxcd\\.(controlplane\\.)?io/v|argoproj\\.io/v");
  private static final Pattern APPLICATION = Pattern.compile("(?m)^kind: *\"?Application(Set)?\\b");

  private record Located(Path file, Manifest object) {}

  private final Project project;
  private final OwnRepository own;
  private final Helm helm;
  private final List<Located> objects = new ArrayList<>();

  private SyncFinder(Project project, OwnRepository own, Helm helm) {
    this.project = project;
    this.own = own;
    this.helm = helm;
  }

  static List<FoundSync> run(Project project, ProjectScan scan, OwnRepository own) {
    try (Helm helm = new Helm(project.environment())) {
      SyncFinder search = new SyncFinder(project, own, helm);
      scan.manifests().forEach(file -> search.add(file, () -> search.inFile(file)));
      scan.charts()
          .forEach(chart -> search.add(chart.resolve(Chart.METADATA), () -> search.inChart(chart)));
      return search.objects.stream().flatMap(one -> search.read(one).stream()).toList();
    }
  }

  private void add(Path file, Supplier<List<Node>> documents) {
    try {
      documents
          .get()
          .forEach(node -> objects.add(new Located(file, Manifest.unmoved(node, List.of()))));
    } catch (Failure unreadable) {
      // If the entry leads to it, the check of the new policy says what is wrong with it.
    }
  }

  private List<Node> inFile(Path file) {
    Source source = project.files().read(file);
    return MENTION.matcher(source.text()).find() ? YamlReader.asHelmReads(source) : List.of();
  }

  private List<Node> inChart(Path folder) {
    Position at = ImportedFiles.at(project.files().name(folder), 1, 1);
    Chart chart = Chart.read(project.files(), folder, file -> {}, at);
    // That chart would have to be downloaded, and its values are the specs of what it makes.
    Node values = chart.defaults().get("argocd-apps");
    List<Node> made = new ArrayList<>();
    values
        .get("applications")
        .fields()
        .values()
        .forEach(spec -> made.add(argo("Application", spec)));
    values
        .get("applicationsets")
        .fields()
        .values()
        .forEach(spec -> made.add(argo("ApplicationSet", spec)));
    if (chart.templates().values().stream().anyMatch(text -> APPLICATION.matcher(text).find())) {
      Installation installation =
          new Installation(
              chart.name(),
              "argocd",
              "1.34",
              List.of(),
              false,
              false,
              Installation.PostRenderers.NONE);
      ValueLayers none = new ValueLayers(List.of(), new Node.Missing(at), List.of());
      helm.render(chart, installation, none, Helm.Mode.PLAIN, at).objects().values().stream()
          .map(RenderedObject::node)
          .forEach(made::add);
    }
    return made;
  }

  private static Node argo(String kind, Node spec) {
    Node head = Nodes.of(Map.of("apiVersion", ARGO + "/v1alpha1", "kind", kind), spec.position());
    return Nodes.with(head, Pointer.of("spec"), spec);
  }

  private Optional<FoundSync> read(Located found) {
    Manifest object = found.object();
    Node spec = object.node().get("spec");
    Node instance =
        object.is("fluxcd.controlplane.io", "FluxInstance")
            ? spec.get("sync")
            : spec.get("values", "instance", "sync");
    if (instance.get("url").isPresent()) {
      return Optional.of(
          new FoundSync(
              found.file(), Role.BOOTSTRAP, folder("", instance.get("path").text(), true)));
    }
    if (object.is(FLUX, "Kustomization") && spec.get("sourceRef").isPresent()) {
      Role role = object.name().equals(BOOTSTRAP) ? Role.BOOTSTRAP : Role.FLUX;
      return Optional.of(new FoundSync(found.file(), role, ofKustomization(spec)));
    }
    if (object.is(ARGO, "Application") && spec.get("destination").isPresent()) {
      Node source = spec.get("source");
      boolean pointer =
          Stream.of("helm", "kustomize", "plugin").allMatch(key -> source.get(key).isNull());
      Role role = pointer && source.get("path").isPresent() ? Role.POINTER : Role.OTHER;
      return Optional.of(new FoundSync(found.file(), role, ofApplication(spec, true)));
    }
    if (object.is(ARGO, "ApplicationSet") && spec.get("generators").isPresent()) {
      Role role =
          fieldsNamed("clusters", spec.get("generators")).isEmpty()
              ? Role.SET
              : Role.SET_OVER_CLUSTERS;
      return Optional.of(new FoundSync(found.file(), role, ofSet(object)));
    }
    return Optional.empty();
  }

  private List<Reference> ofKustomization(Node spec) {
    String kind = spec.get("sourceRef", "kind").text();
    String name = spec.get("sourceRef", "name").text();
    List<String> paths = new ArrayList<>(List.of(spec.get("path").textOr(".")));
    spec.get("components").texts().forEach(component -> paths.add(paths.get(0) + "/" + component));
    if (kind.equals("ExternalArtifact")) {
      return paths.stream()
          .flatMap(path -> beforeCopying(name, path))
          .flatMap(path -> folder("", path, true).stream())
          .toList();
    }
    if (!kind.equals("GitRepository") && !name.equals(BOOTSTRAP)) {
      return List.of();
    }
    String url =
        specsOf("GitRepository", object -> object.name().equals(name) && !name.equals(BOOTSTRAP))
            .map(source -> source.get("url").text())
            .findFirst()
            .orElse("");
    return paths.stream().flatMap(path -> folder(url, path, true).stream()).toList();
  }

  /** Where an ArtifactGenerator takes a path of its artifact from. */
  private Stream<String> beforeCopying(String artifact, String path) {
    String wanted = FilenameUtils.normalizeNoEndSeparator("/" + path, true) + "/";
    return specsOf("ArtifactGenerator", any -> true)
        .flatMap(spec -> spec.get("artifacts").items().stream())
        .filter(one -> one.get("name").text().equals(artifact))
        .flatMap(one -> one.get("copy").items().stream())
        .flatMap(
            copy -> {
              String from = copy.get("from").text().replaceAll("^@[^/]*|\\**$", "");
              String to = copy.get("to").text().replaceFirst("^@[^/]*", "");
              return wanted.startsWith(to)
                  ? Stream.of(from + "/" + wanted.substring(to.length()))
                  : Stream.empty();
            });
  }

  private Stream<Node> specsOf(String kind, Predicate<Manifest> wanted) {
    return objects.stream()
        .map(Located::object)
        .filter(object -> object.kind().equals(kind) && wanted.test(object))
        .map(object -> object.node().get("spec"));
  }

  private List<Reference> ofApplication(Node spec, boolean telling) {
    List<Node> sources =
        spec.get("sources").isPresent() ? spec.get("sources").items() : List.of(spec.get("source"));
    List<Reference> references = new ArrayList<>();
    for (Node source : sources) {
      String url = source.get("repoURL").text();
      if (source.get("path").isPresent()) {
        references.addAll(
            reference(
                url,
                source.get("path").text(),
                source.get("directory", "recurse").isTrue(),
                telling));
      }
      String prefix = "$" + source.get("ref").text() + "/";
      sources.stream()
          .filter(other -> !other.get("helm", "ignoreMissingValueFiles").isTrue())
          .flatMap(other -> other.get("helm", "valueFiles").texts().stream())
          .filter(file -> file.startsWith(prefix))
          .forEach(
              file ->
                  references.addAll(
                      reference(url, file.substring(prefix.length()), false, telling)));
    }
    return references;
  }

  /** As if every Git generator read this repository. */
  private List<Reference> ofSet(Manifest set) {
    Node spec = set.node().get("spec");
    List<Reference> references = new ArrayList<>(ofApplication(spec.get("template", "spec"), true));
    // A bare wildcard finds folders in any repository.
    boolean telling =
        fieldsNamed("path", spec.get("generators")).stream()
            .noneMatch(path -> path.text().startsWith("*"));
    GitTree here = new GitTree(project.files(), own::fromProjectRoot, file -> {});
    try {
      new ApplicationSets(Optional.empty(), (revision, at) -> Optional.of(here), helm)
          .expand(set)
          .applications()
          .forEach(
              application -> references.addAll(ofApplication(application.get("spec"), telling)));
    } catch (Failure refused) {
      // The check of the new policy says why.
    }
    return references;
  }

  private static List<Node> fieldsNamed(String key, Node tree) {
    List<Node> found = new ArrayList<>();
    Nodes.walk(tree, (path, node) -> found.add(node.get(key)));
    found.removeIf(Node::isNull);
    return found;
  }

  private List<Reference> folder(String url, String path, boolean recursive) {
    return reference(url, path, recursive, true);
  }

  /** None for a path with a variable. The top is in every repository, and tells nothing. */
  private List<Reference> reference(String url, String path, boolean recursive, boolean telling) {
    if ((url + path).contains("{")) {
      return List.of();
    }
    Path top = project.root().resolve(own.top()).normalize();
    return ProjectFiles.join(project.root(), own.fromProjectRoot(path)).stream()
        .map(found -> new Reference(url, found, recursive, telling && !found.equals(top)))
        .toList();
  }
}
