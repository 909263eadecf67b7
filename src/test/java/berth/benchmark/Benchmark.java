package berth.benchmark;

import static berth.benchmark.Stopwatch.median;

import berth.testbed.Programs;
import berth.testbed.Scratch;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Prints the tables of docs/performance.md. Run it with bin/benchmark. */
public final class Benchmark {
  private static final int RUNS = 7;
  private static final Path BERTH = Path.of("bin/berth").toAbsolutePath();

  private final Scratch scratch;
  private int folders;

  private Benchmark(Scratch scratch) {
    this.scratch = scratch;
  }

  /** What a JVM takes to start and stop. */
  public static final class Bare {
    private Bare() {}

    public static void main(String[] arguments) {}
  }

  /**
   * The arguments name the parts to run. The default is all but {@code hubs}, which is followed by
   * its two folders.
   */
  public static void main(String[] arguments) {
    Deque<String> parts =
        new ArrayDeque<>(
            arguments.length == 0
                ? List.of("targets", "growth", "commands", "charts", "cache")
                : List.of(arguments));
    Programs.command(BERTH.toString(), "--version").output();
    try (Scratch scratch = new Scratch("berth-benchmark")) {
      Benchmark benchmark = new Benchmark(scratch);
      while (!parts.isEmpty()) {
        String part = parts.pop();
        switch (part) {
          case "targets" -> benchmark.targets();
          case "growth" -> benchmark.growth();
          case "commands" -> benchmark.commands();
          case "charts" -> benchmark.charts();
          case "cache" -> new CacheBenchmark(benchmark.folder()).kustomizations();
          case "hubs" ->
              new CacheBenchmark(benchmark.folder())
                  .hubs(Path.of(parts.pop()), Path.of(parts.pop()));
          default -> throw new IllegalArgumentException("no such part: " + part);
        }
      }
    }
  }

  private Path folder() {
    return scratch.resolve("p" + folders++);
  }

  /** With no cache, since a repeat would find the renders of the first run. */
  static Programs berth(Workspace project, String line) {
    List<String> words = new ArrayList<>(List.of(BERTH.toString()));
    words.addAll(List.of(line.split(" ", -1)));
    return Programs.command(words).in(project.root()).env("BERTH_CACHE", "off");
  }

  private double compileFromNothing(Workspace project, int runs) {
    return median(runs, () -> setOverlaysAside(project), berth(project, "compile"));
  }

  /** Moved, not deleted: ext4 is slow to create files just after many were removed. */
  private void setOverlaysAside(Workspace project) {
    Programs.command("sh", "-c", "[ ! -e overlays ] || mv overlays \"$0\"", folder())
        .in(project.root())
        .output();
  }

  static void row(String format, Object... values) {
    System.out.printf(Locale.ROOT, format + "%n", values);
  }

  private void targets() {
    row("%n| Case | berth | Yardstick | Ratio | Target |%n|---|---|---|---|---|");
    Workspace fleet = Inputs.fleet(folder(), 200);
    double compiled = compileFromNothing(fleet, RUNS);
    double built =
        Stopwatch.once(
            Programs.command("sh", "-c", "ls -d overlays/*/*/ | xargs -P 2 -n 1 kustomize build")
                .in(fleet.root()));
    row(
        "| Fleet | %.2f s | %.1f s | %.0f times faster | at least 60 |",
        compiled, built, built / compiled);

    double one = compileFromNothing(Inputs.oneRegion(folder()), 21);
    double bare =
        median(21, Programs.command("java", "-cp", "target/test-classes", Bare.class.getName()));
    row(
        "| One region | %.0f ms | %.0f ms | %.1f times | at most 7 |",
        one * 1000, bare * 1000, one / bare);

    Workspace wide = Inputs.wide(folder(), 400, 0);
    Inputs.handWrittenOverlay(wide, 400);
    berth(wide, "compile").output();
    List<Double> builds = new ArrayList<>();
    for (String overlay : List.of("bases/app", "overlays/r0/app", "by-hand")) {
      builds.add(median(15, Programs.command("kustomize", "build", overlay).in(wide.root())));
    }
    double ours = builds.get(1) - builds.get(0);
    double theirs = builds.get(2) - builds.get(0);
    row("| Sync cost | +%.2f s | +%.2f s | %.2f | at most 0.6 |", ours, theirs, ours / theirs);
  }

  private void growth() {
    row("%n| Ten times the | From | Before | After | Ratio |%n|---|---|---|---|---|");
    grow("regions", 200, count -> Inputs.fleet(folder(), count));
    grow("workloads", 1000, count -> Inputs.wide(folder(), count, 10));
    grow("rules", 1000, count -> Inputs.wide(folder(), 200, count));
  }

