package berth.compile;

import berth.compile.patch.Patch;
import berth.compile.resolve.Placed;
import berth.load.Release;
import berth.model.scheduling.Setting;
import berth.model.workload.Workload;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a rendered release gets its placement.
 *
 * @param values the edits of its merged values
 * @param postRenderer the kustomization for what no value reaches
 * @param objects each object that runs pods, as the last render has it
 * @param routes what carries each change, such as "the value `web.tolerations`"
 * @param doubtfulHooks hooks that only a recent Flux post-renders
 */
public record PlacedRelease(
    Release release,
    Patch values,
    Optional<Map<String, Object>> postRenderer,
    Map<Manifest, Node> objects,
    Map<Workload, Map<Setting, String>> routes,
    List<Placed> doubtfulHooks) {}
