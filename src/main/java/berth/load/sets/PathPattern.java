package berth.load.sets;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * A {@code path} of a Git generator.
 *
 * @param top the folder that holds all that can match
 */
record PathPattern(String top, Pattern pattern) {
  private static final String SPECIAL = "*?[\\";

  /**
   * As Go's {@code path.Match}: no wildcard crosses a slash, and {@code ./apps} matches nothing.
   */
  static PathPattern forFolders(String glob) {
    return of(glob, regex(glob, "[^/]", "^"));
  }

  /** As {@code git ls-files}: wildcards cross slashes, and a folder stands for all its files. */
  static PathPattern forFiles(String pathspec) {
    String glob = FilenameUtils.normalize(pathspec, true);
    if (glob == null || pathspec.matches("(?s)[:/].*|.*(\\\\|\\[:).*")) {
      throw unreadable(pathspec);
    }
    String folder = StringUtils.stripEnd(glob, "/");
    String below = folder.isEmpty() ? ".*" : Pattern.quote(folder) + "(/.*)?";
    return of(glob, regex(glob, ".", "^!") + "|" + below);
  }

  private static PathPattern of(String glob, String regex) {
    int special = StringUtils.indexOfAny(glob, SPECIAL);
    int slash = glob.lastIndexOf('/', special < 0 ? glob.length() : special);
    String top = glob.substring(0, Math.max(0, slash));
    boolean matchesNothing = ("/" + top + "/").matches("(?s).*/\\.{1,2}/.*") || top.startsWith("/");
    try {
      return matchesNothing
          ? new PathPattern("", Pattern.compile(""))
          : new PathPattern(top, Pattern.compile(regex, Pattern.DOTALL));
    } catch (PatternSyntaxException e) {
      throw unreadable(glob);
    }
  }

  private static String regex(String glob, String anyCharacter, String negations) {
    StringBuilder regex = new StringBuilder();
    boolean inClass = false;
    int next = 0;
    while (next < glob.length()) {
      char character = glob.charAt(next++);
      if (character == '\\' && next < glob.length()) {
        regex.append(Pattern.quote(String.valueOf(glob.charAt(next++))));
      } else if (inClass) {
        inClass = character != ']';
        regex.append(character == '[' ? "\\[" : String.valueOf(character));
      } else if (character == '[') {
        inClass = true;
        boolean negated = next < glob.length() && negations.indexOf(glob.charAt(next)) >= 0;
        regex.append(negated ? "[^" : "[");
        next += negated ? 1 : 0;
      } else if (character == '*' || character == '?') {
        regex.append(anyCharacter).append(character == '*' ? "*" : "");
      } else {
        regex.append(Pattern.quote(String.valueOf(character)));
      }
    }
    return regex.toString();
  }

  private static Unexpandable unreadable(String glob) {
    return new Unexpandable(
        "berth cannot read the path `" + glob + "` of its Git generator",
        "Write it from the repository's top, with `*`, `?` and `[...]` as its only wildcards.");
  }

  boolean matches(String path) {
    return pattern.matches(path);
  }
}
