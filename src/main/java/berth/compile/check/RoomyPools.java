package berth.compile.check;

import berth.compile.check.capacity.Capacity;
import berth.compile.check.capacity.Seats;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Takes from a workload the pools that it surely does not fit. Without that, one pool could meet
 * its requests and another its volumes, and each check would pass alone.
 */
public final class RoomyPools {
  private static final Verdict TOO_SMALL = Verdict.refusal("too small for its requests");

  private RoomyPools() {}

  /** A workload that fits nowhere keeps its pools, and has the error about that. */
  public static Judged narrow(Judged judged, JudgedRegion region, Capacity capacity) {
    if (judged.pod().daemon() || judged.verdicts().stream().filter(Verdict::mayRun).count() < 2) {
      return judged;
    }
    Map<String, Seats> seats = capacity.seats(judged);
    List<Verdict> verdicts = new ArrayList<>(judged.verdicts());
    for (int i = 0; i < verdicts.size(); i++) {
      Seats there = seats.get(region.pools().get(i).name());
      if (there != null && there.perNodeAtMost() == 0) {
        verdicts.set(i, TOO_SMALL);
      }
    }
    return verdicts.stream().noneMatch(Verdict::mayRun)
        ? judged
        : new Judged(
            judged.placed(), verdicts, judged.admission(), judged.idle(), judged.surelyHasPool());
  }

  /** The finding, with a note for each pool that it leaves out for its size. */
  static Diagnostic noted(Diagnostic finding, Judged judged, JudgedRegion region) {
    Diagnostic noted = finding;
    for (int i = 0; i < judged.verdicts().size(); i++) {
      if (judged.verdicts().get(i).equals(TOO_SMALL)) {
        noted = noted.note("pool " + region.pools().get(i).name() + " is " + TOO_SMALL.reason());
      }
    }
    return noted;
  }
}
