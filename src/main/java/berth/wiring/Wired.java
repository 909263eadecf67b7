package berth.wiring;

import berth.compile.Plan.RegionPlan;
import berth.load.tree.SyncTree;
import berth.load.tree.SyncedFolder;
import java.util.Map;

/** A region's plan, with the files that carry it down its tree. */
public final class Wired {
  final SyncTree tree;
  final Map<SyncedFolder, FolderPlan> folders;
  private final RegionPlan plan;
  private final Map<String, String> files;

  Wired(
      SyncTree tree,
      Map<SyncedFolder, FolderPlan> folders,
      RegionPlan plan,
      Map<String, String> files) {
    this.tree = tree;
    this.folders = folders;
    this.plan = plan;
    this.files = files;
  }

  /** In it, a workload whose changes nothing deploys is unproved. */
  public RegionPlan plan() {
    return plan;
  }

  /** By path from the output folder. */
  public Map<String, String> files() {
    return files;
  }
}
