package berth.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;

/** A file, link, folder or submodule. */
public final class TreeEntry {
  public final byte[] rawName;
  public final FileMode mode;
  public final ObjectId id;
  private final ObjectReader reader;

  TreeEntry(byte[] rawName, FileMode mode, ObjectId id, ObjectReader reader) {
    this.rawName = rawName;
    this.mode = mode;
    this.id = id;
    this.reader = reader;
  }

  public String name() {
    return new String(rawName, UTF_8);
  }

  public boolean isFile() {
    return (mode.getBits() & FileMode.TYPE_MASK) == FileMode.TYPE_FILE;
  }

  public ObjectLoader open() throws IOException {
    return reader.open(id, Constants.OBJ_BLOB);
  }

  public byte[] bytes() throws IOException {
    return open().getCachedBytes(Integer.MAX_VALUE);
  }

  public String text() throws IOException {
    return new String(bytes(), UTF_8);
  }
}
