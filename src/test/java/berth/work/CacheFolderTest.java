package berth.work;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheFolderTest {
  @TempDir Path home;

  private Optional<CacheFolder> open(String name, String value) {
    return CacheFolder.ofRenders(Map.of("HOME", home.toString(), name, value));
  }

  @Test
  void itIsMadePrivateAndNotUsedIfAnyoneCouldWriteToIt() throws IOException {
    Path path = open("XDG_CACHE_HOME", home.resolve("x").toString()).orElseThrow().path();
    assertThat(path).isEqualTo(home.toRealPath().resolve("x/berth/renders"));
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThat(open("XDG_CACHE_HOME", home.resolve("x").toString())).isPresent();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(open("XDG_CACHE_HOME", home.resolve("x").toString())).isEmpty();
  }

  @Test
  void aRelativePathIsIgnored() throws IOException {
    assertThat(open("XDG_CACHE_HOME", "cache").orElseThrow().path())
        .isEqualTo(home.toRealPath().resolve(".cache/berth/renders"));
  }

  @Test
  void switchedOffItMakesNothing() {
    assertThat(open("BERTH_CACHE", "off")).isEmpty();
    assertThat(open("BERTH_CACHE_MIB", "0")).isEmpty();
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void theOldestFoldersGoButNoneThatMayBeInUse() throws IOException {
    for (int hours = 0; hours < 4; hours++) {
      Path entry = Files.createDirectory(home.resolve("used-" + hours));
      Files.write(entry.resolve("file"), new byte[100_000]);
      Files.setLastModifiedTime(
          entry,
          FileTime.fromMillis(System.currentTimeMillis() - Duration.ofHours(hours).toMillis()));
    }
    Eviction.trim(home, 250_000, Duration.ofMinutes(30));
    assertThat(home.toFile().list()).containsExactlyInAnyOrder("used-0", "used-1");
    Eviction.trim(home, 1, Duration.ofMinutes(30));
    assertThat(home.toFile().list()).containsExactly("used-0");
  }
}
