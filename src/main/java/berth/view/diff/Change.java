package berth.view.diff;

import berth.compile.check.capacity.Seats;
import berth.model.scheduling.Setting;
import java.util.List;
import java.util.Optional;

/** One difference within a region. It does not name the region, so that equal ones can fold. */
sealed interface Change {
  /** What became of a thing. */
  enum Status {
    ADDED,
    REMOVED,
    CHANGED,
    /** It is there now, and the old revision does not compile far enough to say more. */
    UNKNOWN
  }

  /** Whether it can take something down, so that no rendering may leave it out. */
  boolean isAlert();

  /** Without the details in which regions may differ and still share an entry. */
  default Change essence() {
    return this;
  }

  record Overlay(String app, Status status) implements Change {
    @Override
    public boolean isAlert() {
      return status == Status.REMOVED;
    }
  }

  /**
   * Workloads of one app that change alike.
   *
   * @param poolsBefore empty where placement is not checked, or there is no workload
   */
  record Workloads(
      String app,
      List<String> names,
      Status status,
      List<Value> gained,
      List<Value> lost,
      Optional<List<String>> poolsBefore,
      Optional<List<String>> poolsAfter,
      Optional<Rollout> rollout)
      implements Change {
    /** Pools that stay as they were are no part of the change. */
    @Override
    public Change essence() {
      return poolsBefore.equals(poolsAfter)
          ? new Workloads(
              app, names, status, gained, lost, Optional.empty(), Optional.empty(), rollout)
          : this;
    }

    Workloads named(List<String> others) {
      return new Workloads(app, others, status, gained, lost, poolsBefore, poolsAfter, rollout);
    }

    @Override
    public boolean isAlert() {
      return status == Status.REMOVED;
    }
  }

  /**
   * A value that a workload gains or loses.
   *
   * @param inBase whether a change to the base is among the causes
   * @param rules the rules whose change is
   */
  record Value(Setting.Field field, String value, boolean inBase, List<String> rules) {}

  /** A release gets another chart, or another version of it. Both are as "name version". */
  record ChartUpgrade(String app, String release, String before, String after) implements Change {
    @Override
    public boolean isAlert() {
      return false;
    }
  }

  /** Gained and lost are labels, taints and sizes, as in "label disk=ssd". */
  record Pool(String name, Status status, List<String> gained, List<String> lost)
      implements Change {
    @Override
    public boolean isAlert() {
      return status == Status.REMOVED;
    }
  }

  /** The taints that a pool's nodes must register with, which is set outside the cluster. */
  record StartupTaints(String pool, List<String> gained, List<String> lost) implements Change {
    @Override
    public boolean isAlert() {
      return true;
    }
  }

  /**
   * A puller rolls, and each gated node is tainted until the new pod is ready there.
   *
   * @param pools empty where the region declares none
   * @param maxUnavailable how many nodes at a time
   */
  record GateCloses(
      String app, String puller, List<String> pools, String maxUnavailable, boolean certain)
      implements Change {
    @Override
    public boolean isAlert() {
      return true;
    }
  }

  /** A DaemonSet no longer runs on pools that are still there. */
  record AgentLeaves(String app, String agent, List<String> pools) implements Change {
    @Override
    public boolean isAlert() {
      return true;
    }
  }

  /** The workloads of one app of which more or fewer fit. */
  record Seating(String app, List<SeatChange> seats) implements Change {
    @Override
    public boolean isAlert() {
      return false;
    }
  }

  /** One workload's seats on one pool. */
  record SeatChange(String workload, String pool, Seats before, Seats after) {}

  /** The settings of the generated Argo CD or Flux objects, as in "prune=true". */
  record Sync(Status status, List<String> gained, List<String> lost) implements Change {
    @Override
    public boolean isAlert() {
      return status == Status.REMOVED || gained.contains("prune=true");
    }
  }

  /** A file beside the overlays, which no sync applies. */
  record File(String name, Status status) implements Change {
    @Override
    public boolean isAlert() {
      return false;
    }
  }
}
