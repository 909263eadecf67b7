package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.inventory.found.Names;
import berth.inventory.input.ImportedFiles;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The regions of Onyxia up to v8, which held their services' selector and tolerations. */
final class OnyxiaRegions {
  /** In the API's own file, in the chart's values, and in those of a chart that wraps it. */
  private static final List<Pointer> PLACES =
      Stream.of("regions", "api.regions", "onyxia.api.regions").map(Pointer::parse).toList();

  private OnyxiaRegions() {}

  /** By the name that each region gets. The wanted names pick some, or rename the only one. */
  static Map<String, Node> read(Path root, String file, Set<String> wanted) {
    Map<String, Node> regions = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>();
    for (Node document : ImportedFiles.documents(root, file)) {
      for (Node region : listIn(document)) {
        String id = region.get("id").text();
        if (id.isEmpty()) {
          throw invalid(file, region.position().line(), "this is no Onyxia region: it has no `id`");
        }
        regions.put(Names.claim(Names.from(id, "region"), taken), region);
      }
    }
    if (regions.isEmpty()) {
      throw invalid(file, 1, file + " lists no Onyxia region");
    }
    if (regions.size() == 1 && wanted.size() == 1) {
      return Map.of(wanted.iterator().next(), regions.values().iterator().next());
    }
    for (String name : wanted) {
      if (!regions.containsKey(name)) {
        throw new Failure(
            Code.USAGE,
            file + " has no region `" + name + "`",
            Suggestions.didYouMean(name, regions.keySet()));
      }
    }
    regions.keySet().removeIf(name -> !wanted.isEmpty() && !wanted.contains(name));
    return regions;
  }

  private static List<Node> listIn(Node document) {
    for (Pointer place : PLACES) {
      if (document.at(place) instanceof Node.Sequence list) {
        return list.items();
      }
    }
    return RuleDraft.items(document);
  }

  private static Failure invalid(String file, int line, String message) {
    return new Failure(
        Code.INVALID_IMPORT,
        ImportedFiles.at(file, line, 1),
        message,
        "Name the API's regions.json, or the chart's values with `api.regions`.");
  }

  /** Empty for a region that sets no placement. */
  static Optional<RuleDraft> rule(Node region, boolean deployed) {
    Node defaults = region.get("services", "defaultConfiguration");
    Map<String, Object> settings =
        RuleDraft.settings(defaults.get("nodeSelector"), defaults.get("tolerations"));
    Map<String, Object> scope = Nodes.map("match", Nodes.map("kinds", List.of("OnyxiaService")));
    if (!deployed) {
      scope.put("optional", true);
    }
    String origin = "services.defaultConfiguration. Remove these there: Onyxia 9 refuses them";
    return settings.isEmpty()
        ? Optional.empty()
        : Optional.of(new RuleDraft("onyxia-services", origin, scope, settings));
  }
}
