package berth.load.tree;

import berth.load.Followed;
import berth.render.Manifest;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;

/** What one sync object deploys. It is filled as the object's sources are read. */
final class Contents {
  final List<SyncedFolder> folders = new ArrayList<>();
  final List<Pointer> charts = new ArrayList<>();
  final List<Followed.Gap> gaps = new ArrayList<>();

  /** A source that is out of reach becomes a gap. */
  void read(Manifest object, String part, Runnable reading) {
    try {
      reading.run();
    } catch (OutOfReach unseen) {
      gaps.add(new Followed.Gap(object, part, unseen.why));
    }
  }
}
