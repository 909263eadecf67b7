package berth.init;

import berth.render.kustomize.Base;
import berth.yaml.Nodes;
import java.util.Map;
import java.util.Optional;

/**
 * An app of the new region.
 *
 * @param path its base, from the project root
 * @param namespace empty where nothing shows it
 * @param base absent where it cannot be read
 */
record AppDraft(String name, String path, String namespace, Optional<Base> base) {
  AppDraft inNamespace(String other) {
    return new AppDraft(name, path, other, base);
  }

  Map<String, Object> toValue() {
    return namespace.isEmpty()
        ? Nodes.map("base", path)
        : Nodes.map("base", path, "namespace", namespace);
  }
}
