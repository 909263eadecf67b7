package berth.pipeline;

import berth.compile.Plan;
import berth.compile.accept.AcceptedFinding;
import berth.diagnostic.Diagnostic;
import berth.emit.Overlays;
import berth.model.policy.Region;
import berth.render.kustomize.Base;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Supplier;

/**
 * What one pass of the {@link Pipeline} read and made.
 *
 * @param declared every region that could be read, whether or not it was asked for or has a plan
 * @param policyFiles from the project root
 * @param chartFiles the charts' files and value files that were read, likewise
 * @param onlyChecked the regions with an entry that need no file of berth's
 * @param partlySeen the regions whose trees have files that berth has not read
 * @param emit renders the plan as files, which only some commands need
 * @param diagnostics without those that {@code spec.accept} covers
 */
public record Build(
    List<Region> declared,
    List<String> policyFiles,
    SortedSet<String> chartFiles,
    List<Base> bases,
    Set<String> onlyChecked,
    Set<String> partlySeen,
    Plan plan,
    Supplier<Overlays> emit,
    List<Diagnostic> diagnostics,
    List<AcceptedFinding> accepted) {
  /** The files of {@code poolsFrom} that were read, from the project root. */
  public List<String> poolFiles() {
    return declared.stream().flatMap(region -> region.poolSources().files().stream()).toList();
  }

  public Overlays overlays() {
    return emit.get();
  }
}
