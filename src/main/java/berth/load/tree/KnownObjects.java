package berth.load.tree;

import berth.load.FluxSources;
import berth.load.RegionObjects;
import berth.model.policy.App;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The objects that a sync may refer to. One can lie deeper in the tree than the sync that needs it,
 * so a walk also knows those of the walk before it.
 */
final class KnownObjects {
  private record Question(String group, String kind, String name, String namespace, App asker) {
    Optional<Node> in(RegionObjects objects) {
      return objects.find(group, kind, name, namespace, asker);
    }
  }

  private final RegionObjects earlier;
  private final RegionObjects objects = new RegionObjects();

  private final Map<Question, Optional<Node>> answers = new ConcurrentHashMap<>();

  KnownObjects() {
    this(new RegionObjects());
  }

  private KnownObjects(RegionObjects earlier) {
    this.earlier = earlier;
  }

  KnownObjects forNextWalk() {
    return new KnownObjects(objects);
  }

  void add(App app, List<Manifest> deployed) {
    objects.add(app, deployed);
    for (Manifest object : deployed) {
      if (object.is("source.extensions.fluxcd.io", "ArtifactGenerator")) {

        // As the cluster has them, so that a reference to one is looked up like any other.
        objects.add(
            app,
            object.node().get("spec", "artifacts").items().stream()
                .map(one -> made(object, one))
                .toList());
      }
    }
  }

  private static Manifest made(Manifest generator, Node artifact) {
    Node head =
        Nodes.of(
            Nodes.map(
                "apiVersion",
                FluxSources.GROUP + "/v1",
                "kind",
                "ExternalArtifact",
                "metadata",
                Nodes.map("name", artifact.get("name").text(), "namespace", generator.namespace())),
            artifact.position());
    Node whole =
        Nodes.with(
            Nodes.with(head, Pointer.of("artifact"), artifact),
            Pointer.of("sources"),
            generator.node().get("spec", "sources"));
    return Manifest.unmoved(whole, List.of());
  }

  Optional<Node> find(String group, String kind, String name, String namespace, App asker) {
    Question question = new Question(group, kind, name, namespace, asker);
    Optional<Node> answer = question.in(objects).or(() -> question.in(earlier));
    answers.putIfAbsent(question, answer);
    return answer;
  }

  /** Whether each answer is what the whole tree would give. */
  boolean isSettled() {
    return answers.entrySet().stream()
        .allMatch(
            answer ->
                answer
                    .getKey()
                    .in(objects)
                    .map(Node::value)
                    .equals(answer.getValue().map(Node::value)));
  }
}
