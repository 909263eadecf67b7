package berth.model.policy;

import static berth.model.policy.CommonShapes.FLAG;
import static berth.model.policy.CommonShapes.LINE;
import static berth.model.policy.KubernetesShapes.DNS_LABEL;
import static berth.model.policy.KubernetesShapes.DNS_NAME;

import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.shape.Fields;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.Choice;
import berth.yaml.shape.Shape.Text;
import java.net.URL;
import java.util.List;
import java.util.Map;

/**
 * A request for the objects that deploy a region's overlays.
 *
 * @param path the project root's path in the synced repository; may be empty
 */
public record Sync(Tool tool, String namespace, String path, boolean prune, Position position) {
  private static final String PATH_DESCRIPTION =
      "The project root's path in the repository, where it is not the top.";
  private static final String PRUNE_DESCRIPTION =
      "Delete objects that leave an overlay. The default is false.";

  private static final Text FOLDER =
      Text.of(
          "a path within the repository",
          "(?!/)(?!(?:.*/)?\\.\\.(?:/|$))[^\\x00-\\x1f\\\\]+",
          1000,
          "Give a relative path, with `/` and without `..`.");

  private static final Text URL =
      Text.of(
          "a repository's URL without credentials",
          "(?![hH][tT][tT][pP][sS]?://[^/]*@)(?![^/]*//[^/]*:[^/]*@)\\S+",
          1000,
          "Leave the user and the token out: Argo CD keeps them in its own Secret.");

  static final Shape SHAPE =
      new Fields()
          .optional(
              "argocd",
              new Fields()
                  .required("repoURL", URL, "The repository that holds the overlays.")
                  .optional("targetRevision", LINE, "The branch. The default is HEAD.")
                  .optional("path", FOLDER, PATH_DESCRIPTION)
                  .optional("project", DNS_NAME, "The AppProject. The default is `default`.")
                  .optional("namespace", DNS_LABEL, "Argo CD's own. The default is `argocd`.")
                  .optional(
                      "destination",
                      new Fields()
                          .optional("server", LINE, "The cluster's API server.")
                          .optional("name", LINE, "The cluster's name in Argo CD.")
                          .agreeing((node, place) -> oneOf(node, place, "server", "name")),
                      "The region's cluster. The default is the one that Argo CD runs in.")
                  .optional("automated", FLAG, "Sync each commit unasked. The default is true.")
                  .optional("prune", FLAG, PRUNE_DESCRIPTION),
              "Generate an Application for each app.")
          .optional(
              "flux",
              new Fields()
                  .optional(
                      "sourceRef",
                      new Fields()
                          .optional(
                              "kind",
                              Choice.of("GitRepository", "OCIRepository", "Bucket"),
                              "The default is GitRepository.")
                          .required("name", DNS_NAME, "The source's name.")
                          .optional("namespace", DNS_LABEL, "The source's namespace."),
                      "The default is the GitRepository `flux-system`.")
                  .optional("path", FOLDER, PATH_DESCRIPTION)
                  .optional("namespace", DNS_LABEL, "Flux's own. The default is `flux-system`.")
                  .optional(
                      "interval",
                      Text.of(
                          "a duration",
                          "(?:[0-9]+(?:\\.[0-9]+)?(?:ms|s|m|h))+",
                          30,
                          "Write `10m`."),
                      "How often Flux reconciles. The default is 10m.")
                  .optional("prune", FLAG, PRUNE_DESCRIPTION),
              "Generate a Kustomization for each app.")
          .agreeing((node, place) -> oneOf(node, place, "argocd", "flux"));

  /** The program that deploys. */
  public sealed interface Tool {}

  /** The destination is empty for the cluster that Argo CD runs in. */
  public record ArgoCd(
      String repoUrl,
      String revision,
      String project,
      Map<String, String> destination,
      boolean automated)
      implements Tool {}

  public record Flux(Map<String, String> sourceRef, String interval) implements Tool {}

  /** Each setting in effect, as {@code field=value}. */
  public List<String> settings() {
    Map<String, Object> all = Nodes.map("tool", tool instanceof ArgoCd ? "argocd" : "flux");
    if (tool instanceof ArgoCd argo) {
      all.putAll(Nodes.map("repoURL", argo.repoUrl(), "targetRevision", argo.revision()));
      all.putAll(Nodes.map("project", argo.project(), "automated", argo.automated()));
      argo.destination().forEach((key, value) -> all.put("destination." + key, value));
    } else if (tool instanceof Flux flux) {
      flux.sourceRef().forEach((key, value) -> all.put("sourceRef." + key, value));
      all.put("interval", flux.interval());
    }
    all.putAll(Nodes.map("namespace", namespace, "path", path, "prune", prune));
    all.values().removeIf(""::equals);
    return all.entrySet().stream().map(one -> one.getKey() + "=" + one.getValue()).toList();
  }

  static Sync read(Node sync, Position position) {
    boolean argo = sync.get("argocd").isPresent();
    Node node = sync.get(argo ? "argocd" : "flux");
    return new Sync(
        argo ? argoCd(node) : flux(node),
        node.get("namespace").textOr(argo ? "argocd" : "flux-system"),
        node.get("path").text(),
        node.get("prune").isTrue(),
        position);
  }

  private static Tool argoCd(Node node) {
    return new ArgoCd(
        node.get("repoURL").text(),
        node.get("targetRevision").textOr("HEAD"),
        node.get("project").textOr("default"),
        given(node.get("destination")),
        node.get("automated").flag().orElse(true));
  }

  private static Tool flux(Node node) {
    Map<String, String> source = given(node.get("sourceRef"));
    source.putIfAbsent("kind", "GitRepository");
    source.putIfAbsent("name", "flux-system");
    return new Flux(source, node.get("interval").textOr("10m"));
  }

  private static Map<String, String> given(Node node) {
    Map<String, String> texts = node.textsByKey();
    texts.values().removeIf(String::isEmpty);
    return texts;
  }

  private static void oneOf(Node node, Place place, String one, String other) {
    if (node.get(one).isPresent() == node.get(other).isPresent()) {
      place.invalid(
          node,
          "this needs either `" + one + "` or `" + other + "`",
          "Give exactly one of them. `{}` takes all the defaults.");
    }
  }
}
