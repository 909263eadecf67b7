package berth.model.scheduling;

import berth.diagnostic.Position;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * A setting, and who gives it.
 *
 * @param origin such as "the base" or "rule gpu of Region eu-west". It names no file or line, so
 *     that it can stand in an overlay.
 */
public record SourcedSetting(Setting setting, String origin, Position position) {
  public static final String BASE = "the base";

  /** Reads the three fields, each in Kubernetes' shape. */
  public static List<SourcedSetting> readAll(
      Node tolerations, Node selector, Node affinity, String origin) {
    List<SourcedSetting> given = tolerations(tolerations, origin);
    given.addAll(selector(selector, origin));
    given.addAll(required(affinity.get(RequiredAffinity.FIELD, RequiredAffinity.TERMS), origin));
    given.addAll(preferred(affinity.get(Preference.FIELD), origin));
    return given;
  }

  public static List<SourcedSetting> tolerations(Node list, String origin) {
    List<SourcedSetting> given = new ArrayList<>();
    for (Node item : list.items()) {
      given.add(new SourcedSetting(Toleration.read(item), origin, item.position()));
    }
    return given;
  }

  public static List<SourcedSetting> selector(Node map, String origin) {
    List<SourcedSetting> given = new ArrayList<>();
    for (Node.Scalar key : map.keys()) {
      Node value = map.get(key.written());
      Selection selection = new Selection(key.written(), value.isNull() ? null : value.text());
      given.add(new SourcedSetting(selection, origin, key.position()));
    }
    return given;
  }

  public static List<SourcedSetting> required(Node terms, String origin) {
    return terms.items().isEmpty()
        ? List.of()
        : List.of(new SourcedSetting(RequiredAffinity.read(terms), origin, terms.position()));
  }

  public static List<SourcedSetting> preferred(Node list, String origin) {
    List<SourcedSetting> given = new ArrayList<>();
    for (Node item : list.items()) {
      given.add(new SourcedSetting(Preference.read(item), origin, item.position()));
    }
    return given;
  }

  public static List<Setting> settings(List<SourcedSetting> given) {
    List<Setting> settings = new ArrayList<>(given.size());
    for (SourcedSetting one : given) {
      settings.add(one.setting);
    }
    return settings;
  }

  /** What the settings amount to. */
  public static Placement placement(List<SourcedSetting> sourced) {
    return Placement.NONE.with(settings(sourced));
  }
}
