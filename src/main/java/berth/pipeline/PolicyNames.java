package berth.pipeline;

import java.util.Locale;

/** Which names in the policies folder count, on disk and in a commit alike. */
public final class PolicyNames {
  private PolicyNames() {}

  /** For a path from the policies folder, with slashes. */
  public static boolean isPolicy(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    return !isHidden(path)
        && (name.endsWith(".yaml") || name.endsWith(".yml") || name.endsWith(".json"));
  }

  /** Editors and operating systems leave hidden files and folders about. */
  static boolean isHidden(String path) {
    return path.startsWith(".") || path.contains("/.");
  }
}
