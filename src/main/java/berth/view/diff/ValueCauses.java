package berth.view.diff;

import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the values that only one revision gives a workload, and whose change that is. */
final class ValueCauses {
  /** What the base or a rule gives; the rule is empty for the base. */
  private record Input(String value, String rule) {}

  private ValueCauses() {}

  static List<Change.Value> onlyIn(Deployed side, Optional<Deployed> other) {
    List<Setting> others = other.map(one -> one.placed().placement().settings()).orElse(List.of());
    List<Change.Value> values = new ArrayList<>();
    for (Setting setting : side.placed().placement().settings()) {
      if (!others.contains(setting) && others.stream().noneMatch(one -> alike(one, setting))) {
        List<Input> here = inputs(side, setting);
        List<Input> there = other.map(one -> inputs(one, setting)).orElse(List.of());
        // A value also goes because a rule that overrides or narrows it comes, and the reverse.
        List<Input> causes =
            there.containsAll(here) ? Lists.minus(there, here) : Lists.minus(here, there);
        values.add(
            new Change.Value(
                setting.field(),
                setting.toString(),
                causes.stream().anyMatch(cause -> cause.rule().isEmpty()),
                causes.stream()
                    .map(Input::rule)
                    .filter(rule -> !rule.isEmpty())
                    .distinct()
                    .toList()));
      }
    }
    return values.stream().distinct().toList();
  }

  /** The text of a value is the same however it was spelled. */
  private static boolean alike(Setting one, Setting other) {
    return one.describe().equals(other.describe());
  }

  private static List<Input> inputs(Deployed side, Setting result) {
    List<Input> inputs = new ArrayList<>();
    for (SourcedSetting given : side.placed().workload().given()) {
      if (bearsOn(given.setting(), result)) {
        inputs.add(new Input(given.setting().toString(), ""));
      }
    }
    for (SourcedSetting given : side.placed().changes()) {
      if (bearsOn(given.setting(), result)) {
        // Without the region's name, the same rule in many regions folds.
        String rule = given.origin().replace("Region " + side.region().name(), "the region");
        inputs.add(new Input(given.setting().toString(), rule));
      }
    }
    return inputs;
  }

  private static boolean bearsOn(Setting given, Setting result) {
    if (given instanceof Selection one && result instanceof Selection other) {
      return one.key().equals(other.key());
    }
    return given instanceof RequiredAffinity
        ? result instanceof RequiredAffinity
        : alike(given, result);
  }
}
