package berth.publish;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A ref of the user's repository, by its full name. It is written under {@link Locks} rather than
 * by JGit, whose lock files nobody could safely remove after a kill.
 */
record LocalRef(Publication publication, Locks locks, String name) {
  /** Locks the ref, and says whether it is still where the caller saw it. */
  boolean lockAt(@Nullable ObjectId expected) throws IOException {
    if (isFile()) {
      locks.lock(folderOf(name).resolve(name));
    }
    return Objects.equals(publication.checkout().tip(name), expected);
  }

  /** Moves the locked ref. */
  void move(@Nullable ObjectId from, ObjectId to, String reason) throws IOException {
    ObjectId old = from == null ? ObjectId.zeroId() : from;
    if (!isFile()) {
      moveInTable(old, to, reason);
      return;
    }
    Path file = folderOf(name).resolve(name);
    if (Files.isDirectory(file)) {
      // Deleted refs leave their folders.
      FileUtils.delete(file.toFile(), FileUtils.RECURSIVE | FileUtils.EMPTY_DIRECTORIES_ONLY);
    }
    Locks.replace(file, Files.writeString(locks.draft("ref"), to.name() + "\n"));
    String who = publication.committer().identity().toExternalString();
    String entry = old.name() + " " + to.name() + " " + who + "\t" + reason + "\n";
    log(name, entry);
    if (publication.checkout().head().isSymbolic()
        && publication.checkout().headRef().equals(name)) {
      log(Constants.HEAD, entry);
    }
  }

  private void log(String ref, String entry) throws IOException {
    Path log = folderOf(ref).resolve(Constants.LOGS).resolve(ref);
    boolean wanted =
        !publication.config().get("core", "logAllRefUpdates").orElse("").equals("false");
    if (Files.isRegularFile(log) || (wanted && !Files.exists(log))) {
      Files.createDirectories(log.resolveSibling(""));
      Files.writeString(log, entry, CREATE, APPEND);
    }
  }

  private void moveInTable(ObjectId from, ObjectId to, String reason) throws IOException {
    RefUpdate update = publication.checkout().repository().updateRef(name);
    update.setExpectedOldObjectId(from);
    update.setNewObjectId(to);
    update.setRefLogIdent(publication.committer().identity());
    update.setRefLogMessage(reason, false);
    RefUpdate.Result result = update.forceUpdate();
    if (!Set.of(RefUpdate.Result.NEW, RefUpdate.Result.FORCED, RefUpdate.Result.FAST_FORWARD)
        .contains(result)) {
      throw new IOException("cannot move " + name + ": " + result);
    }
  }

  private boolean isFile() {
    return !publication.config().get("extensions", "refStorage").orElse("").equals("reftable");
  }

  private Path folderOf(String ref) {
    return ref.equals(Constants.HEAD)
        ? publication.checkout().gitFolder()
        : publication.checkout().commonFolder();
  }
}
