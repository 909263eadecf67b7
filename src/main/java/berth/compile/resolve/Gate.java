package berth.compile.resolve;

import berth.diagnostic.Position;
import berth.model.policy.Match.Subject;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;

/** A taint that stays on a new node until one puller is ready there. */
public record Gate(Subject puller, Taint taint, String origin, Position position) {
  /** Cluster Autoscaler takes a taint under this prefix for a startup taint, without any flag. */
  public static final String AUTOSCALER_PREFIX = "startup-taint.cluster-autoscaler.kubernetes.io";

  /** Whether the key itself shows that nidhogg sets it. */
  public static boolean isNidhoggs(String key) {
    return key.startsWith("nidhogg.");
  }

  /** Why a gate must not have this effect, if it is one that evicts or that does not block. */
  public static String harmOf(String effect) {
    return effect.equals(Taint.NO_EXECUTE)
        ? "a gate with the effect NoExecute would evict the users whenever the puller's pod is"
            + " replaced"
        : "a gate with the effect " + effect + " keeps no user off a node";
  }

  public SourcedSetting toleration() {
    return new SourcedSetting(taint.toleration(), origin, position);
  }
}
