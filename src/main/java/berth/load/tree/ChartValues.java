package berth.load.tree;

import berth.diagnostic.Source;
import berth.load.ArgoSource;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.render.helm.ValueLayers.ValueFile;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/**
 * An Application as its charts' values are planned on. Where no patch reaches it, berth writes a
 * value file, which the Application lists.
 *
 * @param application without berth's value files; if those carry its placement, then with {@code
 *     helm.values} as an object
 * @param listed by source, berth's file that is the last of its value files, from the project root
 * @param prefixes by source, what leads a value file's name to the top of the project's repository
 */
public record ChartValues(
    Manifest application, Map<Pointer, String> listed, Map<Pointer, String> prefixes) {
  static ChartValues of(
      Manifest object, List<Pointer> charts, boolean patchable, SyncContext region) {
    Node node = object.node();
    Map<Pointer, String> listed = new HashMap<>();
    boolean any = false;
    for (Pointer source : charts) {
      Pointer files = source.then("helm", "valueFiles");
      List<Node> kept = new ArrayList<>();
      for (Node name : node.at(files).items()) {
        Optional<String> own = generated(object, source, name, region);
        own.ifPresentOrElse(file -> listed.put(source, file), () -> listed.remove(source));
        any |= own.isPresent();
        if (own.isEmpty()) {
          kept.add(name);
        }
      }
      if (kept.size() < node.at(files).items().size()) {
        node = Nodes.with(node, files, new Node.Sequence(kept, node.at(files).position()));
      }
    }
    if (charts.isEmpty() || (patchable && !any)) {
      return new ChartValues(object, Map.of(), Map.of());
    }
    Map<Pointer, String> prefixes = new HashMap<>();
    for (Pointer source : charts) {
      prefixOf(object, source, region).ifPresent(prefix -> prefixes.put(source, prefix));
      Node helm = node.at(source).get("helm");
      if (helm.get("valuesObject").isNull() && !helm.get("values").text().isBlank()) {
        Node values =
            ValueFile.read(
                    "`helm.values`",
                    Source.derivedFrom(helm.position().file(), helm.get("values").text()))
                .values();
        node = Nodes.with(node, source.then("helm", "valuesObject"), values);
        node = Nodes.with(node, source.then("helm", "values"), new Node.Missing(helm.position()));
      }
    }
    return new ChartValues(Manifest.unmoved(node, List.of()), listed, prefixes);
  }

  private static Optional<String> prefixOf(Manifest object, Pointer source, SyncContext region) {
    Predicate<Node> holdsOverlays =
        one ->
            one.get("chart").isNull()
                && region
                    .charts()
                    .localTree(ArgoSource.revisionOf(one), one.position())
                    .filter(
                        tree ->
                            region
                                .tools()
                                .out
                                .startsWith(new SourceTree(tree, Optional.empty()).top()))
                    .isPresent();
    return holdsOverlays.test(object.node().at(source))
        ? Optional.of("/")
        : object.node().get("spec", "sources").items().stream()
            .filter(other -> other.get("ref").isPresent() && holdsOverlays.test(other))
            .map(other -> "$" + other.get("ref").text() + "/")
            .findFirst();
  }

  private static Optional<String> generated(
      Manifest object, Pointer source, Node name, SyncContext region) {
    String text = name.text();
    Node own = object.node().at(source);
    String ref = StringUtils.substringBefore(text, '/');
    Optional<Node> holder =
        text.startsWith("$")
            ? object.node().get("spec", "sources").items().stream()
                .filter(other -> ref.equals("$" + other.get("ref").text()))
                .findFirst()
            : Optional.of(own).filter(any -> own.get("chart").isNull());
    String path =
        text.startsWith("$") || text.startsWith("/")
            ? StringUtils.substringAfter(text, '/')
            : own.get("path").text() + "/" + text;
    return holder
        .flatMap(found -> region.charts().localTree(ArgoSource.revisionOf(found), name.position()))
        .flatMap(tree -> ProjectFiles.join(tree.files().root(), tree.locate().apply(path)))
        .filter(region.tools()::isGenerated)
        .map(region.tools().project::name);
  }
}
