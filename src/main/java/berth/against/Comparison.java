package berth.against;

import berth.against.ComparedRegion.ComparedPool;
import berth.compile.Plan;
import berth.compile.Plan.RegionPlan;
import berth.compile.accept.AcceptedFinding;
import berth.compile.accept.Acceptor;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.inventory.found.PoolText;
import berth.inventory.input.ClusterFiles;
import berth.model.policy.Policies;
import berth.model.policy.Region;
import berth.pipeline.Build;
import berth.view.Report;
import berth.view.Style;
import berth.yaml.Nodes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code check --against}: a project's regions, judged on the pools of other files. Placement stays
 * what the declared pools give, as that is what is deployed.
 */
public final class Comparison {
  private static final int MOST_NAMES = 5;

  private final Build declared;
  private final ClusterFiles files;
  private final Map<String, ComparedRegion> regions = new LinkedHashMap<>();
  private final List<Diagnostic> diagnostics;
  private final List<AcceptedFinding> accepted;

  /** {@code cluster} chooses among the clusters that the files define. */
  public Comparison(Build declared, ClusterFiles files, Optional<String> cluster, Instant now) {
    this.declared = declared;
    this.files = files;
    Diagnostics all = new Diagnostics();
    for (RegionPlan region : chosen(declared.plan().regions(), cluster)) {
      Diagnostics found = new Diagnostics();
      Region written =
          declared.declared().stream()
              .filter(one -> one.name().equals(region.name()))
              .findFirst()
              .orElseThrow();
      regions.put(
          region.name(),
          ComparedRegion.of(
              written, region, files, files.definitionsOf(cluster, region.name()), now, found));
      found.forEach((one, scope) -> all.add(one.inRegions(List.of(region.name()))));
    }
    Acceptor acceptor =
        new Acceptor(
            new Policies(
                declared.declared(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Policies.Trust.WHOLE));
    // The entries for other findings are used by the check on the declared pools.
    diagnostics =
        acceptor.shown(all, plan()).stream()
            .filter(one -> one.code() != Code.UNUSED_ACCEPT)
            .toList();
    accepted = Stream.concat(declared.accepted().stream(), acceptor.accepted().stream()).toList();
  }

  /** Nothing but a cluster's name can tell which of several regions a file is about. */
  private List<RegionPlan> chosen(List<RegionPlan> all, Optional<String> cluster) {
    if (all.size() <= 1) {
      return all;
    }
    List<RegionPlan> named =
        all.stream().filter(region -> files.hasCluster(region.name())).toList();
    boolean ofOneCluster =
        !files.nodes().isEmpty()
            || files.definitions().stream()
                .anyMatch(
                    file ->
                        file.importable()
                            && file.pools().stream().anyMatch(pool -> pool.cluster().isEmpty()));
    boolean anyOther =
        files.definitions().stream()
            .flatMap(file -> file.pools().stream())
            .anyMatch(
                pool ->
                    !pool.cluster().isEmpty()
                        && named.stream().noneMatch(region -> pool.isIn(region.name())));
    if (named.isEmpty() || anyOther || cluster.isPresent() || (ofOneCluster && named.size() > 1)) {
      throw new Failure(
          Code.USAGE,
          "the project has several regions, and the files do not say which they are about",
          "Name it with `--region`: "
              + Words.some(all.stream().map(RegionPlan::name).toList(), MOST_NAMES)
              + ".");
    }
    return named;
  }

  private Plan plan() {
    return new Plan(
        declared.plan().regions().stream()
            .map(
                one ->
                    regions.containsKey(one.name())
                        ? Objects.requireNonNull(regions.get(one.name())).plan()
                        : one)
            .toList());
  }

  /** The build, with the verdicts of the files' pools and the findings of both judgements. */
  public Build build() {
    List<Diagnostic> all = new ArrayList<>(declared.diagnostics());
    all.addAll(diagnostics);
    return new Build(
        declared.declared(),
        declared.policyFiles(),
        declared.chartFiles(),
        declared.bases(),
        declared.onlyChecked(),
        declared.partlySeen(),
        plan(),
        declared.emit(),
        all,
        accepted);
  }

  /** The check's summary, after what was compared. */
  public Report before(Report summary) {
    return new Report() {
      @Override
      public String text(Style style) {
        StringBuilder text = new StringBuilder();
        regions.forEach((name, region) -> text.append(lines(name, region)));
        List<String> others =
            declared.plan().regions().stream()
                .map(RegionPlan::name)
                .filter(name -> !regions.containsKey(name))
                .toList();
        if (!others.isEmpty()) {
          text.append(
              "Regions that are not in the files, judged as declared: "
                  + Words.some(others, MOST_NAMES)
                  + ".\n");
        }
        return text + summary.text(style);
      }

      @Override
      public Map<String, Object> json() {
        Map<String, Object> json = new LinkedHashMap<>(summary.json());
        json.put(
            "against",
            Nodes.map(
                "files",
                files.names(),
                "regions",
                regions.values().stream().map(Comparison::valueOf).toList()));
        return json;
      }
    };
  }

  private String lines(String name, ComparedRegion region) {
    List<String> counts = new ArrayList<>();
    for (String state : List.of("same", "different", "gone", "undeclared")) {
      List<String> pools = named(region, state);
      if (!pools.isEmpty()) {
        counts.add(
            Words.count(pools.size(), "pool")
                + " "
                + (state.equals("same")
                    ? "as declared"
                    : state + " (" + Words.some(pools, MOST_NAMES) + ")"));
      }
    }
    List<String> lines =
        new ArrayList<>(
            List.of(
                name
                    + " against "
                    + Words.some(files.names(), 3)
                    + ": "
                    + (counts.isEmpty() ? "no pool" : String.join(", ", counts))
                    + "."));
    if (!named(region, "unseen").isEmpty()) {
      lines.add(
          "Pools that are not in the files, judged as declared: "
              + Words.some(named(region, "unseen"), MOST_NAMES)
              + ".");
    }
    if (region.pods() > 0) {
      lines.add(
          "Read "
              + Words.count(region.nodes(), "node")
              + " and "
              + Words.count(region.pods(), "pod")
              + ", "
              + region.strays()
              + " of them outside the plan.");
    }
    return lines.stream().map(line -> Words.printable(line) + "\n").collect(Collectors.joining());
  }

  private static List<String> named(ComparedRegion region, String state) {
    return region.pools().stream()
        .filter(pool -> pool.state().equals(state))
        .map(pool -> pool.counterpart().name())
        .toList();
  }

  private static Map<String, Object> valueOf(ComparedRegion region) {
    return Nodes.map(
        "name",
        region.plan().name(),
        "pools",
        region.pools().stream().map(Comparison::valueOf).toList(),
        "nodes",
        region.nodes(),
        "pods",
        region.pods(),
        "podsOutsideThePlan",
        region.strays());
  }

  private static Map<String, Object> valueOf(ComparedPool pool) {
    Map<String, String> taken = new TreeMap<>();
    pool.taken()
        .forEach((resource, amount) -> taken.put(resource, PoolText.amount(resource, amount)));
    return Nodes.map(
        "name",
        pool.counterpart().name(),
        "state",
        pool.state(),
        "nodes",
        pool.counterpart().nodes().size(),
        "differences",
        pool.differences(),
        "reserved",
        taken);
  }
}
