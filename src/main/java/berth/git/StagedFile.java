package berth.git;

import java.util.HashMap;
import java.util.Map;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;

/** An entry of the index. */
public record StagedFile(int mode, ObjectId id, boolean isConflicted) {
  /** In place of an entry, removes it. */
  public static final StagedFile NONE = new StagedFile(0, ObjectId.zeroId(), false);

  /** Those at any depth in a folder, by their path from the top. */
  public static Map<String, StagedFile> in(GitProgram git, String folder) {
    Map<String, StagedFile> files = new HashMap<>();
    String listed =
        git.run("ls-files", "--stage", "-z", "--", ":(literal)./" + Tree.join(folder, ""))
            .succeeded();
    for (String entry : GitProgram.records(listed)) {
      String[] fields = entry.split("[ \t]", 4);
      files.put(
          fields[3],
          new StagedFile(
              Integer.parseInt(fields[0], 8),
              ObjectId.fromString(fields[1]),
              !fields[2].equals("0")));
    }
    return files;
  }

  public boolean isFile() {
    return (mode & FileMode.TYPE_MASK) == FileMode.TYPE_FILE;
  }
}
