package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.inventory.found.Names;
import berth.inventory.input.ClusterFiles;
import berth.model.policy.PolicyShapes;
import berth.model.policy.Region;
import berth.pipeline.Pipeline;
import berth.pipeline.Project;
import berth.yaml.JsonWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * Starts a project from what exists: it drafts regions, writes each as a new policy file, and
 * compiles them in memory, so that what is wrong today shows at once.
 */
public final class Init {
  private Init() {}

  public static Started run(Project project, Request request, InputStream standardInput) {
    project.regions().forEach(name -> Names.checked(name, "a region"));
    if (request.poolLabel().isPresent() && request.pools().isEmpty()) {
      throw new Failure(Code.USAGE, "`--pool-label` groups a node list", "Add `--pools FILE`.");
    }
    if (request.cluster().isPresent() && request.pools().isEmpty()) {
      throw new Failure(
          Code.USAGE, "`--cluster` chooses among the clusters of a file", "Add `--pools FILE`.");
    }
    try {
      project.progress().accept("reading the pools");
      ClusterFiles pools = ClusterFiles.read(project.root(), request.pools(), standardInput);
      Diagnostics found = new Diagnostics();
      RegionContents contents = RegionContents.of(project, request, found);
      List<RegionDraft> regions = new Drafter(project, request, contents, found).draft(pools);
      Map<Path, String> files = files(project, regions);
      write(project.policies(), files);
      Set<String> names = new TreeSet<>();
      regions.forEach(region -> names.add(region.name()));
      List<Diagnostic> diagnostics =
          new ArrayList<>(Pipeline.despiteErrors(project.withRegions(names)).diagnostics());
      diagnostics.addAll(found.list());
      return new Started(
          regions,
          files.keySet().stream().map(project.files()::name).toList(),
          contents.skipped(),
          diagnostics);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The regions' files in their order, then the schema if it is not there yet. */
  private static Map<Path, String> files(Project project, List<RegionDraft> regions) {
    Diagnostics existing = new Diagnostics();
    List<String> defined =
        Pipeline.policies(project, existing).regions().stream().map(Region::name).toList();
    for (Diagnostic diagnostic : existing.list()) {
      if (diagnostic.code() == Code.OUTSIDE_PROJECT) {
        throw new Failure(diagnostic);
      }
    }
    Map<Path, String> files = new LinkedHashMap<>();
    for (RegionDraft region : regions) {
      Path file = project.policies().resolve(region.name() + ".yaml");
      if (exists(file) || defined.contains(region.name())) {
        throw new Failure(
            Code.ALREADY_EXISTS,
            (exists(file) ? project.files().name(file) : "the region " + region.name())
                + " exists already, so nothing was written",
            "Name a new region with `--region`, or write to another folder with `--policies` and"
                + " take what you need from there.");
      }
      files.put(file, PolicyText.of(region));
    }
    Path schema = project.policies().resolve(PolicyText.SCHEMA_FILE);
    if (!exists(schema)) {
      files.put(schema, JsonWriter.write(PolicyShapes.jsonSchema()));
    }
    return files;
  }

  private static boolean exists(Path file) {
    return Files.exists(file, LinkOption.NOFOLLOW_LINKS);
  }

  /** Under hidden names first, so that a full disk leaves no half of a policy. */
  private static void write(Path folder, Map<Path, String> files) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Map<Path, Path> staged = new LinkedHashMap<>();
    try {
      for (Map.Entry<Path, String> file : files.entrySet()) {
        Path hidden = folder.resolve(".berth-" + UUID.randomUUID());
        staged.put(hidden, file.getKey());
        Files.writeString(hidden, file.getValue(), StandardOpenOption.CREATE_NEW);
      }
      for (Map.Entry<Path, Path> file : staged.entrySet()) {
        Files.move(file.getKey(), file.getValue());
      }
    } finally {
      for (Path hidden : staged.keySet()) {
        Files.deleteIfExists(hidden);
      }
    }
  }
}
