package berth.compile.platform.onyxia;

import berth.compile.platform.VersionCeiling;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.load.Release;
import java.util.Optional;

/**
 * The versions of Onyxia that berth knows, and those that an instance shows.
 *
 * @param chart the chart's version or range; may be empty
 * @param api the tag of the API's image; may be empty
 */
public record OnyxiaVersions(String chart, String api) {
  /** berth knows the pods and values of the charts before this one. */
  static final String FIRST_UNKNOWN = "12.0.0";

  /** What berth needs of an instance, with the first chart and the first API that have it. */
  enum Feature {
    SCHEMAS("reads no schemas", 9, 3),
    ROLES("reads no schemas by role", 10, 4);

    private final String lack;
    private final int chart;
    private final int api;

    Feature(String lack, int chart, int api) {
      this.lack = lack;
      this.chart = chart;
      this.api = api;
    }
  }

  static OnyxiaVersions of(Release release) {
    return new OnyxiaVersions(
        release.ownVersion(),
        release.values().get("api", "image", "tag").text().replaceFirst("@.*", ""));
  }

  /** The error for an instance that is surely too old for the feature. */
  Optional<Diagnostic> lacking(Feature feature, Position position) {
    boolean oldChart = VersionCeiling.of(chart).isBelow(feature.chart + ".0.0");
    if (!oldChart && !VersionCeiling.of(api).isBelow(feature.api + ".0.0")) {
      return Optional.empty();
    }
    return Optional.of(
        Diagnostic.of(
            Code.UNSUPPORTED_VERSION,
            position,
            (oldChart ? "Onyxia's chart " + chart : "Onyxia's API " + api)
                + " "
                + feature.lack
                + ", so berth cannot place its services",
            "Upgrade to Onyxia " + feature.chart + " (API " + feature.api + ") or later."));
  }
}
