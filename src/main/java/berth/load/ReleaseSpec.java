package berth.load;

import berth.load.charts.ChartSource;
import berth.render.Manifest;
import berth.render.helm.Chart;
import berth.render.helm.Installation;
import berth.render.helm.ValueLayers;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What an object says of a release, before any chart or value file is read.
 *
 * @param part tells apart the sources of one Application; empty for the only one
 * @param installation whose namespace, and what it says of the cluster, may be empty
 * @param values reads the values, with the chart if that has been fetched
 * @param hasValuesInChart whether some value files are the chart's
 */
record ReleaseSpec(
    Manifest manifest,
    String part,
    ChartSource source,
    String version,
    Installation installation,
    ValuesField field,
    boolean hasValuesInChart,
    Function<Optional<Chart>, ReadValues> values) {

  /** The values that berth could read, those that it could not, and the chart that they are for. */
  record ReadValues(ValueLayers layers, List<UnreadValues> unread, Optional<Chart> chart) {}
}
