package berth.compile.accept;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.model.policy.Acceptance;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the entries of {@code spec.accept} have covered. Regions write to it side by side. */
final class Ledger {
  private final Map<String, List<AcceptedFinding>> byRegion = new TreeMap<>();
  private final Set<Acceptance> used = new HashSet<>();

  /**
   * Files a finding under the first of the entries that cover it.
   *
   * @param region empty for a finding that belongs to none
   */
  synchronized void file(String region, Diagnostic finding, List<Acceptance> covering) {
    used.addAll(covering);
    byRegion
        .computeIfAbsent(region, name -> new ArrayList<>())
        .add(
            new AcceptedFinding(
                finding.inRegions(region.isEmpty() ? List.of() : List.of(region)),
                covering.get(0)));
  }

  synchronized boolean isUsed(Acceptance entry) {
    return used.contains(entry);
  }

  /** An entry's findings are merged as they would be if they were shown. */
  synchronized List<AcceptedFinding> findings() {
    Map<Acceptance, Diagnostics> byEntry = new LinkedHashMap<>();
    for (List<AcceptedFinding> ofRegion : byRegion.values()) {
      for (AcceptedFinding one : ofRegion) {
        byEntry.computeIfAbsent(one.entry(), entry -> new Diagnostics()).add(one.finding());
      }
    }
    List<AcceptedFinding> merged = new ArrayList<>();
    byEntry.forEach(
        (entry, found) -> found.list().forEach(one -> merged.add(new AcceptedFinding(one, entry))));
    return merged;
  }
}
