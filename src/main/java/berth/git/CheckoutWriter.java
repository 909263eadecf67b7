package berth.git;

import static java.nio.file.StandardOpenOption.WRITE;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * One berth's turn at changing the user's repository. Git does the writing, so its locks, reflogs,
 * formats and {@code core.sharedRepository} hold.
 */
public final class CheckoutWriter implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final Duration WAIT_FOR_GIT = Duration.ofSeconds(5);
  private static final Duration WAIT_FOR_BERTH = Duration.ofMinutes(2);
  private static final int MOST_INDEX_ATTEMPTS = 3;

  private interface Readiness {
    boolean isReady() throws IOException;
  }

  private final Checkout checkout;
  private final GitProgram git;
  private final FileChannel turn;

  private CheckoutWriter(Checkout checkout, GitProgram git, FileChannel turn) {
    this.checkout = checkout;
    this.git = git;
    this.turn = turn;
  }

  /** Waits for other runs of berth, on a lock that the system frees if its holder dies. */
  public static CheckoutWriter open(Checkout checkout, GitProgram git) throws IOException {
    Path file = checkout.commonFolder().resolve("berth-turn");
    if (file.toFile().createNewFile()) {
      shareLike(checkout.gitFolder().resolve(Constants.HEAD), file);
    }
    FileChannel turn = FileChannel.open(file, WRITE);
    try {
      await(() -> turn.tryLock() != null, WAIT_FOR_BERTH, "another berth is publishing");
      return new CheckoutWriter(checkout, git, turn);
    } catch (IOException | Failure e) {
      turn.close();
      throw e;
    }
  }

  private static void shareLike(Path model, Path file) throws IOException {
    if (Files.getFileAttributeView(model, PosixFileAttributeView.class) != null) {
      Set<PosixFilePermission> wanted = Files.getPosixFilePermissions(model);
      // Some file systems show one set for all files, and refuse any change.
      if (!wanted.equals(Files.getPosixFilePermissions(file))) {
        Files.setPosixFilePermissions(file, wanted);
      }
    }
  }

  public void add(NewObjects objects) throws IOException {
    byte[] pack = objects.pack();
    (objects.areFew()
            ? git.feed(pack, "unpack-objects", "-q")
            : git.feed(pack, "index-pack", "--stdin"))
        .succeeded();
  }

  /** Waits until no Git is changing the index. */
  public void awaitIndex() throws IOException {
    Path lock = checkout.gitFolder().resolve("index.lock");
    await(() -> !Files.exists(lock), WAIT_FOR_GIT, Words.printable(lock.toString()) + " exists");
  }

  /** Replaces these entries of the index, all at once. */
  public void stage(Map<String, StagedFile> files) throws IOException {
    StringBuilder entries = new StringBuilder();
    files.forEach(
        (path, file) ->
            entries.append("%o %s\t%s\0".formatted(file.mode(), file.id().name(), path)));
    // An editor's `git status` may take the lock at any moment, and Git does not wait for it.
    for (int attempt = 1; ; attempt++) {
      awaitIndex();
      GitProgram.Completed staged =
          git.feed(entries.toString(), "update-index", "-z", "--index-info");
      if (staged.status == 0 || attempt == MOST_INDEX_ATTEMPTS) {
        staged.succeeded();
        return;
      }
    }
  }

  /** Moves a ref, given by its full name, and says whether it was still at {@code from}. */
  public boolean move(String ref, @Nullable ObjectId from, ObjectId to, String reason)
      throws IOException {
    GitProgram.Completed moved =
        git.withSetting("core.filesRefLockTimeout", String.valueOf(WAIT_FOR_GIT.toMillis()))
            .run("update-ref", "--no-deref", "-m", reason, ref, to.name(), ObjectId.toString(from));
    if (moved.status != 0 && Objects.equals(checkout.tip(ref), from)) {
      moved.succeeded();
    }
    return moved.status == 0;
  }

  private static void await(Readiness readiness, Duration most, String obstacle)
      throws IOException {
    long start = System.nanoTime();
    while (!readiness.isReady()) {
      if (System.nanoTime() - start > most.toNanos()) {
        throw new Failure(
            Code.REPOSITORY_BUSY,
            "the repository is busy: " + obstacle,
            "Run again when the other program has finished. If a Git that crashed left a lock"
                + " file, delete it.");
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  @Override
  public void close() throws IOException {
    turn.close();
  }
}
