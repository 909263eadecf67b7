package berth.compile.platform.nidhogg;

import berth.compile.platform.VersionCeiling;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.load.Release;

/**
 * The versions of nidhogg that berth knows, and the one that a region runs. The original,
 * uswitch/nidhogg, ends at 0.4.0, and pelotech/nidhogg goes on from 0.5.0.
 *
 * @param title as messages name it
 */
public record NidhoggVersion(String title, VersionCeiling ceiling) {
  /** berth knows the pod and values of the charts before this one. */
  static final String FIRST_UNKNOWN = "0.9.0";

  /** Taken for the newest. */
  static final NidhoggVersion UNKNOWN = new NidhoggVersion("nidhogg", VersionCeiling.NONE);

  private static final String LAST_ORIGINAL = "0.4.0";

  /** Earlier charts run the image v0.5.0, whatever their own version. */
  private static final String FIRST_CHART_IN_STEP = "0.6.2";

  /** What berth may need of nidhogg, with the first version that has it. */
  enum Feature {
    SELECTOR("0.4.0", "cannot read the `nodeSelector` that berth writes", ""),
    PREFIX(
        "0.5.0",
        "ignores `taintNamePrefix`, so it would never remove the gate's taint",
        " Or leave out `taintNamePrefix`."),
    DELAY("0.5.0", "ignores `taintRemovalDelayInSeconds`", " Or leave that out."),
    PULLERS_SELECTORS(
        "0.6.0",
        "does not use each puller's own selector, so it would gate every node for good",
        " Or gate each pool for all hubs (`gated: true`), and send each hub's pullers to all of"
            + " them.");

    private final String since;
    private final String lack;
    private final String alternative;

    Feature(String since, String lack, String alternative) {
      this.since = since;
      this.lack = lack;
      this.alternative = alternative;
    }
  }

  static NidhoggVersion ofImage(String image) {
    String tag = VersionCeiling.tagOf(image);
    VersionCeiling ceiling = VersionCeiling.of(tag);
    if (!("/" + image).contains("/uswitch/nidhogg")) {
      return new NidhoggVersion("nidhogg " + tag, ceiling);
    }
    return new NidhoggVersion(
        ("uswitch/nidhogg " + tag).strip(),
        ceiling.isBelow(LAST_ORIGINAL) ? ceiling : VersionCeiling.of(LAST_ORIGINAL));
  }

  static NidhoggVersion of(Release release) {
    String repository = release.values().get("image", "repository").text();
    String tag = release.values().get("image", "tag").text();
    if (!tag.isEmpty() || repository.contains("uswitch/")) {
      return ofImage(repository + ":" + tag);
    }
    String chart = release.ownVersion();
    VersionCeiling ceiling = VersionCeiling.of(chart);
    return ceiling.isBelow(FIRST_CHART_IN_STEP)
        ? new NidhoggVersion(
            "nidhogg v0.5.0, from chart " + chart + ",", VersionCeiling.of("0.5.0"))
        : new NidhoggVersion("nidhogg " + chart, ceiling);
  }

  boolean has(Feature feature) {
    return !ceiling.isBelow(feature.since);
  }

  Diagnostic lacks(Feature feature, Position position) {
    return Diagnostic.of(
        Code.UNSUPPORTED_VERSION,
        position,
        title + " " + feature.lack,
        "Upgrade to pelotech/nidhogg " + FIRST_CHART_IN_STEP + " or later." + feature.alternative);
  }
}
