package berth.model.scheduling;

/** One value that bears on where a pod runs. */
public sealed interface Setting permits Toleration, Selection, RequiredAffinity, Preference {
  /** The pod field that holds a setting. */
  enum Field {
    TOLERATION("toleration"),
    NODE_SELECTOR("nodeSelector"),
    REQUIRED_AFFINITY("required affinity"),
    PREFERRED_AFFINITY("preferred affinity");

    private final String label;

    Field(String label) {
      this.label = label;
    }

    @Override
    public String toString() {
      return label;
    }
  }

  Field field();

  /** The field and the value, as in "nodeSelector pool=users". */
  default String describe() {
    return field() + " " + this;
  }
}
