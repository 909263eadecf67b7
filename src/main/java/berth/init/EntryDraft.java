package berth.init;

import java.util.Map;

/**
 * The entry of the new region.
 *
 * @param path from the project root
 * @param repositories the URLs that are taken for this checkout though they are not its remotes
 * @param listsClusters whether it leads to an ApplicationSet with a cluster generator
 */
record EntryDraft(String path, Map<String, String> repositories, boolean listsClusters) {}
