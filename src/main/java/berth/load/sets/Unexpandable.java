package berth.load.sets;

import berth.load.sets.ApplicationSets.Gap;

/** Ends the expansion of one of a set's generators, whose result berth cannot know. */
final class Unexpandable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Gap gap;

  Unexpandable(String reason, String remedy) {
    super(reason, null, false, false);
    this.gap = new Gap(reason, remedy);
  }

  /** For what no setting lets berth see. */
  Unexpandable(String reason) {
    this(reason, "List what it deploys under the region's `apps`, or `accept` this finding.");
  }

  Gap gap() {
    return gap;
  }
}
