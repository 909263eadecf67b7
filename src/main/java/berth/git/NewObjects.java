package berth.git;

import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.Deflater;
import org.eclipse.jgit.internal.storage.file.ObjectDirectory;
import org.eclipse.jgit.internal.storage.file.PackInserter;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;

/** Git objects that stay in memory until nothing is left to refuse. */
public final class NewObjects {
  /** Git's own default for when a fetch keeps a pack. */
  private static final int MOST_LOOSE = 100;

  @SuppressWarnings("ArrayRecordComponent")
  private record Content(int type, byte[] bytes) {}

  private final ObjectInserter.Formatter hasher = new ObjectInserter.Formatter();
  private final Map<ObjectId, Content> objects = new LinkedHashMap<>();

  public ObjectId idOf(int type, byte[] bytes) {
    return hasher.idFor(type, bytes);
  }

  public ObjectId add(int type, byte[] bytes) {
    ObjectId id = idOf(type, bytes);
    objects.put(id, new Content(type, bytes));
    return id;
  }

  boolean areFew() {
    return objects.size() <= MOST_LOOSE;
  }

  /** Only for a temporary repository: JGit does not heed {@code core.sharedRepository}. */
  public void writeTo(Repository repository) throws IOException {
    try (PackInserter inserter =
        ((ObjectDirectory) repository.getObjectDatabase()).newPackInserter()) {
      inserter.setCompressionLevel(Deflater.BEST_SPEED);
      for (Content content : objects.values()) {
        inserter.insert(content.type(), content.bytes());
      }
      inserter.flush();
    }
  }

  /** All of them as a pack file. */
  byte[] pack() throws IOException {
    try (ScratchRepository scratch = new ScratchRepository(null)) {
      writeTo(scratch.repository());
      ObjectDirectory store = (ObjectDirectory) scratch.repository().getObjectDatabase();
      return Files.readAllBytes(store.getPacks().iterator().next().getPackFile().toPath());
    }
  }
}
