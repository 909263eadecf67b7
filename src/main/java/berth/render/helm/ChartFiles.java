package berth.render.helm;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.render.ProjectFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.StringUtils;

/** Reads the files of a chart, by path from its top, from a folder or an archive. */
final class ChartFiles {
  /** Helm's own limit. */
  private static final int MOST_BYTES = 100 << 20;

  private static final int MOST_FILES = 20_000;
  private static final int DEEPEST = 16;
  private static final Pattern PACKED_SUBCHART =
      Pattern.compile("(?:charts/[^/]+/)*charts/[^/]+\\.tgz");

  private final SortedMap<String, byte[]> files = new TreeMap<>();
  private final String title;
  private final Position at;
  private int bytesLeft = MOST_BYTES;

  private ChartFiles(String title, Position at) {
    this.title = title;
    this.at = at;
  }

  /** {@code read} is told the folder and each file, by their paths in the project. */
  static SortedMap<String, byte[]> inFolder(
      ProjectFiles project, Path folder, Consumer<String> read, Position at) {
    ChartFiles chart = new ChartFiles(project.name(folder), at);
    read.accept(project.name(folder));
    try {
      chart.addFolder(project, folder, "", read);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return chart.files;
  }

  static SortedMap<String, byte[]> inArchive(byte[] archive, String title, Position at) {
    ChartFiles chart = new ChartFiles(title, at);
    chart.addArchive(archive, "");
    // It has been applied to the archive, and Helm would apply it to a folder again.
    chart.files.remove(".helmignore");
    return chart.files;
  }

  private void addFolder(ProjectFiles project, Path folder, String prefix, Consumer<String> read)
      throws IOException {
    if (StringUtils.countMatches(prefix, '/') > DEEPEST * 2) {
      throw tooLarge();
    }
    List<Path> children;
    try (Stream<Path> listed = Files.list(folder)) {
      children = listed.filter(project::contains).sorted().toList();
    }
    for (Path child : children) {
      String name = String.valueOf(child.getFileName());
      Path real =
          Files.isSymbolicLink(child) ? project.find(folder, name, at).orElse(child) : child;
      if (Files.isDirectory(real)) {
        spend(1 << 10);
        addFolder(project, real, prefix + name + "/", read);
      } else if (Files.isRegularFile(real)) {
        read.accept(project.name(real));
        try (InputStream in = Files.newInputStream(real)) {
          add(prefix + name, in);
        }
      }
    }
  }

  private void addArchive(byte[] archive, String prefix) {
    if (StringUtils.countMatches(prefix, '/') > DEEPEST) {
      throw tooLarge();
    }
    // The bound covers headers too, which the reader holds in memory.
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(
            BoundedInputStream.builder()
                .setInputStream(new GZIPInputStream(new ByteArrayInputStream(archive)))
                .setMaxCount(bytesLeft)
                .setOnMaxCount(
                    (most, count) -> {
                      throw tooLarge();
                    })
                .get())) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        spend(1 << 9);
        if (entry.getRealSize() > bytesLeft) {
          throw tooLarge();
        }
        String name = pathInChart(entry);
        if (entry.isDirectory() || name.isEmpty()) {
          spend((int) entry.getSize());
        } else {
          add(prefix + name, tar);
        }
      }
      if (files.keySet().stream()
          .anyMatch(name -> !files.subMap(name + "/", name + "0").isEmpty())) {
        throw new IOException("it has a file and a folder of one name");
      }
    } catch (IOException e) {
      throw new Failure(
          Code.MISSING_CHART,
          at,
          title + " is no chart archive: " + e.getMessage(),
          "Make it anew with `helm package` or `helm pull`.");
    }
  }

  /** Without the archive's top folder. */
  private static String pathInChart(TarArchiveEntry entry) throws IOException {
    String path = entry.getName().replace('\\', '/');
    List<String> segments = List.of(path.split("/", -1));
    if (path.startsWith("/") || path.indexOf(0) >= 0 || segments.contains("..")) {
      throw new IOException("it has a path that leaves the chart");
    }
    if (entry.isSymbolicLink() || entry.isLink()) {
      throw new IOException("it holds a link");
    }
    return String.join(
        "/", segments.stream().skip(1).filter(one -> !one.isEmpty() && !one.equals(".")).toList());
  }

  private void add(String name, InputStream in) throws IOException {
    byte[] content = in.readNBytes(bytesLeft + 1);
    spend(content.length);
    if (PACKED_SUBCHART.matcher(name).matches()) {
      addArchive(content, name.substring(0, name.length() - ".tgz".length()) + ".unpacked/");
    } else {
      files.put(name, content);
    }
  }

  private void spend(int bytes) {
    bytesLeft -= bytes;
    if (bytesLeft < 0 || files.size() > MOST_FILES) {
      throw tooLarge();
    }
  }

  private Failure tooLarge() {
    return new Failure(
        Code.LIMIT_EXCEEDED,
        at,
        "the chart %s has more than %d MiB or %d files, or is nested without end"
            .formatted(title, MOST_BYTES >> 20, MOST_FILES),
        "Keep the chart in a folder of its own.");
  }
}
