package berth.compile.platform.jupyterhub;

import berth.load.Release;
import berth.yaml.Node;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A version of JupyterHub's chart, and how the KubeSpawner that it ships behaves.
 *
 * <p>Chart 2.0 has KubeSpawner 4.2, chart 3.0 has 6.0, charts 3.1 to 3.3 have 6.1 or 6.2, and chart
 * 4 has 7. A hub that shows no version is taken for the newest.
 *
 * @param written the version or range; empty if the hub shows none
 * @param rank orders versions by their major and minor numbers
 */
public record ChartVersion(String written, int rank) {
  /** berth knows the values and the spawner of the charts from this major version... */
  static final int OLDEST_MAJOR = 2;

  /** ...to this one. */
  static final int NEWEST_MAJOR = 4;

  private static final int MINORS = 1000;
  private static final int NEWEST = rank(NEWEST_MAJOR + 1, 0) - 1;

  /** An operator, and up to three numbers. */
  private static final Pattern CONSTRAINT =
      Pattern.compile(
          "([<>=!~^]*)\\s*v?(\\d{1,3})(?:\\.(\\d{1,3})(?:\\.(\\d{1,3}))?)?(?:[-+.][\\w.*+-]*)?");

  private static final Pattern RANGE = Pattern.compile("[\\w\\s.,*+<>=!~^|-]{1,100}");

  /** A version, or a range as Helm takes it, which stands for the newest chart that it allows. */
  public static ChartVersion of(String written) {
    // A checkout of the chart's repository has the version 0.0.1-set.by.chartpress.
    if (!RANGE.matcher(written).matches() || written.startsWith("0.0.1")) {
      return new ChartVersion("", NEWEST);
    }
    int newest = 0;
    for (String alternative : written.replaceAll("\\S+\\s+-\\s+", "<=").split("\\|\\|", -1)) {
      int ceiling = Integer.MAX_VALUE;
      for (Matcher constraint = CONSTRAINT.matcher(alternative); constraint.find(); ) {
        ceiling = Math.min(ceiling, ceiling(constraint));
      }
      newest = Math.max(newest, ceiling == Integer.MAX_VALUE ? NEWEST : ceiling);
    }
    return new ChartVersion(written, newest);
  }

  /** A wrapping chart's version, or a revision in Git, says nothing of this chart's. */
  public static ChartVersion of(Release release) {
    return of(release.hints().chart().isEmpty() ? release.ownVersion() : "");
  }

  /** The chart notes its version among the values in the hub's Secret, and in its labels. */
  static ChartVersion ofRendered(HubValues values, Map<String, String> labels) {
    String label = labels.getOrDefault("helm.sh/chart", labels.getOrDefault("chart", ""));
    String prefix = JupyterHub.CHART + "-";
    Node noted = values.get("Chart.Version");
    return of(noted.textOr(label.startsWith(prefix) ? label.substring(prefix.length()) : ""));
  }

  private static int ceiling(Matcher constraint) {
    String operator = constraint.group(1);
    if (operator.startsWith(">") || operator.equals("=>") || operator.startsWith("!")) {
      return Integer.MAX_VALUE;
    }
    int major = Integer.parseInt(constraint.group(2));
    String minor = constraint.group(3);
    String patch = constraint.group(4);
    int first = rank(major, minor == null ? 0 : Integer.parseInt(minor));
    int last = minor == null || operator.equals("^") ? rank(major + 1, 0) - 1 : first;
    if (operator.equals("<")) {
      last = patch == null || Integer.parseInt(patch) == 0 ? first - 1 : first;
    }
    return operator.contains("<") && last > NEWEST ? Integer.MAX_VALUE : last;
  }

  private static int rank(int major, int minor) {
    return major * MINORS + minor;
  }

  /** Whether berth can tell the chart's pods from its values, without rendering it. */
  public boolean isKnown() {
    return !isTooOld() && rank <= NEWEST;
  }

  boolean isTooOld() {
    return rank < rank(OLDEST_MAJOR, 0);
  }

  /** Whether an override's dict merges into the spawner's. Otherwise it replaces it. */
  boolean mergesOverrides() {
    return rank >= rank(3, 0);
  }

  boolean hasUnlistedChoices() {
    return rank >= rank(3, 1);
  }

  boolean hasGroupOverrides() {
    return rank >= rank(4, 0);
  }
}
