package berth.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Takes Git's lock files so that a killed berth's can be told from a running Git's.
 *
 * <p>One berth at a time holds a lock of the operating system, which ends with its process. Each
 * Git lock that it takes is a hard link to a file of fixed text, so it has that text from its first
 * instant and no lock of Git's ever does. Whoever holds the first kind may thus delete the second.
 */
final class Locks implements AutoCloseable {
  private static final byte[] MARK =
      "Locked by berth. If no berth is running, `berth publish` removes this.\n".getBytes(UTF_8);
  private static final String FOLDER = "berth";
  private static final String JOURNAL = "locks";
  private static final int PAUSE_MILLIS = 50;
  private static final int PAUSES_FOR_GIT = 100;
  private static final int PAUSES_FOR_BERTH = 2400;

  private interface Attempt {
    boolean succeeds() throws IOException;
  }

  private final Path folder;
  private final Path journal;
  private final FileChannel turn;

  private Locks(Path folder) throws IOException {
    this.folder = folder;
    this.journal = folder.resolve(JOURNAL);
    this.turn = FileChannel.open(folder.resolve("turn"), CREATE, WRITE);
  }

  /** Waits for other runs of berth, and clears what a killed one left. */
  static Locks of(Checkout checkout) throws IOException {
    Locks locks = new Locks(Files.createDirectories(checkout.commonFolder().resolve(FOLDER)));
    try {
      await(() -> locks.turn.tryLock() != null, PAUSES_FOR_BERTH, "another berth is publishing");
      locks.release();
      return locks;
    } catch (IOException | Failure e) {
      locks.turn.close();
      throw e;
    }
  }

  /** Clears what a killed run left, for a publish that may need no lock itself. */
  static void recover(Checkout checkout) throws IOException {
    if (Files.exists(checkout.commonFolder().resolve(FOLDER).resolve(JOURNAL))) {
      of(checkout).close();
    }
  }

  /** Keeps Git from changing a file until {@link #close}. */
  void lock(Path file) throws IOException {
    Path lock = file.resolveSibling(file.getFileName() + ".lock");
    Files.writeString(journal, folder.relativize(lock) + "\n", CREATE, APPEND);
    Path mark = Files.write(draft("mark"), MARK);
    await(() -> create(lock, mark), PAUSES_FOR_GIT, Words.printable(lock.toString()) + " exists");
  }

  /** A path with nothing at it, where the next content of a locked file can be prepared. */
  Path draft(String name) throws IOException {
    Path draft = folder.resolve(name);
    Files.deleteIfExists(draft);
    Files.deleteIfExists(folder.resolve(name + ".lock"));
    return draft;
  }

  static void replace(Path file, Path draft) throws IOException {
    Files.move(draft, file, ATOMIC_MOVE);
  }

  private static boolean create(Path lock, Path mark) throws IOException {
    try {
      Files.createDirectories(lock.resolveSibling(""));
      try {
        Files.createLink(lock, mark);
      } catch (FileSystemException | UnsupportedOperationException e) {
        // Without hard links, a kill between creating and writing leaves a lock for the user.
        Files.write(lock, MARK, CREATE_NEW);
      }
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  private void release() throws IOException {
    if (Files.exists(journal)) {
      for (String line : Files.readAllLines(journal)) {
        Path lock = folder.resolve(line);
        if (line.endsWith(".lock") && isBerths(lock)) {
          Files.delete(lock);
        }
      }
      Files.delete(journal);
    }
  }

  private static boolean isBerths(Path lock) throws IOException {
    try (InputStream in = Files.newInputStream(lock)) {
      return Arrays.equals(in.readNBytes(MARK.length + 1), MARK);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private static void await(Attempt attempt, int pauses, String obstacle) throws IOException {
    for (int paused = 0; !attempt.succeeds(); paused++) {
      if (paused == pauses) {
        throw new Failure(
            Code.REPOSITORY_BUSY,
            "the repository is busy: " + obstacle,
            "Run again when the other program has finished. If a Git that crashed left a lock"
                + " file, delete it.");
      }
      PushLimits.sleep(PAUSE_MILLIS);
    }
  }

  @Override
  public void close() throws IOException {
    try (turn) {
      release();
    }
  }
}
