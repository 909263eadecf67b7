package berth.load.tree;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.load.Followed;
import berth.load.LoadedApp;
import berth.load.LoadedRegion;
import berth.load.RegionLoader;
import berth.load.Release;
import berth.load.Release.Sight;
import berth.load.ReleaseReader;
import berth.load.charts.GitRevision;
import berth.load.charts.GitTree;
import berth.load.charts.RegionCharts;
import berth.load.sets.ApplicationSets;
import berth.model.policy.App;
import berth.model.policy.Entry;
import berth.model.policy.Region;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.render.helm.Helm;
import berth.render.kustomize.Base;
import berth.work.Memo;
import berth.yaml.Fingerprint;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Loads a region from its entry. A sync can need an object that lies deeper in the tree, and a
 * chart can make more sync objects, so the tree is walked until a walk finds nothing new.
 */
public final class TreeLoader {
  private static final int MOST_WALKS = 40;

  private final Region region;
  private final Entry entry;
  private final TreeTools tools;
  private final RegionCharts charts;
  private final Function<App, Optional<Base>> bases;
  private final Function<Diagnostics, RegionLoader> releases;
  private final Roots roots;
  private final Helm helm;
  private final Memo<String, ApplicationSets.Expansion> expansions = new Memo<>();

  /** {@code releases} makes a loader that reports to the given diagnostics. */
  public TreeLoader(
      Region region,
      TreeTools tools,
      RegionCharts charts,
      Helm helm,
      Function<App, Optional<Base>> bases,
      Function<Diagnostics, RegionLoader> releases) {
    this.region = region;
    this.entry = region.entry().orElseThrow();
    this.tools = tools;
    this.charts = charts;
    this.helm = helm;
    this.bases = bases;
    this.releases = releases;
    this.roots = new Roots(entry, tools, charts);
  }

  /** Throws a {@link Failure} if part of the tree cannot be built. */
  public SyncTree load(Diagnostics diagnostics) {
    Manifest assumed = roots.assumed();
    Optional<Manifest> root = Optional.empty();
    KnownObjects known = new KnownObjects();
    Map<String, List<TreeWalk.Rendered>> rendered = Map.of();
    for (int walks = 0; walks < MOST_WALKS; walks++, known = known.forNextWalk()) {
      TreeWalk walk = walk(root.orElse(assumed), known, rendered);
      if (root.isEmpty()) {
        root = walk.includedRoot.or(roots::written);
        if (root.isPresent()) {
          continue;
        }
        addUnsyncedSubfolders(walk.nodes);
      }
      if (!known.isSettled()) {
        continue;
      }
      walk.diagnostics.failOnErrors();
      requireSomeApp(walk);
      AppNames.assign(walk.nodes, region.apps());
      Diagnostics found = new Diagnostics();
      LoadedRegion loaded =
          releases
              .apply(found)
              .load(bases, walk.nodes.stream().map(SyncNode::withoutReleases).toList());
      Map<String, List<TreeWalk.Rendered>> now = syncObjectsIn(loaded, walk.nodes);
      if (found.hasErrors() || shapeOf(now).equals(shapeOf(rendered))) {
        diagnostics.addAll(found.list());
        return finish(loaded, walk, diagnostics);
      }
      rendered = now;
    }
    throw new Failure(
        Code.LIMIT_EXCEEDED,
        entry.position(),
        "the tree still changes after berth has walked it " + MOST_WALKS + " times",
        "Look for a chart or a variable that changes the sync object that it comes from.");
  }

  /** With a mistyped cluster, there would be nothing to prove. */
  private void requireSomeApp(TreeWalk walk) {
    if (!walk.passedOver.isEmpty()
        && walk.nodes.stream()
            .noneMatch(node -> node.isInRegion() || !node.contents.gaps.isEmpty())) {
      throw new Failure(
          Code.INVALID_VALUE,
          entry.position(),
          "no Application deploys to the region's `cluster`",
          "Correct its `name` or `server`. They deploy to "
              + Words.some(
                  walk.passedOver.stream().map(Destinations::nameOf).distinct().toList(), 5)
              + ".");
    }
  }

  private TreeWalk walk(
      Manifest root, KnownObjects known, Map<String, List<TreeWalk.Rendered>> rendered) {
    region
        .apps()
        .forEach(app -> bases.apply(app).ifPresent(base -> known.add(app, base.manifests())));
    SyncContext around =
        new SyncContext(region, entry, tools, charts, known, () -> Roots.branchOf(root, known));
    TreeWalk walk = new TreeWalk(around, roots, set -> expand(set, around), rendered);
    walk.run(root);
    return walk;
  }

  private ApplicationSets.Expansion expand(Manifest set, SyncContext around) {
    BiFunction<GitRevision, Position, Optional<GitTree>> repositories =
        (revision, at) -> {
          try {
            return Optional.of(around.repository(revision, at));
          } catch (OutOfReach unseen) {
            return Optional.empty();
          }
        };
    return expansions.get(
        Fingerprint.of(Arrays.asList(set.node().value(), around.entryBranch().get())),
        () -> new ApplicationSets(entry.cluster().map(List::of), repositories, helm).expand(set));
  }

