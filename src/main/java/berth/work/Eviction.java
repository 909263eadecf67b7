package berth.work;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Keeps a folder of the cache within a size. What a killed run left counts like any entry. */
public final class Eviction {
  private static final long BLOCK = 4096;

  private record Entry(File file, long bytes, long used) {}

  private Eviction() {}

  /** Removes the least recently used entries, but none that was used within {@code spared}. */
  public static void trim(Path folder, long mostBytes, Duration spared) {
    List<Entry> entries = new ArrayList<>();
    long total = 0;
    File[] files = folder.toFile().listFiles();
    for (File file : files == null ? new File[0] : files) {
      try {
        BasicFileAttributes found =
            Files.readAttributes(
                file.toPath(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        long bytes = found.isDirectory() ? bytesBelow(file.toPath()) : onDisk(found.size());
        entries.add(new Entry(file, bytes, found.lastModifiedTime().toMillis()));
        total += bytes;
      } catch (IOException | UncheckedIOException removedMeanwhile) {
        // Another run is trimming too.
      }
    }
    entries.sort(Comparator.comparingLong(Entry::used));
    for (int i = 0; i < entries.size() && total > mostBytes; i++) {
      File file = entries.get(i).file();
      if (spared.isZero() || file.lastModified() < System.currentTimeMillis() - spared.toMillis()) {
        remove(file);
        total -= entries.get(i).bytes();
      }
    }
  }

  /** Renamed first, so that no run finds half of a folder. */
  private static void remove(File entry) {
    File aside = new File(entry.getParentFile(), "old-" + System.nanoTime());
    if (entry.renameTo(aside) && !aside.delete()) {
      FileUtils.deleteQuietly(aside);
    }
  }

  private static long bytesBelow(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .mapToLong(path -> onDisk(Files.isSymbolicLink(path) ? 0 : path.toFile().length()))
          .sum();
    }
  }

  private static long onDisk(long bytes) {
    return (bytes / BLOCK + 1) * BLOCK;
  }
}
