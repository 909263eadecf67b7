package berth.view.diff;

/** How a change reaches a workload's pods, and what about them changes. */
record Rollout(Effect effect, Cause cause) {
  enum Effect {
    ROLLS("rolls"),
    MAY_ROLL("may roll"),
    PARTITIONED("rolls from its partition up"),
    PAUSED("rolls once it is no longer paused"),
    ON_DELETE("keeps its pods until they are deleted"),
    NEXT_RUN("takes it at the next run"),
    NEXT_LAUNCH("takes it at the next launch"),
    HOOK("takes it when the hook next runs"),
    IN_PLACE("is updated in place"),
    RECREATED("is deleted by the sync and runs again"),
    NEEDS_RECREATION("must be recreated, or the sync fails"),
    CONTROLLER("takes it as its controller decides");

    final String phrase;

    Effect(String phrase) {
      this.phrase = phrase;
    }
  }

  enum Cause {
    PLACEMENT(""),
    CONFIGURATION("the configuration that it reads at start changes"),
    BASE("its pod template changes in the base"),
    RELEASE("its Helm release changes in the base"),
    ORDER("the same placement is written differently");

    final String phrase;

    Cause(String phrase) {
      this.phrase = phrase;
    }
  }
}
