package berth.model.scheduling;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The fields of a pod that say where it may run. */
public record Placement(
    List<Toleration> tolerations,
    SortedMap<String, String> nodeSelector,
    RequiredAffinity required,
    List<Preference> preferred) {

  public static final Placement NONE =
      new Placement(List.of(), Collections.emptySortedMap(), RequiredAffinity.NONE, List.of());

  /** With the settings applied in order. */
  public Placement with(List<? extends Setting> settings) {
    if (settings.isEmpty()) {
      return this;
    }
    List<Toleration> newTolerations = new ArrayList<>(tolerations);
    SortedMap<String, String> newSelector = new TreeMap<>(nodeSelector);
    RequiredAffinity newRequired = required;
    List<Preference> newPreferred = new ArrayList<>(preferred);
    for (Setting setting : settings) {
      if (setting instanceof Toleration toleration) {
        newTolerations.add(toleration);
      } else if (setting instanceof Selection selection) {
        if (selection.value() == null) {
          newSelector.remove(selection.key());
        } else {
          newSelector.put(selection.key(), selection.value());
        }
      } else if (setting instanceof RequiredAffinity affinity) {
        newRequired = newRequired.and(affinity);
      } else {
        newPreferred.add((Preference) setting);
      }
    }
    return new Placement(newTolerations, newSelector, newRequired, newPreferred);
  }

  /** Every value, field by field. */
  public List<Setting> settings() {
    List<Setting> settings = new ArrayList<>(tolerations);
    for (Map.Entry<String, String> label : nodeSelector.entrySet()) {
      settings.add(new Selection(label.getKey(), label.getValue()));
    }
    if (!required.isEmpty()) {
      settings.add(required);
    }
    settings.addAll(preferred);
    return settings;
  }

  /** Whether it already gives what the setting asks for. */
  public boolean has(Setting setting) {
    if (setting instanceof Toleration toleration) {
      return toleration.isAmong(tolerations);
    } else if (setting instanceof Selection selection) {
      return Objects.equals(nodeSelector.get(selection.key()), selection.value());
    } else if (setting instanceof RequiredAffinity affinity) {
      return required.and(affinity).equals(required);
    }
    return preferred.contains(setting);
  }

  /** The labels that decide whether a node will do. */
  public Set<String> labelKeys() {
    Set<String> keys = new TreeSet<>(nodeSelector.keySet());
    for (Term term : required.terms()) {
      for (Requirement requirement : term.labels()) {
        keys.add(requirement.key());
      }
    }
    return keys;
  }

  /** Whether the selector or a required term asks for this value by name. */
  public boolean names(String key, String value) {
    for (Term term : required.terms()) {
      for (Requirement one : term.labels()) {
        if (one.key().equals(key) && one.operator().equals(Requirement.IN) && one.accepts(value)) {
          return true;
        }
      }
    }
    return value.equals(nodeSelector.get(key));
  }
}
