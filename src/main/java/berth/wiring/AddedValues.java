package berth.wiring;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.render.Manifest;
import berth.render.helm.ValueLayers;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;

/** Turns berth's edits of an Application's inline values into the content of a value file. */
final class AddedValues {
  private AddedValues() {}

  /** Missing if there are none. Throws a {@link Failure} where a file cannot have their effect. */
  static Node of(Manifest application, Node planned, Pointer source) {
    Node before = application.node().at(source).get("helm");
    Node after = planned.at(source).get("helm");
    if (!Differences.between(before.get("parameters"), after.get("parameters")).isEmpty()) {
      throw refusal(
          application,
          "only a parameter can remove a value, and no patch reaches this Application",
          "Remove that value from its value files, or exclude its workloads.");
    }
    Node own = before.get("valuesObject");
    Node wanted = after.get("valuesObject");
    Node added = new Node.Missing(own.position());
    for (Pointer changed : Differences.between(own, wanted)) {
      Pointer path = ValueLayers.outermostList(wanted, changed).orElse(changed);
      if (!(own.at(path) instanceof Node.Missing) && path.length() > 0) {
        throw refusal(
            application,
            "its inline value `"
                + path.dotted()
                + "` outranks a value file, and no patch reaches this Application",
            "Move that value into a value file, or exclude its workloads.");
      }
      added = Nodes.with(added, path, wanted.at(path));
    }
    return added;
  }

  private static Failure refusal(Manifest application, String reason, String remedy) {
    return new Failure(
        Code.CANNOT_PLACE,
        application.node().position(),
        "berth cannot write the values of " + application + ": " + reason,
        remedy);
  }
}
