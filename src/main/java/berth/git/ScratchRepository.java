package berth.git;

import berth.work.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.jspecify.annotations.Nullable;

/** A temporary repository, for objects that the user's should not get, or not yet. */
public final class ScratchRepository implements AutoCloseable {
  private final ScratchFolder folder = ScratchFolder.create();
  private final Path gitFolder = folder.path().resolve("git");
  private final Repository repository;

  /** It also reads the objects of the {@code clone}. */
  public ScratchRepository(@Nullable Repository clone) throws IOException {
    Files.createDirectories(gitFolder.resolve("objects/pack"));
    Files.createDirectories(gitFolder.resolve("refs"));
    Files.writeString(gitFolder.resolve(Constants.HEAD), "ref: refs/heads/none\n");
    FileRepositoryBuilder builder =
        new FileRepositoryBuilder().setBare().setGitDir(gitFolder.toFile());
    if (clone != null) {
      Path common = clone.getCommonDirectory().toPath();
      builder.addAlternateObjectDirectory(common.resolve(Constants.OBJECTS).toFile());
      if (Files.exists(common.resolve(Constants.SHALLOW))) {
        Files.copy(common.resolve(Constants.SHALLOW), gitFolder.resolve(Constants.SHALLOW));
      }
    }
    repository = builder.build();
  }

  public Repository repository() {
    return repository;
  }

  Path gitFolder() {
    return gitFolder;
  }

  /** An empty folder that is removed on close. */
  public Path newFolder() throws IOException {
    return Files.createTempDirectory(folder.path().resolve(""), "files-");
  }

  @Override
  public void close() throws IOException {
    repository.close();
    folder.close();
  }
}
