package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Reads, in process, a base that only lists manifests, as Kustomize would read it. */
final class PlainBase {
  private static final String LOCAL_CONFIG = "config.kubernetes.io/local-config";

  private final ProjectFiles project;
  private final Set<String> patchableKinds;
  private final Diagnostics diagnostics = new Diagnostics();
  private final Map<String, Position> seen = new HashMap<>();
  private final List<Manifest> manifests = new ArrayList<>();

  private PlainBase(ProjectFiles project, Set<String> patchableKinds) {
    this.project = project;
    this.patchableKinds = patchableKinds;
  }

  /** {@code build} has Kustomize build what is not plain. */
  static List<Manifest> readOr(
      ProjectFiles project,
      BaseTree tree,
      Set<String> patchableKinds,
      Supplier<List<Manifest>> build) {
    if (tree.plainResources().isEmpty()) {
      return build.get();
    }
    try {
      return read(project, tree.plainResources().get(), patchableKinds);
    } catch (Failure unreadable) {
      if (!unreadable.diagnostics().stream().allMatch(one -> one.code() == Code.YAML_SYNTAX)) {
        throw unreadable;
      }
      // Go's parser takes a few things that SnakeYAML does not, such as a tab after a colon.
      try {
        return build.get();
      } catch (Failure alsoForKustomize) {
        throw unreadable;
      }
    }
  }

  private static List<Manifest> read(
      ProjectFiles project, List<Path> files, Set<String> patchableKinds) {
    PlainBase base = new PlainBase(project, patchableKinds);
    for (Path file : files) {
      try {
        base.documents(file).forEach(base::add);
      } catch (Failure failure) {
        if (base.diagnostics.isFlooded()) {
          throw failure;
        }
        base.diagnostics.addAll(failure.diagnostics());
      }
    }
    base.diagnostics.failOnErrors();
    return base.manifests;
  }

  private List<Node> documents(Path file) {
    String name = project.shown(file);
    byte[] bytes = TextFiles.bytes(file, name);
    Source source = withoutByteOrderMarks(Source.file(name, TextFiles.decode(bytes, name)));
    boolean json = source.text().stripLeading().startsWith("{") && !source.text().contains("\n---");
    List<Node> documents =
        YamlReader.plainDocuments(json ? TextFiles.withoutTabsOrEscapedSlashes(source) : source);
    // Kustomize cuts the bytes at each line "---", and keeps the first document of each piece.
    boolean utf16 = bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe;
    if (documents.size() > 1 && (utf16 || !source.text().contains("\n---"))) {
      throw new Failure(
          Code.INVALID_BASE,
          documents.get(1).position(),
          "Kustomize would silently drop this document and all after it, because the file "
              + (utf16 ? "is UTF-16" : "ends its lines with CR alone"),
          "Save the file as UTF-8, with LF or CRLF line ends.");
    }
    checkSeparators(source);
    return documents;
  }

  /**
   * Joining files leaves a mark at the start of each. Kustomize drops one right after a line that
   * parts two documents, and takes any other for part of a key.
   */
  private static Source withoutByteOrderMarks(Source source) {
    if (!source.text().contains("\n\uFEFF")) {
      return source;
    }
    Source clean = source.withText(source.text().replaceAll("(\n---[^\n]*\n)\uFEFF", "$1"));
    int stray = clean.text().indexOf("\n\uFEFF");
    if (stray >= 0) {
      throw new Failure(
          Code.INVALID_BASE,
          new Position(clean, (int) clean.text().substring(0, stray + 2).lines().count(), 1),
          "Kustomize would take the byte order mark that starts this line for text",
          "Remove it. Editors do not show it; it comes from joining files that were saved with"
              + " one.");
    }
    return clean;
  }

  private static void checkSeparators(Source source) {
    String text = source.text();
    for (int at = text.indexOf("\n---"); at >= 0; at = text.indexOf("\n---", at + 1)) {
      int end = text.indexOf('\n', at + 1);
      String rest = end < 0 ? "" : text.substring(at + 4, end).strip();
      if (!rest.isEmpty() && !rest.startsWith("#")) {
        throw new Failure(
            Code.INVALID_BASE,
            new Position(source, (int) text.substring(0, at + 2).lines().count(), 4),
            "Kustomize takes nothing but a comment after `---`",
            "Start the document on the next line.");
      }
    }
  }

  private void add(Node object) {
    String kind = object.get("kind").text();
    if (object instanceof Node.Mapping && object.fields().isEmpty()) {
      return;
    }
    if (kind.endsWith("List") && object.fields().containsKey("items")) {
      object.get("items").items().forEach(this::add);
      return;
    }
    if (kind.isEmpty() || object.get("metadata", "name").text().isEmpty()) {
      diagnostics.addOrGiveUp(
          Diagnostic.of(
              Code.INVALID_BASE,
              object.position(),
              "this document has no " + (kind.isEmpty() ? "`kind`" : "`metadata.name`"),
              "Make it a Kubernetes object, or take its file out of `resources`."));
      return;
    }
    Manifest manifest =
        Manifest.unmoved(
            Documents.slim(object),
            patchableKinds.contains(kind) ? FragileValues.inSource(object) : List.of());
    String id =
        object.get("apiVersion").text() + " " + manifest + " " + manifest.current().namespace();
    Position first = seen.putIfAbsent(id, object.position());
    Node local = object.get("metadata", "annotations", LOCAL_CONFIG);
    if (first != null) {
      diagnostics.add(
          Diagnostic.of(
                  Code.INVALID_BASE,
                  object.position(),
                  "the base has " + manifest + " twice",
                  "Keep one.")
              .note("the other is here", first));
    } else if (local instanceof Node.Missing || local.text().equals("false")) {
      Unbuildable.check(object, diagnostics);
      manifests.add(manifest);
    }
  }
}
