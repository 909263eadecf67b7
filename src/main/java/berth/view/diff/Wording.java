package berth.view.diff;

import berth.diagnostic.Words;
import berth.view.diff.Change.Status;
import berth.view.diff.Diff.Entry;
import berth.view.diff.Rollout.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A diff's sentences, for text, Markdown and HTML. Users' text all goes through {@code quote}. */
record Wording(Diff diff, UnaryOperator<String> quote) {
  private static final int SHORT_COMMIT = 10;
  private static final int LONGEST_QUOTE = 500;

  enum Mark {
    GAINED,
    LOST,
    NOTE
  }

  record Line(Mark mark, String text) {}

  String title() {
    Origin origin = diff.origin();
    String commit = origin.commit().substring(0, SHORT_COMMIT);
    return "Placement since "
        + (origin.commit().startsWith(origin.ref()) ? "" : cut(origin.ref()) + " at ")
        + quote.apply(commit);
  }

  /** What a reader must know when the old revision has no plan of its own. */
  Optional<String> caveat() {
    Origin origin = diff.origin();
    String broken = "That commit does not compile: " + cut(origin.error()) + ". ";
    return switch (origin.state()) {
      case COMPILED -> Optional.empty();
      case NO_PROJECT -> Optional.of("That commit has no region, so everything is new.");
      case ANCESTOR ->
          Optional.of(
              broken
                  + "This compares with "
                  + quote.apply(origin.compared().substring(0, SHORT_COMMIT))
                  + ", the last before it without errors.");
      case BROKEN ->
          Optional.of(
              broken
                  + "Regions that have no plan there are shown as they are now, and what is"
                  + " deployed may differ from either side.");
    };
  }

  private String cut(String text) {
    return quote.apply(
        text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text);
  }

  String summary() {
    long regions =
        diff.entries().stream().flatMap(entry -> entry.regions().stream()).distinct().count();
    if (regions == 0) {
      return "No change in " + Words.count(diff.regionCount(), "region") + ".";
    }
    long workloads = 0;
    long rolling = 0;
    for (Entry entry : diff.entries()) {
      if (entry.change() instanceof Change.Workloads change && change.status() != Status.UNKNOWN) {
        int count = change.names().size() * entry.regions().size();
        workloads += count;
        rolling +=
            change.rollout().filter(one -> one.effect() == Effect.ROLLS).isPresent() ? count : 0;
      }
    }
    return regions
        + " of "
        + Words.count(diff.regionCount(), "region")
        + " affected: "
        + Words.count(workloads, "workload")
        + " changed, "
        + rolling
        + " will roll.";
  }

  /** The entry's regions and what happens there, with at most so many names in a list. */
  String heading(Entry entry, int most) {
    boolean all = entry.regions().size() == diff.regionCount() && diff.regionCount() > 3;
    String regions =
        all && !(entry.change() instanceof Change.Overlay)
            ? "all " + diff.regionCount() + " regions"
            : names(entry.regions(), most);
    return regions + ": " + subject(entry.change(), most);
  }

  String subject(Change change, int most) {
    if (change instanceof Change.Overlay overlay) {
      String name = "overlay " + quote.apply(overlay.app()) + state(overlay.status());
      return overlay.isAlert() ? name + "; a sync may delete the app and its volumes" : name;
    } else if (change instanceof Change.Workloads workloads) {
      return quote.apply(workloads.app())
          + ": "
          + names(workloads.names(), most)
          + state(workloads.status());
    } else if (change instanceof Change.ChartUpgrade chart) {
      return quote.apply(chart.app())
          + ": the chart of "
          + quote.apply(chart.release())
          + " goes from "
          + quote.apply(chart.before())
          + " to "
          + quote.apply(chart.after());
    } else if (change instanceof Change.Pool pool) {
      return "pool " + quote.apply(pool.name()) + state(pool.status());
    } else if (change instanceof Change.StartupTaints taints) {
      return "the startup taints of pool "
          + quote.apply(taints.pool())
          + " change; set them on its nodes and in the autoscaler"
          + (taints.lost().isEmpty()
              ? ""
              : ", since a node that still registers with an old one may never open");
    } else if (change instanceof Change.GateCloses gate) {
      return gate(gate, most);
    } else if (change instanceof Change.AgentLeaves agent) {
      return "the node agent "
          + quote.apply(agent.agent())
          + " in "
          + quote.apply(agent.app())
          + " loses "
          + (agent.pools().size() == 1 ? "pool " : "pools ")
          + names(agent.pools(), most);
    } else if (change instanceof Change.Seating seating) {
      return quote.apply(seating.app()) + ": seats change";
    } else if (change instanceof Change.Sync sync) {
      return "sync objects" + state(sync.status());
    }
    Change.File file = (Change.File) change;
    return quote.apply(file.name())
        + state(file.status())
        + "; no overlay applies this file, so update its program yourself";
  }

