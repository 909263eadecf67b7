package berth.render.kustomize;

import berth.render.PodSchema;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Optional;

/** Trims objects to what berth may need of them. */
final class Documents {
  private Documents() {}

  /** A CRD's schema can take megabytes, so only what it says of pods is kept. */
  static Node slim(Node object) {
    if (!object.get("kind").text().equals("CustomResourceDefinition")) {
      return object;
    }
    Node slim = without(object, Pointer.of("spec", "validation"));
    for (int i = 0; i < object.get("spec", "versions").items().size(); i++) {
      slim = without(slim, Pointer.of("spec", "versions", Integer.toString(i), "schema"));
    }
    Optional<List<String>> places = PodSchema.places(object);
    return places.isEmpty()
        ? slim
        : Nodes.with(slim, PodSchema.SUMMARY, Nodes.of(places.get(), object.position()));
  }

  static Node without(Node object, Pointer field) {
    return object.at(field) instanceof Node.Missing
        ? object
        : Nodes.with(object, field, new Node.Missing(object.position()));
  }
}
