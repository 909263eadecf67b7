package berth.model.scheduling;

import berth.diagnostic.Position;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * A setting, and who gives it.
 *
 * @param giver such as "the base" or "rule gpu of Region eu-west". It names no file or line, so
 *     that it can stand in an overlay.
 */
public record Given(Setting setting, String giver, Position position) {
  public static final String BASE = "the base";

  /** Reads the three fields, each in Kubernetes' shape. */
  public static List<Given> readAll(Node tolerations, Node selector, Node affinity, String giver) {
    List<Given> given = tolerations(tolerations, giver);
    given.addAll(selector(selector, giver));
    given.addAll(required(affinity.get(RequiredAffinity.FIELD, RequiredAffinity.TERMS), giver));
    given.addAll(preferred(affinity.get(Preference.FIELD), giver));
    return given;
  }

  public static List<Given> tolerations(Node list, String giver) {
    List<Given> given = new ArrayList<>();
    for (Node item : list.items()) {
      given.add(new Given(Toleration.read(item), giver, item.position()));
    }
    return given;
  }

  public static List<Given> selector(Node map, String giver) {
    List<Given> given = new ArrayList<>();
    for (Node.Scalar key : map.keys()) {
      Node value = map.get(key.written());
      Selection selection = new Selection(key.written(), value.isNull() ? null : value.text());
      given.add(new Given(selection, giver, key.position()));
    }
    return given;
  }

  public static List<Given> required(Node terms, String giver) {
    return terms.items().isEmpty()
        ? List.of()
        : List.of(new Given(RequiredAffinity.read(terms), giver, terms.position()));
  }

  public static List<Given> preferred(Node list, String giver) {
    List<Given> given = new ArrayList<>();
    for (Node item : list.items()) {
      given.add(new Given(Preference.read(item), giver, item.position()));
    }
    return given;
  }

  public static List<Setting> settings(List<Given> given) {
    List<Setting> settings = new ArrayList<>(given.size());
    for (Given one : given) {
      settings.add(one.setting);
    }
    return settings;
  }
}
