package berth.compile.platform.jupyterhub;

import berth.model.policy.PodFields;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A section's {@code extraPodSpec}. The chart writes it last, so its fields replace the chart's.
 */
record ExtraPodSpec(HubValues values, String section) {
  private static final String KEY = "extraPodSpec";

  static ExtraPodSpec ofPlaceholder(HubValues values) {
    return new ExtraPodSpec(values, "scheduling.userPlaceholder");
  }

  /** A null sets the field too: Helm keeps it, and it erases what the chart wrote. */
  boolean sets(Field field) {
    Pointer top = PodFields.STANDARD.holding(field).orElseThrow().first(1);
    return !(values.get(section).get(KEY).at(top) instanceof Node.Missing);
  }

  /** What the pod has, when the chart's other values give it this. */
  List<SourcedSetting> over(List<SourcedSetting> given) {
    List<SourcedSetting> result = new ArrayList<>(given);
    result.removeIf(one -> sets(one.setting().field()));
    result.addAll(values.located(PodFields.STANDARD.read(values.get(section).get(KEY))));
    return result;
  }

  /** The values that have the last word on a core pod's placement. */
  PodFields fields() {
    PodFields own = PodFields.STANDARD.under(Pointer.parse(section));
    PodFields extra = PodFields.STANDARD.under(Pointer.parse(section).then(KEY));
    return new PodFields(
        (sets(Field.TOLERATION) ? extra : own).tolerations(),
        (sets(Field.NODE_SELECTOR) ? extra : own).nodeSelector(),
        sets(Field.REQUIRED_AFFINITY) ? extra.nodeAffinity() : Optional.empty());
  }
}
