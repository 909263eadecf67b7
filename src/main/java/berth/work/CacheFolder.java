package berth.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * A folder below {@code $XDG_CACHE_HOME/berth} that only this user can enter.
 *
 * @param mostBytes its share of the cache's size
 */
public record CacheFolder(Path path, long mostBytes) {
  private static final int DEFAULT_MIB = 1024;

  public static Optional<CacheFolder> ofRenders(Map<String, String> environment) {
    return open("renders", limit(environment) / 4, environment);
  }

  public static Optional<CacheFolder> ofDownloads(Map<String, String> environment) {
    return open("downloads", limit(environment) / 4 * 3, environment);
  }

  private static long limit(Map<String, String> environment) {
    return "off".equalsIgnoreCase(environment.get("BERTH_CACHE"))
        ? 0
        : (long) NumberUtils.toInt(environment.get("BERTH_CACHE_MIB"), DEFAULT_MIB) << 20;
  }

  /** Empty if the cache is off, or the folder cannot be made, or others can write to it. */
  private static Optional<CacheFolder> open(
      String name, long mostBytes, Map<String, String> environment) {
    try {
      // A relative path would lead into the checkout, where a pull request can put anything.
      Path caches = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
      if (!caches.isAbsolute()) {
        caches =
            Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".cache");
      }
      if (mostBytes <= 0 || !caches.isAbsolute()) {
        return Optional.empty();
      }
      Path path = caches.resolve("berth").resolve(name);
      return makePrivate(path)
          ? Optional.of(new CacheFolder(path.toRealPath(), mostBytes))
          : Optional.empty();
    } catch (IOException | InvalidPathException | UnsupportedOperationException unusable) {
      return Optional.empty();
    }
  }

  private static boolean makePrivate(Path path) throws IOException {
    Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rwx------");
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path, PosixFilePermissions.asFileAttribute(ownerOnly));
    }
    PosixFileAttributes found = Files.readAttributes(path, PosixFileAttributes.class);
    // In a container, the user may have a number and no name.
    try (ScratchFolder own = ScratchFolder.create()) {
      if (!found.owner().equals(Files.getOwner(own.path()))
          || found.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
        return false;
      }
    }
    if (!ownerOnly.containsAll(found.permissions()) && Files.isWritable(path)) {
      Files.setPosixFilePermissions(path, ownerOnly);
    }
    return true;
  }

  /** What was used longest ago is removed first. */
  public static void markUsed(Path entry) {
    try {
      Files.setLastModifiedTime(entry, FileTime.fromMillis(System.currentTimeMillis()));
    } catch (IOException absentOrReadOnly) {
      // There is then nothing that could be removed.
    }
  }
}
