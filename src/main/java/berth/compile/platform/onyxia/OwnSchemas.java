package berth.compile.platform.onyxia;

import berth.compile.platform.Delivery;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.model.workload.Workload;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Checks that berth can build on a placement schema of the operator's. */
final class OwnSchemas {
  /** They limit a selector as a whole, so with berth's keys it might refuse every launch. */
  private static final List<String> CONSTRAINTS =
      List.of(
          "allOf",
          "anyOf",
          "oneOf",
          "not",
          "if",
          "enum",
          "dependencies",
          "patternProperties",
          "propertyNames",
          "minProperties",
          "maxProperties");

  private OwnSchemas() {}

  static void check(SchemaFile file, Node schema, Delivery delivery) {
    Position position = delivery.app().position();
    SortedSet<String> references = new TreeSet<>();
    Nodes.walk(
        schema,
        (path, node) -> {
          String key = path.isEmpty() ? "" : path.get(path.size() - 1);
          // berth writes its own `items`, so what the operator's refer to is of no account.
          if ((key.equals("$ref") || key.equals("overwriteSchemaWith"))
              && !path.get(0).equals("items")) {
            references.add(key);
          }
        });
    for (String keyword : references) {
      delivery
          .diagnostics()
          .add(
              Diagnostic.of(
                  Code.HIDDEN_VALUES,
                  position,
                  file + " takes placement from elsewhere through `" + keyword + "`",
                  "Write what it refers to into the schema itself."));
    }
    if (file.name().equals(SchemaFile.TOLERATIONS)) {
      return;
    }
    for (String keyword : CONSTRAINTS) {
      if (schema.get(keyword).isPresent()) {
        delivery
            .diagnostics()
            .add(
                Diagnostic.of(
                    Code.CANNOT_PLACE,
                    position,
                    file + " has `" + keyword + "`, which might refuse the policy's selector",
                    "Describe each label under `properties`. For combinations of labels, declare"
                        + " pools and use the mode `choice`."));
      }
    }
  }

  /** Warns of the labels that berth keeps, and whose values the form works out for each user. */
  static void checkComputed(SchemaFile file, Node written, Workload service, Delivery delivery) {
    written
        .get("properties")
        .fields()
        .forEach(
            (key, property) -> {
              if (Schemas.isComputed(property)) {
                delivery.reportUnseen(
                    delivery.placed(service),
                    Diagnostic.of(
                        Code.UNSEEN_PLACEMENT,
                        delivery.app().position(),
                        file.name()
                            + " takes the label `"
                            + key
                            + "` from `overwriteDefaultWith`, whose value berth cannot see",
                        "The pool checks use its `default`. To fix the value, set the label in"
                            + " a rule."));
              }
            });
  }
}
