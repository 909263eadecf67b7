package berth.load.charts;

import berth.work.ScratchFolder;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** The folder in which downloads outlive a run. Where it cannot be written, they do not. */
public final class DownloadCache implements AutoCloseable {
  private final Map<String, String> environment;
  private @Nullable Path folder;
  private @Nullable ScratchFolder standIn;

  public DownloadCache(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The place of what a repository holds under a digest or a commit. It may not exist. */
  Path placeOf(String repository, String id) {
    return folder().resolve(DigestUtils.sha256Hex(repository + " " + id));
  }

  /** Has {@code make} fill a new folder, and renames that, so that no run sees half of it. */
  void add(Path place, Consumer<Path> make) {
    try (ScratchFolder fresh = new ScratchFolder(Files.createTempDirectory(folder(), "new-"))) {
      make.accept(fresh.path());
      Files.move(fresh.path(), place, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Another run may have got there first.
      if (!Files.isDirectory(place)) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private synchronized Path folder() {
    if (folder == null) {
      String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
      String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
      File wanted =
          Path.of(caches.isEmpty() ? home + "/.cache" : caches, "berth", "downloads").toFile();
      if ((wanted.mkdirs() || wanted.isDirectory()) && wanted.canWrite()) {
        folder = wanted.toPath().toAbsolutePath();
      } else {
        standIn = ScratchFolder.create();
        folder = standIn.path();
      }
    }
    return folder;
  }

  @Override
  public synchronized void close() {
    if (standIn != null) {
      standIn.close();
    }
  }
}
