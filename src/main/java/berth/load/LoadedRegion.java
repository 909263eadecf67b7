package berth.load;

import berth.load.charts.ChartLock;
import berth.model.policy.Region;
import java.util.List;
import java.util.SortedSet;

/**
 * What a region deploys.
 *
 * @param apps those that could be loaded
 * @param whole whether that is all of them
 * @param lock what its downloads resolved to
 * @param chartFiles the charts' files and value files that were read, by path from the project root
 */
public record LoadedRegion(
    Region region,
    List<LoadedApp> apps,
    boolean whole,
    ChartLock lock,
    SortedSet<String> chartFiles) {}
