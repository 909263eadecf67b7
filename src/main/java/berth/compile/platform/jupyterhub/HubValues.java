package berth.compile.platform.jupyterhub;

import berth.compile.platform.Resources;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.model.scheduling.Preference;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Term;
import berth.yaml.Node;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The chart's values, and the placement that its templates make of them.
 *
 * @param holder the object that has them, to point at where a value has no line of its own
 * @param partial whether the release has more values, which berth cannot read
 */
record HubValues(Node values, Node defaults, Position holder, boolean partial) {
  static final String ORIGIN = "the chart's values";

  HubValues(Node values, Node defaults, Position holder) {
    this(values, defaults, holder, false);
  }

  HubValues asPartial() {
    return new HubValues(values, defaults, holder, true);
  }

  /** Whether values that berth cannot read may set the pods' resources. */
  boolean mayHideResources() {
    return partial || areUnread() || !get("hub.existingSecret").text().isEmpty();
  }

  /** Values that Helm has merged with the defaults already. */
  static HubValues complete(Node values, Position holder) {
    return new HubValues(values, new Node.Missing(holder), holder);
  }

  /** For a hub whose Secret berth cannot read. */
  static HubValues unread(Position holder) {
    return overDefaults(new Node.Scalar("unread", false, holder), holder);
  }

  boolean areUnread() {
    return values instanceof Node.Scalar && values.isPresent();
  }

  static HubValues overDefaults(Node values, Position holder) {
    String text = Resources.text(HubValues.class, "defaults.yaml");
    return new HubValues(
        values, YamlReader.document(Source.derivedFrom(holder.file(), text)), holder);
  }

  /** As in Helm, an explicit null removes a default. */
  Node get(String dotted) {
    Pointer path = Pointer.parse(dotted);
    Node value = values.at(path);
    return value instanceof Node.Missing ? defaults.at(path) : value;
  }

  /** A map's fields. Helm sorts written ones on their way to the hub. */
  Map<String, Node> asTheHubReads(Node map) {
    if (defaults.isNull() || map.keys().isEmpty()) {
      return map.fields();
    }
    Map<String, Node> sorted = new TreeMap<>(HelmKeyOrder::compare);
    sorted.putAll(map.fields());
    return sorted;
  }

  List<SourcedSetting> tolerations(String... lists) {
    List<SourcedSetting> given = new ArrayList<>();
    for (String list : lists) {
      given.addAll(SourcedSetting.tolerations(get(list), ORIGIN));
    }
    return located(given);
  }

  /** Helm keeps a null in it, which the API server stores as "". */
  List<SourcedSetting> selector(String dotted) {
    Node map = get(dotted);
    List<SourcedSetting> given = new ArrayList<>();
    map.textsByKey()
        .forEach(
            (key, value) ->
                given.add(
                    new SourcedSetting(new Selection(key, value), ORIGIN, map.positionOf(key))));
    return located(given);
  }

  /** The {@code matchNodePurpose} of the "core" or the "user" pods. */
  String purpose(String of) {
    return get("scheduling." + of + "Pods.nodeAffinity.matchNodePurpose").text();
  }

  /** The chart lists the purpose as one more term, so it is an alternative to the others. */
  List<SourcedSetting> required(String of, Node extraTerms) {
    List<Term> terms = new ArrayList<>(RequiredAffinity.read(extraTerms).terms());
    if (purpose(of).equals("require")) {
      terms.add(purposeTerm(of));
    }
    return terms.isEmpty() ? List.of() : located(new RequiredAffinity(terms), extraTerms);
  }

  List<SourcedSetting> preferred(String of, Node extraTerms) {
    List<SourcedSetting> given = located(SourcedSetting.preferred(extraTerms, ORIGIN));
    if (purpose(of).equals("prefer")) {
      given.addAll(located(new Preference(100, purposeTerm(of)), extraTerms));
    }
    return given;
  }

  private static Term purposeTerm(String of) {
    return Term.of(Map.of("hub.jupyter.org/node-purpose", of));
  }

  private List<SourcedSetting> located(Setting setting, Node at) {
    return located(List.of(new SourcedSetting(setting, ORIGIN, at.position())));
  }

  List<SourcedSetting> located(List<SourcedSetting> given) {
    List<SourcedSetting> moved = new ArrayList<>();
    for (SourcedSetting one : given) {
      moved.add(new SourcedSetting(one.setting(), one.origin(), locate(one.position())));
    }
    return moved;
  }

  Position locate(Position position) {
    return position.source().isFile() ? position : holder;
  }
}