  private String gate(Change.GateCloses gate, int most) {
    String pace =
        switch (gate.maxUnavailable()) {
          case "100%" -> " all at once";
          case "0", "0%" -> "";
          default -> " " + quote.apply(gate.maxUnavailable()) + " at a time";
        };
    return "gated nodes"
        + (gate.pools().isEmpty() ? "" : " of " + names(gate.pools(), most))
        + (gate.certain() ? " will close" : " may close")
        + pace
        + ", until the new pod of "
        + quote.apply(gate.puller())
        + " in "
        + quote.apply(gate.app())
        + " is ready on each";
  }

  private static String state(Status status) {
    return switch (status) {
      case ADDED -> " (new)";
      case REMOVED -> " (removed)";
      case CHANGED -> "";
      case UNKNOWN -> " (as it is now)";
    };
  }

  List<Line> lines(Change change) {
    if (change instanceof Change.Workloads workloads) {
      List<Line> lines = marked(workloads.gained(), workloads.lost(), this::value);
      pools(workloads).ifPresent(pools -> lines.add(new Line(Mark.NOTE, "pools: " + pools)));
      if (workloads.status() == Status.CHANGED) {
        lines.add(
            new Line(Mark.NOTE, workloads.rollout().map(Wording::rollout).orElse("does not roll")));
      }
      return lines;
    } else if (change instanceof Change.Pool pool) {
      return marked(pool.gained(), pool.lost(), quote);
    } else if (change instanceof Change.StartupTaints taints) {
      return marked(taints.gained(), taints.lost(), quote);
    } else if (change instanceof Change.Sync sync) {
      return marked(sync.gained(), sync.lost(), quote);
    } else if (change instanceof Change.Seating seating) {
      return seating.seats().stream().map(one -> new Line(Mark.NOTE, seats(one))).toList();
    }
    return List.of();
  }

  private String seats(Change.SeatChange change) {
    return "%s on %s: %s -> %s, limited by %s"
        .formatted(
            quote.apply(change.workload()),
            quote.apply(change.pool()),
            change.before().counts(),
            change.after().counts(),
            quote.apply(change.after().limitedBy()));
  }

  private static <T> List<Line> marked(List<T> gained, List<T> lost, Function<T, String> word) {
    List<Line> lines = new ArrayList<>();
    lost.forEach(one -> lines.add(new Line(Mark.LOST, word.apply(one))));
    gained.forEach(one -> lines.add(new Line(Mark.GAINED, word.apply(one))));
    return lines;
  }

  private String value(Change.Value value) {
    List<String> causes = new ArrayList<>(value.inBase() ? List.of("the base") : List.of());
    value.rules().forEach(rule -> causes.add(quote.apply(rule)));
    return value.field()
        + " "
        + quote.apply(value.value())
        + (causes.isEmpty() ? "" : " (" + String.join(", ", causes) + ")");
  }

  private Optional<String> pools(Change.Workloads change) {
    Optional<String> before = change.poolsBefore().map(this::poolNames);
    Optional<String> after = change.poolsAfter().map(this::poolNames);
    if (change.status() != Status.CHANGED) {
      return after.or(() -> before);
    }
    return before.equals(after)
        ? after.map(pools -> pools + ", as before")
        : Optional.of(before.orElse("not checked") + " -> " + after.orElse("not checked"));
  }

  private String poolNames(List<String> pools) {
    return pools.isEmpty() ? "none" : names(pools, Integer.MAX_VALUE);
  }

  private static String rollout(Rollout rollout) {
    String why = rollout.cause().phrase;
    return rollout.effect().phrase + (why.isEmpty() ? "" : ": " + why);
  }

  private String names(List<String> names, int most) {
    return Words.some(names.stream().map(quote).toList(), most);
  }
}
