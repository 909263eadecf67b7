package berth.pipeline;

import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.load.Followed;
import berth.load.LoadedRegion;
import berth.load.RegionLoader;
import berth.load.charts.GitTree;
import berth.load.charts.RegionCharts;
import berth.load.tree.SyncSearch;
import berth.load.tree.SyncTree;
import berth.load.tree.TreeLoader;
import berth.load.tree.TreeTools;
import berth.model.policy.App;
import berth.model.policy.Entry;
import berth.model.policy.Region;
import berth.render.Manifest;
import berth.render.RepositoryPaths;
import berth.render.helm.Helm;
import berth.render.kustomize.Base;
import berth.render.kustomize.BaseTree;
import berth.wiring.SyncedBases;
import berth.wiring.Wired;
import berth.wiring.Wiring;
import berth.wiring.WiringProof;
import berth.yaml.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The sync trees of a run's regions: loads them, wires their plans, and proves the wiring. */
final class Trees implements AutoCloseable {
  private final Project project;
  private final Set<String> patchableKinds;
  private final Map<String, SyncTree> loaded = new ConcurrentHashMap<>();
  private final Map<String, Wired> wired = new ConcurrentHashMap<>();
  private @Nullable TreeTools tools;

  Trees(Project project, Set<String> patchableKinds) {
    this.project = project;
    this.patchableKinds = patchableKinds;
  }

  private synchronized TreeTools tools() {
    if (tools == null) {
      tools =
          new TreeTools(project.files(), project.realOut(), project.environment(), patchableKinds);
    }
    return tools;
  }

  private String out() {
    return project.files().name(project.realOut());
  }

  LoadedRegion load(
      Region region,
      RegionCharts charts,
      Helm helm,
      Function<App, Optional<Base>> bases,
      Function<Diagnostics, RegionLoader> releases,
      Diagnostics found) {
    if (region.entry().isEmpty()) {
      return releases.apply(found).load(bases, List.of());
    }
    SyncTree tree = new TreeLoader(region, tools(), charts, helm, bases, releases).load(found);
    loaded.put(region.name(), tree);
    return tree.loaded();
  }

  RegionPlan wire(RegionPlan plan, Diagnostics found) {
    SyncTree tree = loaded.get(plan.name());
    if (tree == null) {
      return plan;
    }
    Wired result = Wiring.of(plan, tree, out(), found);
    wired.put(plan.name(), result);
    return result.plan();
  }

  /** By path from the output folder. */
  Map<String, String> files() {
    Map<String, String> files = new HashMap<>();
    wired.values().forEach(region -> files.putAll(region.files()));
    return files;
  }

  /** Regions can share folders, so each is built with the files of all. */
  void prove(Diagnostics diagnostics) {
    if (wired.isEmpty()) {
      return;
    }
    String out = out();
    Map<String, String> planned = new HashMap<>();
    files().forEach((name, text) -> planned.put(out + "/" + name, text));
    for (Map.Entry<String, Wired> region : new TreeMap<>(wired).entrySet()) {
      Map<String, String> generated = new HashMap<>();
      WiringProof.foldersListedBy(region.getValue())
          .forEach(folder -> addStored(folder, generated));
      generated.putAll(planned);
      Diagnostics found = new Diagnostics();
      WiringProof.check(region.getValue(), generated, found);
      diagnostics.addAll(found.list(), region.getKey());
    }
  }

  /** For a region that {@code --region} leaves out, what is stored is what will be synced. */
  private void addStored(String folder, Map<String, String> generated) {
    if (!project.covers(
        StringUtils.substringBefore(
            folder.substring(out().length()).replaceFirst("^/", ""), '/'))) {
      GitTree files = new GitTree(project.files(), path -> path, name -> {});
      Position at = Source.derivedFrom(folder, "").start();
      files
          .filesUnder(folder, at)
          .forEach(
              name -> files.source(name, at).ifPresent(file -> generated.put(name, file.text())));
    }
  }

  /** Warns of sync objects that pass an overlay of {@code apps} by. */
  void checkBases(Plan plan, List<Base> bases, List<String> policyFiles, Diagnostics diagnostics) {
    if (plan.regions().stream()
        .flatMap(region -> region.apps().stream())
        .noneMatch(SyncedBases::isChanged)) {
      return;
    }
    Set<String> parsed = new HashSet<>(policyFiles);
    List<Manifest> objects = new ArrayList<>();
    for (Base base : bases) {
      parsed.addAll(base.tree().files());
      if (base.objects().hasKind("Kustomization") || base.objects().hasKind("Application")) {
        base.manifests().stream().filter(Followed::isSyncObject).forEach(objects::add);
      }
    }
    Path out = project.realOut();
    objects.addAll(
        SyncSearch.in(
            project.files(),
            path -> path.equals(out) || parsed.contains(project.files().name(path))));
    if (!objects.isEmpty()) {
      SyncedBases.check(
          plan,
          objects,
          project.outName(),
          path -> RepositoryPaths.of(project.charts().checkout(), path),
          diagnostics);
    }
  }

  Set<String> onlyChecked() {
    return regionsWhere(
        tree ->
            tree.loaded().region().changesNothing()
                && tree.loaded().region().apps().isEmpty()
                && !tree.listsGenerated());
  }

  Set<String> partlySeen() {
    return regionsWhere(tree -> !tree.isWhollyRead());
  }

  private Set<String> regionsWhere(Predicate<SyncTree> test) {
    Set<String> names = new TreeSet<>();
    loaded.forEach(
        (name, tree) -> {
          if (test.test(tree)) {
            names.add(name);
          }
        });
    return names;
  }

  /** Each tree as one base: all that a branch needs for it to be synced from there. */
  List<Base> asBases() {
    return new TreeMap<>(loaded).values().stream().map(this::asBase).toList();
  }

  private Base asBase(SyncTree tree) {
    Entry entry = tree.loaded().region().entry().orElseThrow();
    SortedSet<String> files = new TreeSet<>(tree.loaded().chartFiles());
    files.removeIf(name -> !Files.isRegularFile(project.root().resolve(name)));
    List<Manifest> secrets =
        tree.nodes().stream()
            .flatMap(node -> node.folders().stream())
            .filter(folder -> folder.pathTo("").isPresent())
            .flatMap(folder -> folder.objects().stream())
            .filter(object -> object.is("", "Secret"))
            .toList();
    Path folder = project.root().resolve(entry.path()).normalize();
    return new Base(
        new BaseTree(
            entry.path(),
            folder,
            new Node.Missing(entry.position()),
            List.of(folder),
            files,
            Optional.empty(),
            false,
            false),
        secrets);
  }

  @Override
  public synchronized void close() {
    if (tools != null) {
      tools.close();
    }
  }
}
