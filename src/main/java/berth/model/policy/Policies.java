package berth.model.policy;

import java.util.List;

/**
 * All that a project's policy files say.
 *
 * @param regions the valid ones, by name
 * @param sharedRules the rules of every Policy, also of one that covers no region
 * @param trust how far the faults in the files let the regions be compiled
 */
public record Policies(
    List<Region> regions,
    List<WorkloadKind> kinds,
    List<Rule> sharedRules,
    List<PrePuller> sharedPrePullers,
    List<Acceptance> sharedAccept,
    Trust trust) {

  /** Compiling past a fault finds more faults, but must not report false ones. */
  public enum Trust {
    WHOLE,
    /** Some regions are missing; those that are here are complete. */
    SOME_REGIONS,
    /** Something that any region may depend on is missing. */
    NONE
  }
}
