package berth.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.emit.Drift;
import berth.emit.Overlays;
import berth.git.Tree;
import berth.git.TreeEntry;
import berth.render.GeneratedText;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;

/** The folder of overlays as a commit or the index has it. Files that are as wanted go unread. */
final class StoredOverlays {
  interface Blob {
    ObjectLoader open() throws IOException;
  }

  private static final String NOT_GENERATED = "";
  private static final int HEADER_BYTES = 64;

  private final Overlays wanted;
  private final ObjectInserter.Formatter hasher = new ObjectInserter.Formatter();
  private final Map<String, String> texts = new HashMap<>();

  StoredOverlays(Overlays wanted) {
    this.wanted = wanted;
  }

  /** Reads the folder {@code out} of a commit. */
  static StoredOverlays in(Tree tree, String out, Overlays wanted) throws IOException {
    StoredOverlays stored = new StoredOverlays(wanted);
    for (Map.Entry<String, TreeEntry> file : tree.filesIn(out).entrySet()) {
      TreeEntry entry = file.getValue();
      stored.add(file.getKey(), entry.isFile(), entry.id, entry::open);
    }
    return stored;
  }

  /** Takes an entry by its path from the folder of overlays. */
  void add(String path, boolean isFile, ObjectId id, Blob blob) throws IOException {
    String text = wanted.files().get(path);
    if (text == null && !wanted.covers(path)) {
      return;
    }
    if (!isFile) {
      texts.put(path, NOT_GENERATED);
    } else if (text != null && id.equals(hasher.idFor(Constants.OBJ_BLOB, text.getBytes(UTF_8)))) {
      texts.put(path, text);
    } else {
      texts.put(path, textIfGenerated(blob.open()));
    }
  }

  private static String textIfGenerated(ObjectLoader blob) throws IOException {
    try (InputStream in = blob.openStream()) {
      if (!GeneratedText.isGenerated(new String(in.readNBytes(HEADER_BYTES), UTF_8))) {
        return NOT_GENERATED;
      }
    }
    return new String(blob.getCachedBytes(Integer.MAX_VALUE), UTF_8);
  }

  Map<String, String> generated() {
    Map<String, String> generated = new HashMap<>(texts);
    generated.values().removeIf(String::isEmpty);
    return generated;
  }

  /** Fails where someone else's file is in the way, saying that it is in {@code place}. */
  Drift drift(String out, String place) {
    Drift drift = Drift.between(texts, wanted);
    List<Diagnostic> errors = drift.ownershipErrors(out);
    if (!errors.isEmpty()) {
      throw new Failure(errors.stream().map(error -> error.note("It is " + place + ".")).toList());
    }
    return drift;
  }
}
