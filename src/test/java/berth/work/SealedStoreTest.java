package berth.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SealedStoreTest {
  private static final byte[] KEY = "key".getBytes(UTF_8);
  private static final byte[] CONTENT = "content".getBytes(UTF_8);

  @TempDir Path folder;

  private SealedStore store(long mostBytes) {
    return new SealedStore(new CacheFolder(folder, mostBytes));
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  private static byte[] noise(int seed, int length) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  @Test
  void anEntryThatIsCutShortOrChangedAnywhereIsAbsent() throws IOException {
    SealedStore store = store(1 << 20);
    store.write(KEY, CONTENT);
    Path entry = entries().get(0);
    byte[] whole = Files.readAllBytes(entry);
    for (int i = 0; i < whole.length; i++) {
      Files.write(entry, Arrays.copyOf(whole, i));
      assertThat(store.read(KEY)).isEmpty();
      byte[] changed = whole.clone();
      changed[i] ^= 1;
      Files.write(entry, changed);
      assertThat(store.read(KEY)).isEmpty();
    }
    store.write(KEY, CONTENT);
    assertThat(store.read(KEY).orElseThrow()).isEqualTo(CONTENT);
  }

  @Test
  void anEntryUnderAnothersNameIsAbsent() throws IOException {
    SealedStore store = store(1 << 20);
    store.write(KEY, CONTENT);
    Path entry = entries().get(0);
    Files.delete(entry);
    store.write(noise(1, 8), noise(2, 8));
    Files.move(entries().get(0), entry);
    assertThat(store.read(KEY)).isEmpty();
  }

  @Test
  void itStaysWithinItsSizeAndKeepsWhatIsUsed() throws IOException {
    SealedStore store = store(1 << 20);
    store.write(KEY, CONTENT);
    Path leftByAKill = Files.write(entries().get(0).resolveSibling("new-1"), noise(0, 30_000));
    for (int i = 0; i < 400; i++) {
      store.write(noise(i, 8), noise(i, 10_000));
      assertThat(store.read(KEY)).isPresent();
    }
    store.write(noise(-1, 8), noise(-1, 2 << 20));
    assertThat(FileUtils.sizeOfDirectory(folder.toFile())).isBetween(1L << 19, 1L << 20);
    assertThat(leftByAKill).doesNotExist();
  }

  @Test
  void parallelWritersAndReadersSeeWholeEntriesOrNone() {
    List<Integer> found =
        Parallel.map(
            List.of(1, 2, 3, 4),
            seed -> {
              SealedStore store = store(400_000);
              Random random = new Random(seed);
              int hits = 0;
              for (int i = 0; i < 300; i++) {
                int key = random.nextInt(60);
                Optional<byte[]> kept = store.read(noise(key, 8));
                if (kept.isPresent()) {
                  assertThat(kept.get()).isEqualTo(noise(key, 9000));
                  hits++;
                }
                store.write(noise(key, 8), noise(key, 9000));
              }
              return hits;
            });
    assertThat(found).allMatch(hits -> hits > 0);
  }

  @Test
  void aFolderThatTakesNoFileIsNoFault() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "");
    SealedStore store = new SealedStore(new CacheFolder(file, 1 << 20));
    store.write(KEY, CONTENT);
    assertThat(store.read(KEY)).isEmpty();
  }
}
