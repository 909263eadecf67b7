package berth.init;

import berth.model.scheduling.Toleration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A region to write.
 *
 * @param exclusive the tolerations for gates
 * @param pullers by app, the namespace and name of each continuous puller, as a gate's key ends
 * @param onyxia whether its Onyxia has placement that users could change, as they could in v8
 */
record RegionDraft(
    String name,
    Optional<EntryDraft> entry,
    List<AppDraft> apps,
    PoolDrafts pools,
    List<RuleDraft> rules,
    List<Toleration> exclusive,
    Map<String, String> pullers,
    boolean onyxia) {

  /** A region of nothing else, for finding the workloads. */
  static RegionDraft survey(Optional<EntryDraft> entry, List<AppDraft> apps) {
    return new RegionDraft(
        "survey", entry, apps, PoolDrafts.NONE, List.of(), List.of(), Map.of(), false);
  }
}
