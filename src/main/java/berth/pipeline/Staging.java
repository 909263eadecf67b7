package berth.pipeline;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import berth.emit.Drift;
import berth.emit.Overlays;
import berth.work.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.io.file.PathUtils;

/**
 * One process's turn at changing an output folder. All new text goes to a folder beside the
 * overlays first, so a full disk changes nothing, and is then renamed into place.
 */
final class Staging implements AutoCloseable {
  private static final String LOCK = ".berth-lock";
  private static final String FOLDER = ".berth-staging";

  private interface RegionWork {
    void on(String region, List<String> paths) throws IOException;
  }

  private final Path out;
  private final Path staging;
  private final FileChannel lock;

  private Staging(Path out, FileChannel lock) {
    this.out = out;
    this.staging = out.resolve(FOLDER);
    this.lock = lock;
  }

  /** Whether a killed run has left something to clear up. */
  static boolean isLeftIn(Path out) {
    return Files.exists(out.resolve(LOCK), NOFOLLOW_LINKS)
        || Files.exists(out.resolve(FOLDER), NOFOLLOW_LINKS);
  }

  /** Waits for the lock, which the system frees if its holder dies. */
  static Staging acquire(Path out) throws IOException {
    Files.createDirectories(out);
    Path file = out.resolve(LOCK);
    if (Files.isSymbolicLink(file) || file.toFile().length() > 0) {
      // No run leaves such a thing under this name.
      Files.delete(file);
    }
    while (true) {
      FileChannel channel = FileChannel.open(file, CREATE, WRITE, NOFOLLOW_LINKS);
      channel.lock();
      // A holder removes the file, then writes to it to tell those waiting that it is gone.
      if (channel.size() == 0) {
        return new Staging(out, channel);
      }
      channel.close();
    }
  }

  void apply(Drift drift, Overlays wanted) throws IOException {
    clear();
    Files.createDirectory(staging);
    Map<String, List<String>> byRegion = new TreeMap<>();
    for (String path : drift.outdated()) {
      byRegion
          .computeIfAbsent(path.substring(0, path.indexOf('/')), k -> new ArrayList<>())
          .add(path);
    }
    eachRegion(byRegion, (region, paths) -> stage(region, paths, wanted));
    // A file is known as berth's by the kustomization that lists it, so it goes before that does.
    for (String path : drift.leftOver()) {
      if (!path.endsWith("/" + Overlays.KUSTOMIZATION)) {
        Files.deleteIfExists(out.resolve(path));
      }
    }
    eachRegion(byRegion, this::moveIn);
    for (String path : drift.leftOver()) {
      Files.deleteIfExists(out.resolve(path));
      for (String folder = path;
          folder.contains("/") && removeIfEmpty(Overlays.folderOf(folder)); ) {
        folder = Overlays.folderOf(folder);
      }
    }
  }

  private static void eachRegion(Map<String, List<String>> pathsByRegion, RegionWork work) {
    Parallel.map(
        List.copyOf(pathsByRegion.entrySet()),
        region -> {
          try {
            work.on(region.getKey(), region.getValue());
            return region;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private void stage(String region, List<String> paths, Overlays wanted) throws IOException {
    Files.createDirectory(staging.resolve(region));
    Set<String> made = new HashSet<>(List.of(region));
    for (String path : paths) {
      if (made.add(Overlays.folderOf(path))) {
        Files.createDirectory(staging.resolve(Overlays.folderOf(path)));
      }
      Files.writeString(staging.resolve(path), wanted.files().get(path), CREATE_NEW);
    }
  }

  /** A new folder arrives whole. In an old one, a kustomization comes after the files it names. */
  private void moveIn(String region, List<String> paths) throws IOException {
    if (!Files.exists(out.resolve(region), NOFOLLOW_LINKS)) {
      move(region);
      return;
    }
    Set<String> whole = new HashSet<>();
    List<String> kustomizations = new ArrayList<>();
    for (String path : paths) {
      String folder = Overlays.folderOf(path);
      if (whole.contains(folder)) {
        continue;
      }
      if (!Files.exists(out.resolve(folder), NOFOLLOW_LINKS)) {
        move(folder);
        whole.add(folder);
      } else if (path.endsWith("/" + Overlays.KUSTOMIZATION)) {
        kustomizations.add(path);
      } else {
        move(path);
      }
    }
    for (String path : kustomizations) {
      move(path);
    }
  }

  private void move(String path) throws IOException {
    Files.move(staging.resolve(path), out.resolve(path), StandardCopyOption.ATOMIC_MOVE);
  }

  private boolean removeIfEmpty(String folder) throws IOException {
    try {
      return Files.deleteIfExists(out.resolve(folder));
    } catch (DirectoryNotEmptyException e) {
      return false;
    }
  }

  private void clear() throws IOException {
    if (Files.isSymbolicLink(staging) || !Files.isDirectory(staging)) {
      Files.deleteIfExists(staging);
    } else if (!removeIfEmpty(FOLDER)) {
      PathUtils.deleteDirectory(staging);
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      clear();
      Files.deleteIfExists(out.resolve(LOCK));
      lock.write(ByteBuffer.allocate(1));
    }
  }
}
