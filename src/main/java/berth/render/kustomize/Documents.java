package berth.render.kustomize;

import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;

/** Trims objects to what berth may need of them. */
final class Documents {
  private Documents() {}

  /** A CRD's schema can take megabytes, and says nothing about where pods run. */
  static Node slim(Node object) {
    return object.get("kind").text().equals("CustomResourceDefinition")
        ? without(object, "spec")
        : object;
  }

  static Node without(Node object, String field) {
    return Nodes.with(object, Pointer.of(field), new Node.Missing(object.position()));
  }
}
