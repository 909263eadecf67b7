package berth.compile.check;

import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.compile.resolve.RegionPool;
import berth.inventory.CloudLabels;
import berth.model.policy.Match.Subject;
import berth.model.policy.Rule;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Scheduler;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.workload.PlatformRole;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Writes the rule that gets one install's pullers onto every pool that needs them. */
final class PullerRule {
  private final Subject subject;
  private final List<Judged> judged;
  private final List<RegionPool> pools;
  private final List<Placed> pullers = new ArrayList<>();
  private final List<Placed> placeholders = new ArrayList<>();
  private final List<SourcedSetting> onAdmission = new ArrayList<>();

  /** The pools that wait for the pullers, or that their users reach. */
  private final List<RegionPool> needed = new ArrayList<>();

  /** Those, and the ones that the pullers reach already. */
  private final List<RegionPool> targets = new ArrayList<>();

  PullerRule(Placed puller, List<Judged> judged, List<RegionPool> pools) {
    this.subject = puller.subject();
    this.judged = judged;
    this.pools = pools;
    List<Judged> install =
        judged.stream().filter(one -> Gating.sameInstall(one.placed().subject(), subject)).toList();
    for (Judged one : install) {
      if (one.placed().platformRole().isPuller()) {
        pullers.add(one.placed());
        onAdmission.addAll(one.admission().added());
      } else if (one.placed().platformRole() == PlatformRole.PLACEHOLDER
          && one.placed().workload().position().equals(puller.workload().position())) {
        // One release declares both, and its chart gives them one selector.
        placeholders.add(one.placed());
      }
    }
    for (int i = 0; i < pools.size(); i++) {
      RegionPool pool = pools.get(i);
      boolean needs =
          pool.isGated()
              && pullers.stream().anyMatch(one -> pool.awaited().contains(one.subject()));
      boolean reached = false;
      for (Judged one : install) {
        needs |= one.placed().platformRole() == PlatformRole.USER_SERVER && one.mayRunOn(i);
        reached |= one.placed().platformRole().isPuller() && one.mayRunOn(i);
      }
      if (needs) {
        needed.add(pool);
      }
      if (needs || reached) {
        targets.add(pool);
      }
    }
  }

  /** A detail that tells this remedy from those of other apps and regions. */
  String need() {
    return "the pullers of app "
        + subject.app()
        + " are needed on "
        + String.join(", ", needed.stream().map(RegionPool::name).toList());
  }

  String remedy() {
    for (SourcedSetting added : onAdmission) {
      if (!labelsFit(pullers.get(0), Placement.NONE.with(List.of(added.setting())))) {
        return "Remove "
            + added.setting().describe()
            + " from "
            + added.origin()
            + ": no rule can lift it.";
      }
    }
    if (pullers.stream().allMatch(one -> labelsFit(one, one.placement()))) {
      return "Add to `rules`:" + rule(List.of(), "tolerations: " + tolerations());
    }
    for (RegionPool pool : targets) {
      if (pool.declared().selector().isEmpty()) {
        return "Declare a label of pool " + pool.name() + ", so that a rule can name the pool.";
      }
    }
    if (!pullers.stream().allMatch(one -> labelsFit(one, lastingAffinity(one)))) {
      return "Remove the required node affinity that keeps the pullers off, from their base or its"
          + " rule: another rule could only narrow it.";
    }
    Map<String, String> labels = labelsOfTargets();
    List<String> removed =
        keysInTheWay().stream()
            .filter(key -> !labels.containsKey(key))
            .map(key -> quoted(key) + ": null")
            .toList();
    String settings =
        (labels.isEmpty()
                ? "pools: " + list(targets.stream().map(RegionPool::name).toList())
                : labels.entrySet().stream()
                    .map(label -> quoted(label.getKey()) + ": " + quoted(label.getValue()))
                    .collect(Collectors.joining(", ", "poolLabels: {", "}")))
            + (removed.isEmpty() ? "" : ", nodeSelector: {" + String.join(", ", removed) + "}")
            + ", priority: "
            + priority()
            + ", override: true";
    return (placeholders.isEmpty()
            ? "Add to `rules`:"
            : "The chart gives the placeholder the pullers' selector, so this moves it too, unless"
                + " you turn it off. Add to `rules`:")
        + rule(placeholders, settings);
  }

