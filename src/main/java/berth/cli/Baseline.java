package berth.cli;

import berth.compile.Plan;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Exit;
import berth.diagnostic.Failure;
import berth.emit.Overlays;
import berth.model.policy.Region;
import berth.pipeline.Build;
import berth.pipeline.OutputFolder;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.pipeline.SharedRenders;
import berth.source.Revision;
import berth.view.diff.Diff;
import berth.view.diff.Origin;
import berth.view.diff.Origin.State;
import berth.work.ScratchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/**
 * The old side of a diff.
 *
 * @param overlays those known of a revision that does not compile, as {@code region/app}
 */
record Baseline(Origin origin, Build build, Set<String> overlays) {
  private static final int MOST_ANCESTORS = 10;

  /** Nothing is published from a broken commit, so its last good ancestor is what runs. */
  static Baseline at(Project project, String ref, SharedRenders shared) {
    Baseline named = read(project, ref, shared);
    Origin origin = named.origin;
    for (int back = 1; origin.state() == State.BROKEN && back <= MOST_ANCESTORS; back++) {
      Baseline ancestor;
      try {
        ancestor = read(project, origin.commit() + "~" + back, shared);
      } catch (Failure failure) {
        if (failure.is(Code.UNKNOWN_REVISION)) {
          break;
        }
        throw failure;
      }
      if (ancestor.origin.state() != State.BROKEN) {
        return new Baseline(
            new Origin(
                ref, origin.commit(), State.ANCESTOR, ancestor.origin.commit(), origin.error()),
            ancestor.build,
            Set.of());
      }
    }
    return named;
  }

  private static Baseline read(Project project, String ref, SharedRenders shared) {
    try (Revision revision = Revision.open(project.root(), ref);
        ScratchFolder copy = ScratchFolder.create()) {
      return compile(project, ref, revision, copy.path(), shared);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Baseline compile(
      Project project, String ref, Revision revision, Path copy, SharedRenders shared)
      throws IOException {
    Path root = Files.createDirectory(copy.resolve("project"));
    Project old = project.at(root, path -> revision.export(path, root));
    if (!project.policies().startsWith(project.root())) {
      old = withPolicies(old, revision.commit(), copy.resolve("policies"));
    }
    Build build = Pipeline.toCompare(old, shared);
    List<Diagnostic> errors = build.diagnostics().stream().filter(Diagnostic::isError).toList();
    if (errors.stream().anyMatch(error -> error.exit() != Exit.REFUSED)) {
      // A missing program says nothing of the revision.
      throw new Failure(errors);
    }
    String commit = revision.commit();
    if (errors.isEmpty() || errors.get(0).code() == Code.NO_REGION) {
      State state = errors.isEmpty() ? State.COMPILED : State.NO_PROJECT;
      return new Baseline(new Origin(ref, commit, state, commit, ""), build, Set.of());
    }
    Diagnostic first = errors.get(0);
    String error = (first.position() == null ? "" : first.position() + ": ") + first.headline();
    revision.export(old.outName(), root);
    return new Baseline(
        new Origin(ref, commit, State.BROKEN, commit, error), build, overlays(old, build));
  }

  /** Policies beside the project are read from the commit too, or no change to them would show. */
  private static Project withPolicies(Project old, String commit, Path copy) {
    try (Revision revision = Revision.open(old.policies(), commit)) {
      revision.export("", copy);
    }
    return new Project(
        old.files(),
        copy,
        old.out(),
        old.regions(),
        old.environment(),
        old.progress(),
        old.charts());
  }

  /** Those that its readable policies ask for, and those that are committed. */
  private static Set<String> overlays(Project old, Build build) {
    Overlays none = new Overlays(new TreeMap<>(), old.regions());
    Set<String> overlays = new HashSet<>(new OutputFolder(old).compare(none).removedOverlays());
    for (Region region : build.declared()) {
      if (old.covers(region.name())) {
        region.apps().forEach(app -> overlays.add(region.name() + "/" + app.name()));
      }
    }
    return overlays;
  }

  /** A region that {@code --region} names may be on either side. */
  void requireRegions(Project project, Build now) {
    if (origin.state() != State.BROKEN) {
      List<Region> known = new ArrayList<>(now.declared());
      known.addAll(build.declared());
      project.requireRegionsAmong(known);
    }
  }

  Diff diffTo(Plan now) {
    Set<String> removed = new HashSet<>(overlays);
    for (Plan.RegionPlan region : now.regions()) {
      region
          .region()
          .entry()
          .ifPresent(entry -> removed.remove(region.name() + "/" + Overlays.ENTRY_FOLDER));
      region.apps().forEach(app -> removed.remove(region.name() + "/" + app.name()));
    }
    return Diff.between(origin, build.plan(), now, removed);
  }
}
