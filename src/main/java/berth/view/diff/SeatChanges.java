package berth.view.diff;

import berth.compile.check.capacity.Capacity;
import berth.compile.check.capacity.Seats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compares the seats of the workloads that both plans of a region have. */
record SeatChanges(Capacity before, Capacity after) {
  /** Only on pools where both have a count: a pool that comes or goes has its own entry. */
  List<Change.SeatChange> of(Deployed was, Deployed is) {
    List<Change.SeatChange> changes = new ArrayList<>();
    if (is.placed().workload().isDaemon() || is.placed().workload().isDormant()) {
      return changes;
    }
    Map<String, Seats> old = before.seats(was.judged());
    after
        .seats(is.judged())
        .forEach(
            (pool, seats) -> {
              Seats had = old.get(pool);
              if (had != null && !had.counts().equals(seats.counts())) {
                changes.add(new Change.SeatChange(is.label(), pool, had, seats));
              }
            });
    return changes;
  }
}
