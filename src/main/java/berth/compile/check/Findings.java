package berth.compile.check;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.workload.Workload;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the checks of one region find. */
public final class Findings {
  private final Diagnostics diagnostics;
  private final Set<Workload> unproved = new HashSet<>();
  private final SortedMap<String, SortedSet<String>> unjudged = new TreeMap<>();

  public Findings(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
  }

  /** Something that leaves the workload's proof standing. */
  public void report(Judged workload, Diagnostic finding) {
    diagnostics.within(
        workload.placed().subject()::scope,
        () -> diagnostics.add(finding.concerning(workload.placed().toString())));
  }

  /** Something after which berth cannot say that the workload runs. */
  public void disprove(Judged workload, Diagnostic finding) {
    report(workload, finding);
    unproved.add(workload.placed().workload());
  }

  /** For the summary: {@code sort} is a plural such as "pools without a size". */
  public void noData(String sort, String name) {
    unjudged.computeIfAbsent(sort, key -> new TreeSet<>()).add(name);
  }

  public Set<Workload> unproved() {
    return unproved;
  }

  public SortedMap<String, SortedSet<String>> unjudged() {
    return unjudged;
  }
}
