package berth.pipeline;

import berth.compile.Plan;
import berth.diagnostic.Diagnostic;
import berth.emit.Overlays;
import berth.model.policy.Region;
import berth.render.kustomize.Base;
import java.util.List;
import java.util.SortedSet;
import java.util.function.Supplier;

/**
 * What one pass of the {@link Pipeline} read and made.
 *
 * @param declared every region that could be read, whether or not it was asked for or has a plan
 * @param policyFiles from the project root
 * @param chartFiles the charts' files and value files that were read, likewise
 * @param emit renders the plan as files, which only some commands need
 */
public record Build(
    List<Region> declared,
    List<String> policyFiles,
    SortedSet<String> chartFiles,
    List<Base> bases,
    Plan plan,
    Supplier<Overlays> emit,
    List<Diagnostic> diagnostics) {
  public Overlays overlays() {
    return emit.get();
  }
}
