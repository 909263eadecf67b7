package berth.render.kustomize;

import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.util.SortedSet;
import java.util.TreeSet;

/** Finds the Secrets that a copy of a base's files would give away. */
public final class PlaintextSecrets {
  private PlaintextSecrets() {}

  /** Their names, also of those in its sources that the build drops. */
  public static SortedSet<String> in(Base base, ProjectFiles project) {
    SortedSet<String> names = new TreeSet<>();
    base.manifests().forEach(manifest -> collect(manifest.node(), names));
    for (String file : base.tree().files()) {
      byte[] bytes = TextFiles.bytes(project.root().resolve(file), file);
      try {
        String text = TextFiles.decode(bytes, file);
        if (text.contains("Secret") || text.contains("secretGenerator")) {
          YamlReader.documents(TextFiles.withoutTabsOrEscapedSlashes(Source.file(file, text)))
              .forEach(document -> Nodes.walk(document, (path, node) -> collect(node, names)));
        }
      } catch (Failure notYaml) {
        // A script, an archive or a chart's template: what it yields is in the build.
      }
    }
    return names;
  }

  private static void collect(Node object, SortedSet<String> names) {
    for (Node generator : object.get("secretGenerator").items()) {
      names.add(generator.get("name").text());
    }
    if (!object.get("kind").text().equals("Secret")) {
      return;
    }
    for (String field : new String[] {"data", "stringData"}) {
      for (Node value : object.get(field).fields().values()) {
        if (!value.text().isEmpty() && !value.text().startsWith("ENC[")) {
          names.add(object.get("metadata", "name").text());
        }
      }
    }
  }
}
