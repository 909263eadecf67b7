package berth.compile.platform.jupyterhub;

import berth.compile.platform.Survey;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * JupyterHub's {@code group_overrides}. A user gets the entries of all their groups, in the order
 * of the entries' keys, before any profile.
 */
final class GroupOverrides {
  /** Starts the name that a match's {@code profiles} knows an entry by. */
  static final String NAME = "group=";

  /** Starts the origin of every value that an entry sets. */
  static final String ORIGIN = "group override ";

  static final String TRAIT = "group_overrides";
  private static final String OVERRIDE = "spawner_override";
  private static final int MOST_COMBINATIONS = 64;

  /** Compares the last entries first, as they have the last word. */
  private static final Comparator<List<String>> BY_LAST_ENTRIES =
      Comparator.comparing(
          keys -> keys.stream().sorted(Comparator.reverseOrder()).toArray(String[]::new),
          Arrays::compare);

  private final Node entries;

  /** For each entry that matters, the places that it sets. */
  private final Map<String, Set<List<String>>> places = new TreeMap<>();

  /** The entries that bear on placement, or that a rule names. */
  private final Set<String> placing = new HashSet<>();

  private final List<List<String>> combinations;

  GroupOverrides(HubValues values, ChartVersion version, Spawner spawner, Survey survey) {
    Node own = values.get("hub.config.KubeSpawner." + TRAIT);
    Node configured = own.isPresent() ? own : values.get("hub.config.Spawner." + TRAIT);
    entries = version.hasGroupOverrides() ? configured : new Node.Missing(values.holder());
    Map<String, List<String>> byGroup = new TreeMap<>();
    for (Map.Entry<String, Node> entry : entries.fields().entrySet()) {
      String key = entry.getKey();
      IgnoredOverrides.warn(entry.getValue(), OVERRIDE, ORIGIN + key, values, survey);
      boolean named = isNamed(key, survey);
      Node override = entry.getValue().get(OVERRIDE);
      survey.diagnostics().addAll(spawner.with(override, ORIGIN + key).invalidAmounts());
      if (named || spawner.changesPlacement(override)) {
        placing.add(key);
      }
      if (placing.contains(key) || Spawner.changesResources(override)) {
        places.put(key, placesOf(key, named));
        for (String group : entry.getValue().get("groups").texts()) {
          byGroup.computeIfAbsent(group, unused -> new ArrayList<>()).add(key);
        }
      }
    }
    Set<List<String>> ofOneGroup = new LinkedHashSet<>();
    byGroup.values().forEach(keys -> ofOneGroup.add(effective(keys)));
    Set<List<String>> all = unions(ofOneGroup);
    if (all.size() > ofOneGroup.size() + MOST_COMBINATIONS) {
      UnseenConfig.warnOfCombinations(MOST_COMBINATIONS, values.holder(), survey);
      all = ofOneGroup;
    }
    combinations = all.stream().sorted(BY_LAST_ENTRIES).toList();
  }

  private static boolean isNamed(String key, Survey survey) {
    return survey.profileGlobs().stream()
        .anyMatch(glob -> glob.toString().startsWith(NAME) && glob.matches(NAME + key));
  }

  private Set<List<String>> placesOf(String key, boolean named) {
    // No other entry can stand in for one that a rule names.
    Set<List<String>> set = new HashSet<>(named ? Set.of(List.of(NAME + key)) : Set.of());
    for (String trait : Spawner.TRAITS) {
      addPlaces(entries.get(key, OVERRIDE, trait), List.of(trait), set);
    }
    return set;
  }

  private static void addPlaces(Node value, List<String> path, Set<List<String>> set) {
    if (value.fields().isEmpty() && !(value instanceof Node.Missing)) {
      // An empty dict is merged, so it replaces nothing.
      set.add(value instanceof Node.Mapping ? under(path, "") : path);
    }
    value.fields().forEach((key, field) -> addPlaces(field, under(path, key), set));
  }

  private static List<String> under(List<String> path, String key) {
    List<String> longer = new ArrayList<>(path);
    longer.add(key);
    return longer;
  }

  /** What users of several groups get. It stops early when there are too many. */
  private Set<List<String>> unions(Set<List<String>> ofOneGroup) {
    Set<List<String>> all = new HashSet<>(ofOneGroup);
    for (List<String> group : ofOneGroup) {
      for (List<String> others : List.copyOf(all)) {
        Set<String> both = new HashSet<>(others);
        both.addAll(group);
        all.add(effective(both));
      }
      if (all.size() > ofOneGroup.size() + MOST_COMBINATIONS) {
        break;
      }
    }
    return all;
  }

  /** The entries in their order, without those whose every value a later one replaces. */
  private List<String> effective(Collection<String> keys) {
    List<String> kept = new ArrayList<>();
    Set<List<String>> replaced = new HashSet<>();
    for (String key : new TreeSet<>(keys).descendingSet()) {
      Set<List<String>> own = places.getOrDefault(key, Set.of());
      if (!own.stream().allMatch(place -> isWithin(place, replaced))) {
        kept.add(0, key);
        replaced.addAll(own);
      }
    }
    return kept;
  }

  private static boolean isWithin(List<String> place, Set<List<String>> places) {
    for (int length = 1; length <= place.size(); length++) {
      if (places.contains(place.subList(0, length))) {
        return true;
      }
    }
    return false;
  }

  /**
   * The sets of entries that users can get. A user's own is the last in this list of which they
   * have every entry.
   */
  List<List<String>> combinations() {
    return combinations;
  }

  /** Without the entries that change only resources. */
  List<String> placing(List<String> keys) {
    return keys.stream().filter(placing::contains).toList();
  }

  Spawner apply(Spawner spawner, List<String> keys) {
    Spawner next = spawner;
    for (String key : keys) {
      next = next.with(entries.get(key, OVERRIDE), ORIGIN + key);
    }
    return next;
  }
}
