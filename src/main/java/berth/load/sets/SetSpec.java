package berth.load.sets;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import org.jspecify.annotations.Nullable;

/** The ApplicationSet that is being expanded, and the ways to refuse it. */
record SetSpec(Manifest manifest) {
  static final int MOST_APPLICATIONS = 1_000;

  Node get(String field) {
    return manifest.node().get("spec", field);
  }

  boolean usesGo() {
    return get("goTemplate").isTrue();
  }

  Position position() {
    return manifest.node().get("spec").positionOf("template");
  }

  Node node(@Nullable Object value) {
    return Nodes.of(value, position());
  }

  Failure refusal(String why) {
    return new Failure(
        Code.INVALID_SYNC,
        position(),
        "Argo CD would refuse " + manifest + ": " + why,
        "Correct the set. `argocd appset generate` shows what Argo CD makes of it.");
  }

  void limit(int applications) {
    if (applications > MOST_APPLICATIONS) {
      throw new Failure(
          Code.LIMIT_EXCEEDED,
          position(),
          manifest + " generates more than " + MOST_APPLICATIONS + " Applications",
          "Split the set, or narrow its generators.");
    }
  }
}
