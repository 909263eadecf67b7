package berth.compile.platform.jupyterhub;

import java.text.Normalizer;
import java.util.Locale;

/** The slug that KubeSpawner derives from a profile's display name, through python-slugify. */
final class Slugs {
  private Slugs() {}

  /** Exact for ASCII and accented letters. Other letters are kept, where Python transliterates. */
  static String of(String displayName) {
    return Normalizer.normalize(displayName, Normalizer.Form.NFKD)
        .replaceAll("\\p{M}", "")
        .toLowerCase(Locale.ROOT)
        .replaceAll("(?<=\\d),(?=\\d)", "")
        .replaceAll("[^\\p{L}\\p{N}]+", "-")
        .replaceAll("^-|-$", "");
  }

  /** Whether {@link #of} is sure to agree with Python, which also decodes HTML entities. */
  static boolean isCertain(String displayName) {
    return Normalizer.normalize(displayName, Normalizer.Form.NFKD).matches("[\\p{ASCII}\\p{M}]*")
        && !displayName.matches("(?s).*&#?\\w+;.*");
  }
}
