package berth.compile.check;

import berth.compile.resolve.RegionPool;
import berth.model.policy.Region;
import berth.model.workload.Workload;
import berth.render.Manifest;
import java.util.List;
import java.util.Map;

/**
 * A region with its rules applied, as the checks read it.
 *
 * @param sources the object that each workload comes from: its own, or else its release's
 */
public record JudgedRegion(
    Region region,
    List<RegionPool> pools,
    List<Judged> workloads,
    DeployedObjects objects,
    Map<Workload, Manifest> sources) {}