  /** In a heap of 512 MB, which the 10,000 overlays of 2,000 regions have to fit. */
  private void grow(String what, int from, IntFunction<Workspace> input) {
    double[] seconds = new double[2];
    for (int i = 0; i < 2; i++) {
      Workspace project = input.apply(i == 0 ? from : from * 10);
      seconds[i] =
          median(
              3,
              () -> setOverlaysAside(project),
              berth(project, "compile").env("BERTH_JAVA_OPTS", "-Xmx512m"));
    }
    row(
        "| %s | %,d | %.2f s | %.2f s | %.1f |",
        what, from, seconds[0], seconds[1], seconds[1] / seconds[0]);
  }

  private void commands() {
    List<Workspace> projects =
        List.of(Inputs.platforms(folder(), 1), Inputs.platforms(folder(), 200));
    row("%n| Command | 1 region | 200 regions |%n|---|---|---|");
    row(
        "| `compile`, into an empty folder | %.2f s | %.2f s |",
        compileFromNothing(projects.get(0), 5), compileFromNothing(projects.get(1), 5));
    for (Workspace project : projects) {
      git(project, "init -q -b main && git add -A && git commit -qm start");
    }
    for (String line :
        List.of("compile", "check", "explain", "explain r0 z2jh-profiles gpu", "publish")) {
      time("`" + line + "`, with no change", projects, line, project -> {});
    }
    time(
        "`diff`, with a change in every region",
        projects,
        "diff --from HEAD~1",
        Benchmark::commitChange);
    time("`publish`, with that change", projects, "publish", Benchmark::commitChange);
    projects.forEach(Benchmark::addHistory);
    time("the same, after 50,000 commits", projects, "publish", Benchmark::commitChange);
    List<Double> inits = new ArrayList<>();
    for (int nodes : List.of(5, 5000)) {
      Workspace project =
          new Workspace(folder()).corpus("z2jh").write("nodes.json", Inputs.nodes(nodes));
      Runnable clear = () -> Programs.command("rm", "-rf", "policies").in(project.root()).output();
      inits.add(median(5, clear, berth(project, "init --nodes nodes.json")));
    }
    row("| `init`, from 5 and from 5,000 nodes | %.2f s | %.2f s |", inits.get(0), inits.get(1));
  }

  private void charts() {
    row(
        "%n| Releases | `helm template` | `check`, no rule | `compile` | `diff`, one changed"
            + " |%n|---|---|---|---|---|");
    for (int count : List.of(1, 10, 100)) {
      Workspace project = Inputs.chartApps(folder(), count);
      String each = "ls values | xargs -P 2 -I {} helm template r chart --values values/{}";
      double helm = median(3, Programs.command("sh", "-c", each).in(project.root()));
      double checked = median(3, berth(project, "check --ignore-stale"));
      project.policy("all", "tolerations: [{key: spot, operator: Exists}]");
      double compiled = compileFromNothing(project, 3);
      git(project, "init -q -b main && git add -A && git commit -qm start");
      project.write("values/0.yaml", "webhook: {nodeSelector: {disk: ssd}}");
      row(
          "| %d | %.2f s | %.2f s | %.2f s | %.2f s |",
          count, helm, checked, compiled, median(3, berth(project, "diff --from HEAD")));
    }
  }

  private static void time(
      String title, List<Workspace> projects, String line, Consumer<Workspace> prepare) {
    List<Double> seconds =
        projects.stream()
            .map(project -> median(5, () -> prepare.accept(project), berth(project, line)))
            .toList();
    row("| %s | %.2f s | %.2f s |", title, seconds.get(0), seconds.get(1));
  }

  private static void commitChange(Workspace project) {
    project.policy("change", "tolerations: [{key: k" + System.nanoTime() + ", operator: Exists}]");
    git(project, "add policies && git commit -qm change");
  }

  private static void addHistory(Workspace project) {
    String commit =
        "commit refs/heads/main\n"
            + "committer Bench <bench@example.com> %d +0000\n"
            + "data 1\n"
            + "x\n"
            + "%sM 644 inline log\n"
            + "data <<E\n"
            + "%d\n"
            + "E\n";
    String stream =
        Inputs.lines(
            50_000,
            i -> commit.formatted(1_000_000_000 + i, i == 0 ? "from refs/heads/main^0\n" : "", i));
    Programs.command("git", "fast-import", "--quiet").in(project.root()).stdin(stream).output();
    git(project, "reset -q --hard");
  }

  static void git(Workspace project, String line) {
    Programs.command("sh", "-c", "git " + line)
        .in(project.root())
        .env(
            "GIT_CONFIG_PARAMETERS",
            "'user.name=Bench' 'user.email=bench@example.com' 'gc.auto=0' 'commit.gpgsign=false'")
        .output();
  }
}
