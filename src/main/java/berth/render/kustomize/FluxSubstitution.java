package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.work.Memo;
import berth.work.Program;
import berth.work.RenderCache;
import berth.work.ScratchFolder;
import berth.yaml.Fingerprint;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.PackedNodes;
import berth.yaml.YamlReader;
import berth.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Has the real {@code flux} put a Kustomization's {@code postBuild} variables into objects. */
public final class FluxSubstitution {
  private static final String SWITCH = "kustomize.toolkit.fluxcd.io/substitute";

  private final Map<String, String> environment;
  private final RenderCache cache;
  private final Memo<String, List<Node>> results = new Memo<>();

  public FluxSubstitution(Map<String, String> environment) {
    this.environment = environment;
    this.cache = new RenderCache(environment);
  }

  /** Whether Flux would change it. */
  public static boolean affects(Node object) {
    if (object.get("metadata", "labels", SWITCH).text().equals("disabled")
        || object.get("metadata", "annotations", SWITCH).text().equals("disabled")) {
      return false;
    }
    List<Node> found = new ArrayList<>();
    Nodes.walk(
        object,
        (path, node) -> {
          if (hasVariable(node.text())
              || (!path.isEmpty() && hasVariable(path.get(path.size() - 1)))) {
            found.add(node);
          }
        });
    return !found.isEmpty();
  }

  private static boolean hasVariable(String text) {
    return text.contains("${");
  }

  /** The objects, in their order. */
  public List<Node> apply(List<Node> objects, Map<String, String> variables, Position at) {
    Map<Integer, Node> affected = new TreeMap<>();
    for (int i = 0; i < objects.size(); i++) {
      if (affects(objects.get(i))) {
        affected.put(i, objects.get(i));
      }
    }
    if (affected.isEmpty()) {
      return objects;
    }
    // In an envelope, an object gains no label of Flux's, and keeps its place in the list.
    List<Object> envelopes = new ArrayList<>();
    affected.forEach(
        (index, object) ->
            envelopes.add(
                Nodes.map(
                    "apiVersion",
                    "berth/v1",
                    "kind",
                    "Envelope",
                    "metadata",
                    Map.of("name", "n" + index),
                    "object",
                    Objects.requireNonNull(object.value()))));
    List<Node> output =
        results.get(
            Fingerprint.of(List.of(envelopes, variables)), () -> run(envelopes, variables, at));
    List<Node> result = new ArrayList<>(objects);
    for (Node envelope : output) {
      int index = Integer.parseInt(envelope.get("metadata", "name").text().substring(1));
      result.set(index, Nodes.of(envelope.get("object").value(), objects.get(index).position()));
    }
    return result;
  }

  private List<Node> run(List<Object> envelopes, Map<String, String> variables, Position at) {
    Program flux =
        Program.find("flux", environment, Kustomize.TIMEOUT_VARIABLE)
            .orElseThrow(
                () ->
                    new Failure(
                        Code.MISSING_PROGRAM,
                        at,
                        "the variables of `postBuild` need flux, which is not on PATH",
                        "Install Flux's command line."));
    // Flux substitutes nothing, not even a default, unless there is a variable.
    Map<String, String> some = new TreeMap<>(variables);
    some.putIfAbsent("_", "");
    Object spec = Nodes.map("path", ".", "postBuild", Map.of("substitute", some));
    byte[] packed =
        cache.get(
            flux,
            List.of(envelopes, spec),
            at,
            () -> PackedNodes.pack(build(flux, envelopes, spec, at)));
    return PackedNodes.unpack(packed, at);
  }

  private static List<Node> build(Program flux, List<Object> envelopes, Object spec, Position at) {
    try (ScratchFolder scratch = ScratchFolder.create()) {
      scratch.write(
          "in/objects.yaml",
          envelopes.stream().map(YamlWriter::write).collect(Collectors.joining("---\n")));
      scratch.write(
          "sync.yaml",
          YamlWriter.write(
              Nodes.map(
                  "apiVersion",
                  "kustomize.toolkit.fluxcd.io/v1",
                  "kind",
                  "Kustomization",
                  "metadata",
                  Nodes.map("name", "sync", "namespace", "sync"),
                  "spec",
                  spec)));
      Program.Result result =
          flux.run(
              List.of(
                  "build",
                  "kustomization",
                  "sync",
                  "--namespace=sync",
                  "--path=in",
                  "--kustomization-file=sync.yaml",
                  "--dry-run"),
              Map.of(),
              scratch.path(),
              "substitute variables",
              at);
      if (result.status() != 0) {
        throw new Failure(
            Code.KUSTOMIZE_FAILED,
            at,
            "Flux cannot substitute the variables of this Kustomization",
            "Write a literal `${` as `$${`. `flux build kustomization` shows the error, which may"
                + " quote Secrets.");
      }
      return YamlReader.documents(Source.derivedFrom(at.file(), result.output()));
    }
  }
}
