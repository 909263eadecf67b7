package berth.publish;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.emit.Drift;
import berth.emit.Overlays;
import berth.git.Tree;
import berth.git.TreeEdit;
import berth.source.Compilation;
import berth.source.OverlaySources;
import berth.source.Snapshot;
import berth.work.ScratchFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.eclipse.jgit.lib.ObjectId;

/**
 * The regions that {@code --region} leaves alone on a branch with copies of the bases. A patch
 * whose target was renamed applies to nothing, so a new copy under an old overlay can undo its
 * placement.
 */
record OtherRegions(Publication publication, Snapshot source, Tree target, TreeEdit edit) {
  /** Fails if the edit changes a file under overlays that are not what the source gives now. */
  void requireUnharmed() throws IOException {
    if (source.overlays().onlyRegions().isEmpty()) {
      return;
    }
    Set<String> replaced = new TreeSet<>();
    for (String file : source.compilation().baseFiles()) {
      String path = publication.checkout().pathOf(file);
      if (edit.written().containsKey(path) && target.find(path) != null) {
        replaced.add(path);
      }
    }
    if (!replaced.isEmpty()) {
      requireUnharmedBy(replaced);
    }
  }

  private void requireUnharmedBy(Set<String> replaced) throws IOException {
    Set<String> harmed = new TreeSet<>();
    try (ScratchFolder scratch = ScratchFolder.create()) {
      OverlaySources sources = new OverlaySources(target, scratch.path());
      for (Map.Entry<String, List<String>> region : overlaysByRegion().entrySet()) {
        if (mayRead(sources, region.getValue(), replaced) && !isUpToDate(region.getKey())) {
          harmed.add(region.getKey());
        }
      }
    }
    if (!harmed.isEmpty()) {
      throw new Failure(
          Code.SHARED_BASE,
          "--region would change "
              + Changeset.list(replaced)
              + " under the outdated overlays of "
              + Changeset.list(harmed),
          "Publish those regions in the same run: leave out --region, or repeat it for each.");
    }
  }

  private Map<String, List<String>> overlaysByRegion() throws IOException {
    Map<String, List<String>> overlays = new TreeMap<>();
    Overlays none = new Overlays(new TreeMap<>(), Set.of());
    Drift all = Drift.between(StoredOverlays.in(target, publication.out(), none).generated(), none);
    for (String overlay : all.removedOverlays()) {
      String region = Overlays.folderOf(overlay);
      if (!source.overlays().coversRegion(region)) {
        overlays
            .computeIfAbsent(region, key -> new ArrayList<>())
            .add(Tree.join(publication.out(), overlay));
      }
    }
    return overlays;
  }

  private static boolean mayRead(OverlaySources sources, List<String> overlays, Set<String> files)
      throws IOException {
    try {
      for (String overlay : overlays) {
        // What an entry leads to shows only in a compile.
        if (overlay.endsWith("/" + Overlays.ENTRY_FOLDER)
            || !Collections.disjoint(sources.of(overlay), files)) {
          return true;
        }
      }
      return false;
    } catch (Failure unreadable) {
      return true;
    }
  }

  /** Whether, after the edit, publishing that region too would change nothing. */
  private boolean isUpToDate(String region) throws IOException {
    Compilation wanted;
    try {
      wanted = source.compilation().ofRegion(region);
    } catch (Failure goneOrWrong) {
      return false;
    }
    for (String file : wanted.baseFiles()) {
      String path = publication.checkout().pathOf(file);
      ObjectId copy = Tree.idOf(target.find(path));
      // The edit has seen to the files that the regions share.
      if (!source.compilation().baseFiles().contains(file)
          && (copy == null || !copy.equals(Tree.idOf(source.tree().find(path))))) {
        return false;
      }
    }
    Overlays overlays = wanted.overlays();
    return Drift.between(
            StoredOverlays.in(target, publication.out(), overlays).generated(), overlays)
        .isEmpty();
  }
}
