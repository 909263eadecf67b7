package berth.load.charts;

import berth.work.CacheFolder;
import berth.work.Eviction;
import berth.work.ScratchFolder;
import berth.yaml.Fingerprint;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which downloads outlive a run. Where it cannot be written, new ones do not. Each
 * entry has a checksum, and a damaged one counts as absent.
 */
public final class DownloadCache implements AutoCloseable {
  private static final String FILES = "files";
  private static final String CHECKSUM = "checksum";

  /** A run reads a repository's files in place, so what one may still be using has to stay. */
  private static final Duration IN_USE = Duration.ofHours(1);

  private final Map<String, String> environment;
  private @Nullable ScratchFolder standIn;

  public DownloadCache(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The folder that was added under this key. */
  Optional<Path> find(List<String> key) {
    Optional<Path> entry =
        CacheFolder.ofDownloads(environment).map(folder -> folder.path().resolve(digest(key)));
    entry.ifPresent(CacheFolder::markUsed);
    return entry.filter(DownloadCache::isIntact).map(found -> found.resolve(FILES));
  }

  /** Has {@code fill} write a new folder, and returns where that ends up. */
  synchronized Path add(List<String> key, Consumer<Path> fill) {
    String name = digest(key);
    Optional<CacheFolder> folder = CacheFolder.ofDownloads(environment);
    if (folder.isEmpty()) {
      return addForThisRun(name, fill);
    }
    try {
      Path entry = folder.get().path().resolve(name);
      CacheFolder.markUsed(entry);
      Path files = add(entry, fill);
      Eviction.trim(folder.get().path(), folder.get().mostBytes(), IN_USE);
      return files;
    } catch (IOException | UncheckedIOException unwritable) {
      return addForThisRun(name, fill);
    }
  }

  private Path addForThisRun(String name, Consumer<Path> fill) {
    if (standIn == null) {
      standIn = ScratchFolder.create();
    }
    try {
      return add(standIn.path().resolve(name), fill);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The entry appears by a rename, so that no run sees half of it. */
  private static Path add(Path entry, Consumer<Path> fill) throws IOException {
    if (!isIntact(entry)) {
      try (ScratchFolder fresh =
          new ScratchFolder(Files.createTempDirectory(entry.resolveSibling(""), "new-"))) {
        Path files = Files.createDirectory(fresh.path().resolve(FILES));
        fill.accept(files);
        fresh.write(CHECKSUM, checksum(files));
        if (Files.exists(entry) && !isIntact(entry)) {
          FileUtils.deleteQuietly(entry.toFile());
        }
        Files.move(fresh.path(), entry, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        // Another run may have got there first.
        if (!isIntact(entry)) {
          throw e;
        }
      }
    }
    return entry.resolve(FILES);
  }

  private static boolean isIntact(Path entry) {
    try {
      return Files.readString(entry.resolve(CHECKSUM)).equals(checksum(entry.resolve(FILES)));
    } catch (IOException | UncheckedIOException unreadable) {
      return false;
    }
  }

  /** Links are not followed. */
  private static String checksum(Path folder) throws IOException {
    List<String> parts = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted().toList()) {
        parts.add(folder.relativize(path).toString());
        if (Files.isSymbolicLink(path)) {
          parts.add("-> " + Files.readSymbolicLink(path));
        } else if (Files.isRegularFile(path)) {
          try (InputStream in = Files.newInputStream(path)) {
            parts.add(DigestUtils.sha256Hex(in));
          }
        }
      }
    }
    return digest(parts);
  }

  private static String digest(List<String> parts) {
    return DigestUtils.sha256Hex(Fingerprint.of(parts));
  }

  @Override
  public synchronized void close() {
    if (standIn != null) {
      standIn.close();
    }
  }
}
