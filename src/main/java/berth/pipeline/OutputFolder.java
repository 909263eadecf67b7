package berth.pipeline;

import berth.diagnostic.Failure;
import berth.emit.Drift;
import berth.emit.Overlays;
import berth.render.GeneratedText;
import berth.work.Parallel;
import berth.yaml.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The overlays on disk. Below the folder itself, no link is ever followed. */
public final class OutputFolder {
  /** Stands for whatever is not a file that berth could own: a link, a folder, a device. */
  private static final String FOREIGN = "";

  private final Project project;
  private final Path folder;

  public OutputFolder(Project project) {
    this.project = project;
    this.folder = project.realOut();
  }

  /** How the folder differs from the overlays. Throws if someone else's file is in the way. */
  public Drift compare(Overlays wanted) {
    Drift drift = Drift.between(read(wanted), wanted);
    if (!drift.foreign().isEmpty()) {
      throw new Failure(drift.ownershipErrors(project.outName()));
    }
    return drift;
  }

  /**
   * Makes the folder hold the overlays, touching only files that differ, and returns what differed.
   * No failure or kill leaves a file half written.
   */
  public Drift write(Overlays wanted) {
    Drift seen = compare(wanted);
    if (seen.isEmpty() && !Staging.isLeftIn(folder)) {
      return seen;
    }
    try (Staging staging = Staging.acquire(folder)) {
      // Another compile may have been at work while this one waited its turn.
      Drift drift = compare(wanted);
      project.progress().accept("writing " + drift.outdated().size() + " files");
      staging.apply(drift, wanted);
      return drift;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Map<String, String> read(Overlays wanted) {
    Map<String, String> existing = new HashMap<>();
    if (!Files.exists(folder)) {
      return existing;
    }
    List<Path> regions = new ArrayList<>();
    for (Path entry : list(folder)) {
      String name = String.valueOf(entry.getFileName());
      if (!name.startsWith(".") && wanted.coversRegion(name)) {
        regions.add(entry);
      }
    }
    Parallel.map(
            regions,
            region ->
                scan(region, String.valueOf(region.getFileName()), 1, wanted, new HashMap<>()))
        .forEach(existing::putAll);
    return existing;
  }

  private static Map<String, String> scan(
      Path entry, String path, int depth, Overlays wanted, Map<String, String> found) {
    try {
      BasicFileAttributes attributes =
          Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (attributes.isDirectory() && depth < Overlays.DEPTH && !wanted.files().containsKey(path)) {
        for (Path child : list(entry)) {
          scan(child, path + "/" + child.getFileName(), depth + 1, wanted, found);
        }
        return found;
      }
      found.put(path, attributes.isRegularFile() ? text(entry, attributes.size()) : FOREIGN);
      if (depth < Overlays.DEPTH) {
        // What stands where a folder should be is in the way of every file below. "0" follows "/".
        wanted
            .files()
            .subMap(path + "/", path + "0")
            .keySet()
            .forEach(below -> found.put(below, FOREIGN));
      }
    } catch (NoSuchFileException removedByAnotherCompile) {
      found.remove(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  private static String text(Path file, long size) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String text =
          new String(
              in.readNBytes((int) Math.min(size, TextFiles.MOST_BYTES)), StandardCharsets.UTF_8);
      return GeneratedText.isGenerated(text) ? text : FOREIGN;
    }
  }

  private static List<Path> list(Path directory) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
      stream.forEach(entries::add);
    } catch (NoSuchFileException removedByAnotherCompile) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return entries;
  }
}
