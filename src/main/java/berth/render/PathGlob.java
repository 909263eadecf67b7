package berth.render;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Matches paths as Go's doublestar does, which Flux and Argo CD use. */
public final class PathGlob {
  private static final String SPECIAL = "*?[";

  private PathGlob() {}

  /** A malformed glob matches nothing. */
  public static Predicate<String> of(String glob) {
    try {
      // `**/` also stands for no folder at all.
      PathMatcher matcher =
          FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
      return path -> matcher.matches(Path.of(path));
    } catch (IllegalArgumentException malformed) {
      return path -> false;
    }
  }

  public static boolean isGlob(String path) {
    return StringUtils.containsAny(path, SPECIAL);
  }

  /** The folder that holds all that a glob matches. */
  public static String folderOf(String glob) {
    return FilenameUtils.getPathNoEndSeparator(
        glob.substring(0, StringUtils.indexOfAny(glob, SPECIAL)));
  }
}
