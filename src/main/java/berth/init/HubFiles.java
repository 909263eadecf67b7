package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.inventory.input.ImportedFiles;
import berth.render.helm.ValueLayers;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the values files of JupyterHub's chart, and merges each hub's as Helm does. */
final class HubFiles {
  /** Where charts that wrap it keep its values, and where a HelmRelease does. */
  private static final List<Pointer> WRAPPERS =
      Stream.of("jupyterhub", "binderhub.jupyterhub", "basehub.jupyterhub", "spec.values")
          .map(Pointer::parse)
          .toList();

  private HubFiles() {}

  /** By app. Without a hub among the apps, the values are under the empty name. */
  static Map<String, Node> read(Path root, List<String> arguments, List<String> hubs) {
    Map<String, Node> byApp = new TreeMap<>();
    for (String argument : arguments) {
      int equals = Files.exists(root.resolve(argument)) ? -1 : argument.indexOf('=');
      String named = equals < 0 ? "" : argument.substring(0, equals);
      if (named.isEmpty() ? hubs.size() > 1 : !hubs.contains(named)) {
        throw new Failure(
            Code.USAGE,
            "`" + argument + "` does not name one of the apps that hold a JupyterHub",
            hubs.isEmpty()
                ? "Name the hub's base folder too."
                : "Write `APP=FILE`, with one of: " + String.join(", ", hubs) + ".");
      }
      String file = argument.substring(equals + 1);
      String app = named.isEmpty() && !hubs.isEmpty() ? hubs.get(0) : named;
      for (Node document : ImportedFiles.documents(root, file)) {
        byApp.merge(app, values(document, file), ValueLayers::merge);
      }
    }
    return byApp;
  }

  private static Node values(Node document, String file) {
    for (Pointer wrapper : WRAPPERS) {
      if (document.at(wrapper) instanceof Node.Mapping values) {
        return values;
      }
    }
    if (!(document instanceof Node.Mapping) || document.get("apiVersion").isPresent()) {
      throw new Failure(
          Code.INVALID_IMPORT,
          ImportedFiles.at(file, document.position().line(), 1),
          "these are not the values of JupyterHub's chart",
          "Name the file that `helm --values` gets, or save `helm get values RELEASE -o yaml`.");
    }
    return document;
  }
}
