package berth.compile.patch;

import berth.model.policy.PodFields;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.Term;
import berth.model.scheduling.Toleration;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes changes of placement into a pod's fields, wherever those are. */
public final class PlacementPatch {
  private PlacementPatch() {}

  /** Whether the fields can hold the setting. Required affinity can stand in for a selector. */
  public static boolean canHold(PodFields fields, Setting setting) {
    return fields.holding(setting.field()).isPresent()
        || (setting instanceof Selection && fields.nodeAffinity().isPresent());
  }

  /** Writes the changes, all of which the fields can hold. */
  public static void write(Patch patch, PodFields fields, List<Setting> changes) {
    List<Object> tolerations = new ArrayList<>();
    List<Object> preferred = new ArrayList<>();
    Map<String, String> selector = new TreeMap<>();
    RequiredAffinity required = RequiredAffinity.NONE;
    for (Setting change : changes) {
      if (change instanceof Toleration toleration) {
        tolerations.add(toleration.toValue());
      } else if (change instanceof Preference preference) {
        preferred.add(preference.toValue());
      } else if (change instanceof RequiredAffinity affinity) {
        required = required.and(affinity);
      } else if (change instanceof Selection selection && selection.value() != null) {
        selector.put(selection.key(), selection.value());
      }
    }
    if (!tolerations.isEmpty()) {
      patch.append(fields.tolerations().orElseThrow(), tolerations);
    }
    if (fields.nodeSelector().isPresent()) {
      writeSelector(patch, fields.nodeSelector().get(), selector, changes);
    } else if (!selector.isEmpty()) {
      required = required.and(new RequiredAffinity(List.of(Term.of(selector))));
    }
    if (!required.isEmpty()) {
      require(
          patch,
          fields.nodeAffinity().orElseThrow().then(RequiredAffinity.FIELD, RequiredAffinity.TERMS),
          required);
    }
    if (!preferred.isEmpty()) {
      patch.append(fields.nodeAffinity().orElseThrow().then(Preference.FIELD), preferred);
    }
  }

  private static void writeSelector(
      Patch patch, Pointer field, Map<String, String> selector, List<Setting> changes) {
    for (Setting change : changes) {
      if (change instanceof Selection selection && selection.value() == null) {
        patch.remove(field.then(selection.key()));
      }
    }
    if (!selector.isEmpty()) {
      patch.putAll(field, selector);
    }
  }

  /** ANDs the affinity with the list of terms at this path. */
  public static void require(Patch patch, Pointer terms, RequiredAffinity affinity) {
    RequiredAffinity before = RequiredAffinity.read(patch.result().at(terms));
    RequiredAffinity after = before.and(affinity);
    if (!after.terms().equals(before.terms())) {
      patch.put(terms, after.toValue());
    }
  }
}
