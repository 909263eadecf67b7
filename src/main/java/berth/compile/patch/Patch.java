package berth.compile.patch;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.yaml.Fingerprint;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Edits to one document, as JSON patch operations that are safe when stale: each first tests what
 * it would overwrite, so a base that has changed since fails the build and loses nothing.
 */
public final class Patch {
  private static final Pointer ANNOTATIONS = Pointer.of("metadata", "annotations");

  private final List<Operation> operations = new ArrayList<>();
  private Node document;
  private int applied;

  public Patch(Node document) {
    this.document = document;
  }

  /** With these edits made already. */
  public static Patch of(Node document, List<Operation> operations) {
    Patch patch = new Patch(document);
    patch.operations.addAll(operations);
    return patch;
  }

  /** Adds edits that were made for the same document. */
  public void addAll(List<Operation> more) {
    operations.addAll(more);
  }

  public Patch copy() {
    Patch copy = of(result(), operations);
    copy.applied = applied;
    return copy;
  }

  public List<Operation> operations() {
    return operations;
  }

  /** Equal for patches that would be written alike. */
  String fingerprint() {
    List<@Nullable Object> parts = new ArrayList<>();
    for (Operation operation : operations) {
      parts.add(operation.op());
      parts.add(operation.path().segments());
      parts.add(operation.value());
    }
    return Fingerprint.of(parts);
  }

  public boolean changesAnything() {
    for (Operation operation : operations) {
      if (operation.changes()) {
        return true;
      }
    }
    return false;
  }

  /** The document with the edits so far. */
  public Node result() {
    for (; applied < operations.size(); applied++) {
      Operation operation = operations.get(applied);
      if (operation.changes()) {
        Node value =
            operation.op().equals("remove")
                ? new Node.Missing(document.position())
                : Nodes.of(operation.value(), document.position());
        document = Nodes.with(document, operation.path(), value);
      }
    }
    return document;
  }

  /** Adds items to a list, which need not exist. */
  public void append(Pointer list, List<?> items) {
    Node existing = result().at(list);
    if (existing instanceof Node.Sequence) {
      Pointer end = list.then("-");
      for (Object item : items) {
        operations.add(Operation.add(end, item));
      }
    } else if (!items.isEmpty()) {
      requireNull(existing, list, "a list");
      create(list, items);
    }
  }

  /** Sets keys of a map, which need not exist. */
  public void putAll(Pointer map, Map<String, ?> entries) {
    Node existing = result().at(map);
    if (existing instanceof Node.Mapping) {
      entries.forEach((key, value) -> put(map.then(key), value));
    } else if (!entries.isEmpty()) {
      requireNull(existing, map, "a map");
      create(map, entries);
    }
  }

  /** Sets one value, whether or not it or its parents exist. */
  public void put(Pointer path, Object value) {
    Node existing = result().at(path);
    if (existing.isNull()) {
      create(path, value);
    } else {
      operations.add(Operation.test(path, existing.value()));
      operations.add(Operation.replace(path, value));
    }
  }

  /** Sets an absent value to an explicit null. */
  public void putNull(Pointer path) {
    create(path, null);
  }

  /** Sets one of the object's own annotations. */
  public void annotate(String key, String value) {
    // While Kustomize patches, its own notes are in the annotations, so the map always exists.
    if (result().at(ANNOTATIONS).isNull()) {
      document = Nodes.with(document, ANNOTATIONS, Nodes.of(Map.of(), document.position()));
    }
    put(ANNOTATIONS.then(key), value);
  }

  public void remove(Pointer path) {
    operations.add(Operation.test(path, result().at(path).value()));
    operations.add(Operation.remove(path));
  }

  /** Fails the build unless the value, or its absence, is still what it is now. */
  public void expect(Pointer path) {
    Pointer tested = result().at(path).isNull() ? firstAbsent(path) : path;
    Operation test = Operation.test(tested, result().at(tested).value());
    if (!operations.contains(test)) {
      operations.add(test);
    }
  }

  private void create(Pointer path, @Nullable Object value) {
    Pointer absent = firstAbsent(path);
    Object nested = value;
    for (int i = path.length() - 1; i >= absent.length(); i--) {
      nested = Collections.singletonMap(path.segments().get(i), nested);
    }
    operations.add(Operation.test(absent, null));
    operations.add(Operation.add(absent, nested));
  }

  private Pointer firstAbsent(Pointer path) {
    Node node = result();
    int depth = 0;
    while (depth < path.length() && node.isPresent()) {
      Node child = node.get(path.segments().get(depth));
      if (child.isNull() && !(node instanceof Node.Mapping)) {
        requireNull(node, path.first(depth), "a map");
      }
      node = child;
      depth++;
    }
    return path.first(depth);
  }

  private static void requireNull(Node node, Pointer path, String sort) {
    if (node.isPresent()) {
      throw new Failure(
          Code.INVALID_BASE,
          node.position(),
          "`" + path.dotted() + "` is not " + sort + ", so berth cannot add to it",
          "Correct it in the base.");
    }
  }
}
