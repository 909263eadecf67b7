package berth.view.diff;

import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the values that only one revision gives a workload, and whose change that is. */
final class ValueCauses {
  /** What the base or a rule gives; the rule is empty for the base. */
  private record Input(String value, String rule) {}

  private ValueCauses() {}

  static List<Change.Value> onlyIn(Deployed side, Optional<Deployed> other) {
    List<Setting> others = other.map(one -> one.placed().placement().settings()).orElse(List.of());
    // The text of a value is the same however it was spelled.
    Set<String> known = others.stream().map(Setting::describe).collect(Collectors.toSet());
    List<Setting> only =
        side.placed().placement().settings().stream()
            .filter(setting -> !known.contains(setting.describe()))
            .toList();
    if (only.isEmpty()) {
      return List.of();
    }
    Map<String, List<Input>> own = inputs(side);
    Map<String, List<Input>> theirs = other.map(ValueCauses::inputs).orElse(Map.of());
    List<Change.Value> values = new ArrayList<>();
    for (Setting setting : only) {
      List<Input> here = own.getOrDefault(slot(setting), List.of());
      List<Input> there = theirs.getOrDefault(slot(setting), List.of());
      List<Input> causes = Lists.minus(here, there);
      if (causes.isEmpty()) {
        // A value also goes because a rule that overrides or narrows it comes, and the reverse.
        causes = Lists.minus(there, here);
      }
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
    return values.stream().distinct().toList();
  }

  /** By the slot that they bear on. */
  private static Map<String, List<Input>> inputs(Deployed side) {
    Map<String, List<Input>> inputs = new HashMap<>();
    for (SourcedSetting given : side.placed().workload().given()) {
      add(inputs, given.setting(), "");
    }
    // An origin may list every pool, and stand behind a toleration for each.
    Map<String, String> rules = new HashMap<>();
    for (SourcedSetting given : side.placed().changes()) {
      // Without the region's name, the same rule in many regions folds.
      String rule =
          rules.computeIfAbsent(
              given.origin(),
              origin -> origin.replace("Region " + side.region().name(), "the region"));
      add(inputs, given.setting(), rule);
    }
    return inputs;
  }

  private static void add(Map<String, List<Input>> inputs, Setting setting, String rule) {
    inputs
        .computeIfAbsent(slot(setting), k -> new ArrayList<>())
        .add(new Input(setting.toString(), rule));
  }

  /** The same for values that replace or narrow each other. */
  private static String slot(Setting setting) {
    if (setting instanceof Selection selection) {
      return setting.field() + " " + selection.key();
    }
    return setting instanceof RequiredAffinity ? setting.field().toString() : setting.describe();
  }
}
