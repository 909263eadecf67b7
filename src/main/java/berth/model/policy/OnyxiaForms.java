package berth.model.policy;

import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.Choice;
import berth.yaml.shape.Shape.MapOf;
import berth.yaml.shape.Shape.Text;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** How much of their services' placement Onyxia's users may change, in all and by role. */
public record OnyxiaForms(Mode mode, SortedMap<String, Mode> roles, Position position) {
  private static final Choice MODE = Choice.of("locked", "default", "choice");
  private static final String MODES =
      "`locked` (the default), a `default` that users may change, or a `choice` among pools.";

  static final Shape SHAPE =
      new Fields()
          .optional("mode", MODE, MODES)
          .optional(
              "roles",
              new MapOf(
                  Text.of(
                      "a role that can name a folder",
                      "[A-Za-z0-9][-A-Za-z0-9_.]*",
                      100,
                      "Use letters, digits, `-`, `_` and `.`."),
                  new Fields().optional("mode", MODE, MODES),
                  false),
              "Roles with placement of their own. Rules pick them with `profiles`.");

  /** What the launch form offers. */
  public enum Mode {
    LOCKED,
    DEFAULT,
    CHOICE
  }

  static OnyxiaForms read(Node node, Position position) {
    Mode mode = modeOf(node, Mode.LOCKED);
    SortedMap<String, Mode> roles = new TreeMap<>();
    node.get("roles").fields().forEach((role, form) -> roles.put(role, modeOf(form, mode)));
    return new OnyxiaForms(mode, roles, position);
  }

  private static Mode modeOf(Node node, Mode byDefault) {
    return Mode.valueOf(node.get("mode").textOr(byDefault.name()).toUpperCase(Locale.ROOT));
  }
}
