package berth.view;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.check.capacity.Capacity;
import berth.compile.check.capacity.NodeFill;
import berth.compile.check.capacity.Seats;
import berth.compile.resolve.Decision;
import berth.compile.resolve.Decision.Outcome;
import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.model.scheduling.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** What berth found for one workload: its values, and each pool's answer. */
public final class WorkloadResult {
  /** Whether it has somewhere to run. */
  enum Status {
    PROVED,
    UNPROVED,
    NO_POOL,
    /** Some pools admit it, and none has a node large enough. */
    TOO_LARGE,
    /** It starts no pod here, and so needs no pool. */
    IDLE,
    UNSEEN,
    /** The region declares no pools. */
    UNCHECKED
  }

  /**
   * What one pool says.
   *
   * @param waits whether its pods have to wait for the pool's gate
   */
  record Answer(RegionPool pool, Verdict verdict, boolean waits, Optional<Seats> seats) {
    String reason() {
      return verdict.reason() + (waits ? ", once the gate has opened" : "");
    }
  }

  /**
   * A value that the base or a rule gives.
   *
   * @param route what carries it to a rendered chart's pod
   */
  record Value(SourcedSetting given, Outcome outcome, Optional<String> route) {
    boolean inEffect() {
      return outcome == Outcome.KEPT || outcome == Outcome.ADDED;
    }

    String source() {
      return given.origin() + route.map(one -> ", through " + one).orElse("");
    }

    /** Empty for one that is in effect. */
    String whySetAside() {
      return switch (outcome) {
        case KEPT, ADDED -> "";
        case REDUNDANT -> "it has that already";
        case OVERRIDDEN -> "overridden";
        case OUTRANKED -> "a higher priority wins";
        case YIELDED -> "the profile's choice wins";
        case WITHHELD -> "`accept` leaves the workload as it is";
      };
    }
  }

  private final RegionPlan region;
  private final AppPlan app;
  private final String label;
  private final Judged judged;
  private final Capacity capacity;
  private final List<Answer> answers = new ArrayList<>();

  WorkloadResult(RegionPlan region, AppPlan app, String label, Judged judged, Capacity capacity) {
    this.region = region;
    this.app = app;
    this.label = label;
    this.judged = judged;
    this.capacity = capacity;
    Map<String, Seats> seats = capacity.seats(judged);
    for (int i = 0; i < judged.verdicts().size(); i++) {
      RegionPool pool = region.gating().pools().get(i);
      Verdict verdict = judged.verdicts().get(i);
      answers.add(
          new Answer(
              pool,
              verdict,
              verdict.mayRun() && !passesGate(pool, judged.placed().placement().tolerations()),
              Optional.ofNullable(seats.get(pool.name()))));
    }
  }

  private static boolean passesGate(RegionPool pool, List<Toleration> tolerations) {
    return pool.gateTaints().stream()
        .allMatch(taint -> tolerations.stream().anyMatch(one -> one.tolerates(taint)));
  }

  String region() {
    return region.name();
  }

  String app() {
    return app.name();
  }

  /** Its name, which is unique in its app. */
  public String label() {
    return label;
  }

  public Placed placed() {
    return judged.placed();
  }

  /** In the order of the region's pools; empty if placement was not checked. */
  List<Answer> answers() {
    return answers;
  }

  boolean isRefusedByAll() {
    return !answers.isEmpty() && answers.stream().noneMatch(one -> one.verdict.mayRun());
  }

  Status status() {
    if (answers.isEmpty()) {
      return region.gating().pools().isEmpty() ? Status.UNCHECKED : Status.UNSEEN;
    }
    if (judged.idle() || placed().workload().isDormant()) {
      return Status.IDLE;
    }
    if (isRefusedByAll()) {
      return Status.NO_POOL;
    }
    if (answers.stream()
        .filter(one -> one.verdict.mayRun())
        .allMatch(one -> one.seats.filter(seats -> seats.perNodeAtMost() == 0).isPresent())) {
      return Status.TOO_LARGE;
    }
    return judged.surelyHasPool() && !app.unproved().contains(placed().workload())
        ? Status.PROVED
        : Status.UNPROVED;
  }

  /** Those in effect first. */
  List<Value> values() {
    List<Value> values = new ArrayList<>();
    for (Decision decision : placed().decisions()) {
      Optional<String> route =
          decision.outcome() == Outcome.ADDED
              ? app.routeOf(placed().workload(), decision.given().setting())
              : Optional.empty();
      values.add(new Value(decision.given(), decision.outcome(), route));
    }
    return values;
  }

  List<Value> values(Field field) {
    return values().stream().filter(value -> value.given.setting().field() == field).toList();
  }

  /** What several required affinities amount to; empty if there is at most one. */
  Optional<String> joinedAffinity() {
    return values(Field.REQUIRED_AFFINITY).stream().filter(Value::inEffect).count() > 1
        ? Optional.of(placed().placement().required().toString())
        : Optional.empty();
  }

  /** Empty unless berth sees them all. */
  Optional<SortedMap<String, Long>> requests() {
    return capacity.requests(judged);
  }

  /** By pool, where they are known. */
  Map<String, Seats> seats() {
    Map<String, Seats> seats = new LinkedHashMap<>();
    answers.forEach(one -> one.seats.ifPresent(count -> seats.put(one.pool.name(), count)));
    return seats;
  }

  Optional<NodeFill> fill(int pool) {
    return answers.get(pool).seats.flatMap(known -> NodeFill.of(capacity, judged, pool));
  }
}
