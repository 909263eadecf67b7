package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.pipeline.Project;
import berth.render.ProjectFiles;
import berth.render.kustomize.BaseReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** What a new region deploys: as the command line says, or else as found under the root. */
record RegionContents(Optional<EntryDraft> entry, List<AppDraft> apps, Skipped skipped) {

  static RegionContents of(Project project, Request request, Diagnostics diagnostics) {
    BaseReader reader =
        new BaseReader(project.files(), project.environment(), Set.of("Deployment"));
    Apps apps = new Apps(project, reader);
    Skipped skipped = new Skipped();
    if (request.entry().isEmpty() && !request.bases().isEmpty()) {
      return new RegionContents(Optional.empty(), apps.given(request), skipped);
    }
    ProjectScan scan = ProjectScan.of(project, reader);
    SyncGraph graph = new SyncGraph(project, scan);
    if (request.entry().isPresent()) {
      Path entry = checked(request.entry().get(), project, request);
      return new RegionContents(Optional.of(graph.draft(entry)), apps.given(request), skipped);
    }
    EntrySearch search = new EntrySearch(scan, graph);
    boolean forApps =
        request.imports() || !request.namespaces().isEmpty() || project.regions().size() > 1;
    if (!forApps && search.suitsProject()) {
      Path entry = search.choose(project.regions().stream().findFirst());
      search.entries().stream()
          .filter(other -> !other.equals(entry))
          .forEach(
              other ->
                  skipped.add(
                      scan.name(other),
                      "Other entries, each for a `berth init --entry DIR` of its own"));
      skipped.addTheRest(scan, graph.from(entry), true);
      return new RegionContents(Optional.of(graph.draft(entry)), List.of(), skipped);
    }
    List<AppDraft> found =
        apps.found(scan.bases().stream().map(scan::name).toList(), request, skipped, diagnostics);
    Set<Path> deployed = new HashSet<>();
    found.forEach(app -> deployed.addAll(scan.filesOf(project.root().resolve(app.path()), false)));
    search.entries().stream()
        .filter(entry -> !ProjectScan.isAmong(entry, deployed))
        .forEach(
            entry ->
                skipped.add(
                    scan.name(entry), "Sync objects, which `berth init --entry DIR` follows"));
    skipped.addTheRest(scan, deployed, false);
    return new RegionContents(Optional.empty(), found, skipped);
  }

  private static Path checked(String entry, Project project, Request request) {
    if (request.imports()) {
      throw new Failure(
          Code.USAGE,
          "`--entry` imports no settings: it leaves them in the releases, where berth reads them",
          "Leave out `--jupyterhub-values` and `--onyxia-regions`, or name bases instead.");
    }
    if (project.regions().size() > 1) {
      throw new Failure(
          Code.USAGE, "an entry is of one cluster", "Run `berth init` once for each region.");
    }
    Path folder =
        ProjectFiles.join(project.root(), entry)
            .filter(Files::isDirectory)
            .map(ProjectFiles::real)
            .filter(project.files()::contains)
            .orElseThrow(
                () ->
                    new Failure(
                        Code.USAGE,
                        "`" + entry + "` is no folder of the project",
                        "Give the folder that Flux or Argo CD syncs first, from the project root."
                            + " Without `--entry`, berth looks for it."));
    String[] manifests = {"yaml", "yml", "json"};
    if (!Files.exists(folder.resolve("Kustomization"))
        && FileUtils.listFiles(folder.toFile(), manifests, true).isEmpty()) {
      throw new Failure(
          Code.USAGE,
          "`" + entry + "` holds no kustomization, chart or manifest",
          "Give the folder that Flux or Argo CD syncs first.");
    }
    return folder;
  }
}
