package berth.git.transport;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.BranchNames;
import berth.git.ScratchRepository;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jgit.errors.NotSupportedException;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryCache.FileKey;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.PushResult;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.RemoteRefUpdate;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.util.FS;
import org.jspecify.annotations.Nullable;

/**
 * A remote repository, and a temporary one that holds what is fetched from it or pushed to it. The
 * user's repository is only read, so a dry run, a refusal or a kill leaves nothing in it.
 */
public final class Remote implements AutoCloseable {
  public static final int WHOLE_HISTORY = 0;

  /** Something that a shallow history may fail to show. */
  public interface HistoryCheck {
    boolean holds() throws IOException;
  }

  public final RemoteUrl address;
  public final Access access;
  public final Repository store;
  public final ObjectReader reader;
  private final Duration silence;
  private final ScratchRepository scratch;
  private final Set<ObjectId> known = new HashSet<>();

  /** Objects that the {@code clone} has are not fetched again. */
  Remote(RemoteUrl address, Access access, Duration silence, @Nullable Repository clone)
      throws IOException {
    this.address = address;
    this.access = access;
    this.silence = silence;
    this.scratch = new ScratchRepository(clone);
    this.store = scratch.repository();
    if (clone != null) {
      Optional.ofNullable(clone.resolve(Constants.HEAD)).ifPresent(known::add);
    }
    this.reader = store.newObjectReader();
  }

  /** An empty folder that is removed on close. */
  public Path newFolder() throws IOException {
    return scratch.newFolder();
  }

  public Optional<String> defaultBranch() throws IOException {
    File local =
        address.protocol == RemoteUrl.Protocol.FOLDER
            ? FileKey.resolve(new File(address.uri.getPath()), FS.DETECTED)
            : null;
    if (local != null) {
      // JGit's protocol does not tell an empty repository's. A forge adopts the first one pushed.
      try (Repository repository = new FileRepositoryBuilder().setGitDir(local).build()) {
        return branchOf(repository.exactRef(Constants.HEAD));
      }
    }
    try (Transport transport = open();
        FetchConnection connection = transport.openFetch(List.of(new RefSpec(Constants.HEAD)))) {
      return branchOf(connection.getRef(Constants.HEAD));
    } catch (TransportException | NotSupportedException e) {
      throw unreachable(e);
    }
  }

  private static Optional<String> branchOf(@Nullable Ref head) {
    return Optional.ofNullable(head)
        .filter(Ref::isSymbolic)
        .map(ref -> Repository.shortenRefName(ref.getLeaf().getName()));
  }

  /** Fetches a branch to a depth, and returns its tip, if it exists. */
  public @Nullable ObjectId fetch(String branch, int depth) throws IOException {
    return fetch(branch, depth, false);
  }

  /** Fetches what a shallow clone lacks of a branch's last commits. */
  public void deepen(String branch, int depth) throws IOException {
    if (!reader.getShallowCommits().isEmpty()) {
      fetch(branch, depth, true);
    }
  }

  /** Fetches ever more of the branches' history until a test holds, and says whether it does. */
  public boolean deepenUntil(HistoryCheck check, String... branches) throws IOException {
    for (int depth : new int[] {50, 1000, Constants.INFINITE_DEPTH}) {
      if (check.holds()) {
        return true;
      }
      for (String branch : branches) {
        deepen(branch, depth);
      }
    }
    return check.holds();
  }

  private @Nullable ObjectId fetch(String branch, int depth, boolean evenIfKnown)
      throws IOException {
    String name = BranchNames.refOf(branch);
    try (Transport transport = open()) {
      if (depth != WHOLE_HISTORY) {
        transport.setDepth(depth);
      }
      try (FetchConnection connection = transport.openFetch(List.of(new RefSpec(name)))) {
        Ref ref = connection.getRef(name);
        ObjectId tip = ref == null ? null : ref.getObjectId();
        if (tip != null && (evenIfKnown || !reader.has(tip))) {
          connection.fetch(NullProgressMonitor.INSTANCE, List.of(ref), known);
          known.add(tip);
        }
        return tip;
      }
    } catch (TransportException | NotSupportedException e) {
      throw unreachable(e);
    }
  }

  /**
   * Moves a branch forward from the tip that was fetched.
   *
   * @return why not, if it did not or may not have
   */
  public Optional<String> advance(String branch, @Nullable ObjectId from, ObjectId to)
      throws IOException {
    return push(branch, from, to, false);
  }

  /** As {@link #advance}, but to any commit. Only for the branch of berth's own pull request. */
  public Optional<String> replace(String branch, @Nullable ObjectId from, ObjectId to)
      throws IOException {
    return push(branch, from, to, true);
  }

  private Optional<String> push(String branch, @Nullable ObjectId from, ObjectId to, boolean force)
      throws IOException {
    ObjectId expected = Objects.requireNonNullElse(from, ObjectId.zeroId());
    RemoteRefUpdate update =
        new RemoteRefUpdate(store, to.name(), to, BranchNames.refOf(branch), force, null, expected);
    try (Transport transport = open()) {
      PushResult result = transport.push(NullProgressMonitor.INSTANCE, List.of(update));
      RemoteRefUpdate.Status status = update.getStatus();
      if (status == RemoteRefUpdate.Status.OK || status == RemoteRefUpdate.Status.UP_TO_DATE) {
        return Optional.empty();
      }
      String reason = Objects.toString(update.getMessage(), "the branch has moved");
      return Optional.of(shown(reason + "\n" + result.getMessages()));
    } catch (TransportException | NotSupportedException e) {
      return Optional.of(shown(e));
    }
  }

  private Transport open() throws IOException {
    Transport transport = Transport.open(store, address.uri);
    transport.setTimeout((int) silence.toSeconds());
    // A partial clone may lack what a thin pack would refer to.
    transport.setFetchThin(false);
    PackConfig pack = new PackConfig();
    // Looking for deltas among small files takes longer than sending them.
    pack.setDeltaCompress(false);
    transport.setPackConfig(pack);
    access.configure(transport);
    return transport;
  }

  private Failure unreachable(IOException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof InterruptedIOException) {
        return new Failure(
            Code.TIMED_OUT,
            address + " sent nothing for " + Words.count(silence.toSeconds(), "second"),
            "Check the network, or pass a longer --timeout.");
      }
    }
    return new Failure(
        Code.REMOTE_FAILED, "cannot read " + address + ": " + shown(failure), access.remedy());
  }

  private String shown(IOException failure) {
    String text = String.valueOf(failure.getMessage()).replace(address.uri + ": ", "");
    String cause = failure.getCause() == null ? null : failure.getCause().getMessage();
    return shown(cause == null || text.contains(cause) ? text : text + "\n" + cause);
  }

  private String shown(String serversWords) {
    List<String> lines =
        access.redact(serversWords).lines().map(String::strip).filter(l -> !l.isEmpty()).toList();
    return Words.printable(String.join("; ", lines));
  }

  @Override
  public void close() throws IOException {
    reader.close();
    scratch.close();
  }
}
