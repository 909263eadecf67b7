package berth.wiring;

import berth.compile.Plan;
import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.load.ArgoSource;
import berth.load.Followed;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** Finds the sync objects that still deploy a base of {@code apps}, and so pass its overlay by. */
public final class SyncedBases {
  private SyncedBases() {}

  /** The apps whose overlays change their bases. */
  public static boolean isChanged(AppPlan app) {
    return app.base().isPresent() && !app.patches().steps().isEmpty();
  }

  /** {@code inRepository} turns a path from the project root into one from the repository's top. */
  public static void check(
      Plan plan,
      List<Manifest> syncObjects,
      String out,
      UnaryOperator<String> inRepository,
      Diagnostics diagnostics) {
    Map<String, List<Map.Entry<Manifest, Node>>> byPath = new HashMap<>();
    for (Manifest object : syncObjects) {
      for (Pointer source :
          Followed.isKustomization(object)
              ? List.of(Pointer.of("spec"))
              : ArgoSource.sourcesOf(object)) {
        Node path = object.node().at(source).get("path");
        String folder =
            FilenameUtils.normalizeNoEndSeparator(StringUtils.stripStart(path.text(), "/"), true);
        if (path.isPresent() && folder != null) {
          byPath.computeIfAbsent(folder, key -> new ArrayList<>()).add(Map.entry(object, path));
        }
      }
    }
    for (RegionPlan region : plan.regions()) {
      for (AppPlan app : region.apps().stream().filter(SyncedBases::isChanged).toList()) {
        String overlay = inRepository.apply(out + "/" + region.name() + "/" + app.name());
        // Where one syncs the overlay, another on the base is likely another cluster's.
        if (!byPath.containsKey(overlay)) {
          for (Map.Entry<Manifest, Node> found :
              byPath.getOrDefault(
                  inRepository.apply(app.base().orElseThrow().tree().path()), List.of())) {
            diagnostics.addAll(
                List.of(
                    Diagnostic.of(
                            Code.NOT_DEPLOYED,
                            app.app().position(),
                            found.getKey()
                                + " syncs the base of "
                                + app.name()
                                + ", without the placement of its overlay",
                            "Set its `path` to "
                                + overlay
                                + ". Or name the folder that is synced first as the region's"
                                + " `entry`, in place of `apps`.")
                        .note("its path is here", found.getValue().position())),
                region.name());
          }
        }
      }
    }
  }
}
