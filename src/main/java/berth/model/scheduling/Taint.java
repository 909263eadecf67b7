package berth.model.scheduling;

/** A node's taint. The value may be empty. */
public record Taint(String key, String value, String effect) {
  public static final String NO_SCHEDULE = "NoSchedule";
  public static final String NO_EXECUTE = "NoExecute";
  public static final String PREFER_NO_SCHEDULE = "PreferNoSchedule";

  /** Whether the key is one that nidhogg or the Node Readiness Controller sets and removes. */
  public static boolean isKnownGate(String key) {
    return key.startsWith("nidhogg.") || key.startsWith("readiness.k8s.io/");
  }

  public boolean keepsPodsOff() {
    return !effect.equals(PREFER_NO_SCHEDULE);
  }

  /** The narrowest toleration for this taint. */
  public Toleration toleration() {
    return new Toleration(
        key, value.isEmpty() ? Toleration.EXISTS : Toleration.EQUAL, value, effect, null);
  }

  /** As one line of YAML. */
  public String inline() {
    return "{key: \""
        + key
        + "\", "
        + (value.isEmpty() ? "" : "value: \"" + value + "\", ")
        + "effect: "
        + effect
        + "}";
  }

  /** As {@code kubectl taint} takes it. */
  @Override
  public String toString() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