  /**
   * Only the root Application could say whether Argo CD looks into the folders of a plain entry.
   */
  private void addUnsyncedSubfolders(List<SyncNode> nodes) {
    SyncNode top = nodes.get(0);
    if (top.folders().stream().allMatch(SyncedFolder::takesPatches)) {
      return;
    }
    Path folder = roots.folder();
    List<Path> synced =
        nodes.stream()
            .skip(1)
            .flatMap(node -> SyncSearch.foldersOf(node.object(), charts).stream())
            .toList();
    Set<String> read = charts.filesRead();
    roots
        .manifestsBelow()
        .filter(
            file ->
                !folder.equals(file.getParent())
                    && !read.contains(tools.project.name(file))
                    && synced.stream().noneMatch(file::startsWith))
        .filter(
            file ->
                tools
                    .project
                    .read(file)
                    .text()
                    .matches("(?s)(.*\\n)?apiVersion: *[\"']?(?!berth/).*"))
        .findFirst()
        .ifPresent(
            file ->
                top.contents.gaps.add(
                    new Followed.Gap(
                        top.object(),
                        "",
                        new Sight.Unseen(
                            "the project's files do not have exactly one Application that syncs the"
                                + " entry, which would say whether "
                                + tools.project.name(file)
                                + " is synced too",
                            "Commit that Application, in any folder of the project."))));
  }

  private static Map<String, List<TreeWalk.Rendered>> syncObjectsIn(
      LoadedRegion loaded, List<SyncNode> nodes) {
    Map<String, String> keys = new HashMap<>();
    nodes.forEach(node -> keys.put(node.app().name(), node.key()));
    Map<String, List<TreeWalk.Rendered>> found = new TreeMap<>();
    for (LoadedApp app : loaded.apps()) {
      for (Release release : app.releases()) {
        for (Manifest object :
            release.rendering().map(one -> one.objects().all()).orElse(List.of())) {
          if (app.follows(object)) {
            Node node = Nodes.of(object.node().value(), release.manifest().node().position());
            if (object.namespace().isEmpty()) {
              node =
                  Nodes.with(
                      node,
                      Pointer.of("metadata", "namespace"),
                      Nodes.of(release.namespace(), node.position()));
            }
            found
                .computeIfAbsent(keys.getOrDefault(app.app().name(), ""), key -> new ArrayList<>())
                .add(new TreeWalk.Rendered(release.manifest(), Manifest.unmoved(node, List.of())));
          }
        }
      }
    }
    return found;
  }

  private static String shapeOf(Map<String, List<TreeWalk.Rendered>> rendered) {
    Map<String, Object> values = new TreeMap<>();
    rendered.forEach(
        (key, all) ->
            values.put(key, all.stream().map(one -> one.object().node().value()).toList()));
    return Fingerprint.of(values);
  }

  private SyncTree finish(LoadedRegion loaded, TreeWalk walk, Diagnostics diagnostics) {
    List<SyncNode> nodes = walk.nodes;
    if (loaded.whole()) {
      ReleaseReader.checkHints(
          "the entry leads to",
          entry.releases(),
          loaded.apps().stream()
              .filter(app -> app.followed().isPresent())
              .flatMap(app -> app.releases().stream())
              .map(Release::key)
              .toList(),
          diagnostics);
    }
    Set<String> onHub = new HashSet<>();
    nodes.stream().filter(node -> !node.isInRegion()).forEach(node -> onHub.add(node.app().name()));
    List<LoadedApp> apps =
        loaded.apps().stream()
            .flatMap(
                app -> onHub.contains(app.app().name()) ? gapsOf(app).stream() : Stream.of(app))
            .sorted(Comparator.comparing(app -> app.app().name()))
            .toList();
    Path folder = roots.folder();
    return new SyncTree(
        new LoadedRegion(region, apps, loaded.whole(), loaded.lock(), loaded.chartFiles()),
        nodes,
        nodes.get(0).folders().stream().filter(one -> one.path().equals(folder)).findFirst(),
        walk.passedOver,
        new FolderUsers(
            Stream.concat(nodes.stream().map(SyncNode::object), walk.passedOver.stream()).toList(),
            tools,
            charts),
        charts::inRepository);
  }

  /** The pods of the hub are not the region's, but what berth cannot see there may sync some. */
  private static Optional<LoadedApp> gapsOf(LoadedApp app) {
    Followed followed = app.followed().orElseThrow();
    List<Followed.Gap> gaps = new ArrayList<>(followed.gaps());
    for (Release release : app.releases()) {
      if (release.sight() instanceof Sight.Unseen why && !release.hints().runsNoPods()) {
        gaps.add(new Followed.Gap(release.manifest(), release.part(), why));
      }
    }
    return Optional.of(
            new LoadedApp(
                app.app(),
                Optional.empty(),
                new Manifests(List.of()),
                List.of(),
                Optional.of(new Followed(followed.object(), List.of(), gaps))))
        .filter(any -> !gaps.isEmpty());
  }
}