  /**
   * Labels to choose several imported pools by, since their names change. Any further pool that has
   * them must be reserved by the same taints. Empty if there are none such.
   */
  private Map<String, String> labelsOfTargets() {
    if (targets.size() < 2
        || !targets.stream().allMatch(pool -> pool.declared().provenance().isImported())) {
      return Map.of();
    }
    List<RegionPool> others = new ArrayList<>(pools);
    others.removeAll(targets);
    Map<String, String> labels = new TreeMap<>();
    targets
        .get(0)
        .open()
        .labels()
        .forEach(
            (key, values) -> {
              boolean common =
                  values.size() == 1
                      && !CloudLabels.isAutomatic(key)
                      && targets.stream()
                          .allMatch(pool -> pool.open().valuesOf(key).equals(values));
              if (common && others.removeIf(pool -> !pool.open().offers(key, values.get(0)))) {
                labels.put(key, values.get(0));
              }
            });
    others.removeIf(
        other ->
            !other.isGated()
                && !other.open().taints().isEmpty()
                && targets.stream()
                    .anyMatch(pool -> pool.open().taints().equals(other.open().taints())));
    return others.isEmpty() ? labels : Map.of();
  }

  /** Whether every node of the needed pools has the labels, whatever its taints. */
  private boolean labelsFit(Placed puller, Placement placement) {
    Scheduler scheduler = new Scheduler(puller.workload().pod().orElseThrow(), placement, false);
    return needed.stream()
        .map(pool -> scheduler.judge(pool.open().untainted()))
        .allMatch(verdict -> verdict.obstacles().isEmpty());
  }

  /** What its base and its rules give it, other than through {@code pools}. */
  private static List<Setting> settings(Placed placed) {
    List<Setting> settings = SourcedSetting.settings(placed.workload().given());
    placed.rules().forEach(rule -> settings.addAll(SourcedSetting.settings(rule.given())));
    return settings;
  }

  private static Placement lastingAffinity(Placed placed) {
    return Placement.NONE.with(
        settings(placed).stream()
            .filter(setting -> setting.field() == Setting.Field.REQUIRED_AFFINITY)
            .toList());
  }

  private List<Placed> moved() {
    List<Placed> moved = new ArrayList<>(pullers);
    moved.addAll(placeholders);
    return moved;
  }

  private SortedSet<String> keysInTheWay() {
    SortedSet<String> keys = new TreeSet<>();
    for (Placed placed : moved()) {
      for (Setting setting : settings(placed)) {
        if (setting instanceof Selection selection
            && !labelsFit(pullers.get(0), Placement.NONE.with(List.of(selection)))) {
          keys.add(selection.key());
        }
      }
    }
    // A single pool gives these keys values of its own.
    if (targets.size() == 1) {
      targets.get(0).declared().selector().stream()
          .filter(label -> label.values().size() == 1)
          .forEach(label -> keys.remove(label.key()));
    }
    return keys;
  }

  private long priority() {
    long highest = 0;
    for (Placed placed : moved()) {
      for (Rule rule : placed.rules()) {
        highest = Math.max(highest, rule.priority());
      }
    }
    return highest + 1;
  }

  private String tolerations() {
    Set<String> tolerations = new LinkedHashSet<>();
    for (RegionPool pool : needed) {
      for (Taint taint : pool.open().taints()) {
        tolerations.add(Exclusivity.inline(taint.toleration()));
      }
    }
    return "[" + String.join(", ", tolerations) + "]";
  }

  private String rule(List<Placed> besides, String settings) {
    List<Placed> picked = new ArrayList<>(pullers);
    picked.addAll(besides);
    boolean sharesApp =
        judged.stream()
            .map(Judged::placed)
            .anyMatch(
                one ->
                    one.app().equals(subject.app())
                        && one.platformRole().isPuller()
                        && !pullers.contains(one));
    String match = "apps: " + list(List.of(subject.app()));
    if (sharesApp) {
      match += ", namespaces: " + list(List.of(subject.workload().id().namespaceOrDefault()));
    }
    match +=
        sharesApp || !besides.isEmpty()
            ? ", names: " + list(picked.stream().map(one -> one.workload().id().name()).toList())
            : ", roles: [prePuller]";
    String stem =
        "pullers-of-" + subject.app() + (sharesApp ? "-" + subject.workload().release() : "");
    return "\n  - {name: " + quoted(unused(stem)) + ", match: {" + match + "}, " + settings + "}";
  }

  /** The rule that was printed last time may be in the policy still. */
  private String unused(String stem) {
    String name = stem;
    for (int number = 2; isTaken(name); number++) {
      name = stem + "-" + number;
    }
    return name;
  }

  private boolean isTaken(String name) {
    return judged.stream()
        .flatMap(one -> one.placed().rules().stream())
        .anyMatch(rule -> rule.title().startsWith("rule " + name + " of "));
  }

  private static String list(Collection<String> names) {
    return "[" + String.join(", ", names.stream().map(PullerRule::quoted).toList()) + "]";
  }

  /** Names and keys hold no quote, but some would read as a number or a flag. */
  private static String quoted(String name) {
    return "\"" + name + "\"";
  }
}
