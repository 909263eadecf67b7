package berth.init;

import berth.model.scheduling.Taint;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;

/**
 * A pool, as its nodes show it.
 *
 * @param selectBy empty where no label marks the pool
 * @param gates the gates' taints that any of its nodes has at the moment
 * @param remarks what the reader should know of what was left out
 */
record PoolDraft(
    String name,
    int nodes,
    NavigableMap<String, NavigableSet<String>> labels,
    List<String> selectBy,
    List<Taint> taints,
    List<Taint> gates,
    List<String> remarks) {}
