package berth.compile.patch;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.load.Release;
import berth.load.ValuesField;
import berth.render.helm.Assignment;
import berth.render.helm.ValueLayers;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/**
 * Turns edits of a release's merged values into edits of its object. Nothing but placement is
 * copied on the way.
 */
public final class ValueWriter {
  /** The fields of a toleration, an affinity term and a preference. */
  private static final Set<String> PLACEMENT =
      Set.of(
          "key",
          "operator",
          "value",
          "effect",
          "tolerationSeconds",
          "matchExpressions",
          "matchFields",
          "weight",
          "preference");

  private final Release release;
  private final ValuesField field;
  private final Node before;
  private final Node wanted;
  private final Patch object;
  private final Set<Pointer> changed = new LinkedHashSet<>();
  private final Set<Pointer> writtenWhole = new HashSet<>();
  private final Set<Pointer> named = new HashSet<>();
  private final List<Assignment> parameters = new ArrayList<>();

  private ValueWriter(Release release, Node wanted, Patch object) {
    this.release = release;
    this.field = release.field();
    this.before = release.allValues();
    this.wanted = wanted;
    this.object = object;
  }

  /** Returns the values that Helm then gets. Throws a {@link Failure} if they are not as wanted. */
  public static ValueLayers write(Release release, Patch values, Patch object) {
    ValueWriter writer = new ValueWriter(release, values.result(), object);
    if (!release.field().takesValues()) {
      throw writer.refusal(
          "any `helm` key would make a chart of its source, which may be a folder of manifests",
          "If it is a chart, give the source `helm: {releaseName: "
              + release.name()
              + "}`. If not, make the folder an app, and exclude the Application.");
    }
    release.field().guards().forEach(object::expect);
    List<Operation> operations = values.operations();
    operations.forEach(operation -> writer.named.add(operation.path()));
    for (int i = 0; i < operations.size(); i++) {
      Operation operation = operations.get(i);
      boolean guardsNext =
          i + 1 < operations.size()
              && operations.get(i + 1).changes()
              && operations.get(i + 1).path().equals(operation.path());
      if (operation.changes()) {
        writer.change(operation);
      } else if (!guardsNext) {
        release.field().inline().ifPresent(inline -> writer.expect(inline, operation.path()));
      }
    }
    return writer.finish();
  }

  /** Whether a value can be set without copying a list that holds other things. */
  public static boolean canWrite(Release release, Pointer value) {
    return release.field().inline().isEmpty()
        || ValueLayers.outermostList(release.allValues(), value).stream()
            .allMatch(list -> release.layers().inline().at(list) instanceof Node.Sequence);
  }

  private void expect(Pointer inline, Pointer path) {
    if (ValueLayers.outermostList(wanted, path).filter(list -> !isInline(inline, list)).isEmpty()) {
      object.expect(inline.then(path));
    }
  }

  private void change(Operation operation) {
    Optional<Pointer> list = ValueLayers.outermostList(wanted, operation.path());
    Pointer path = list.orElse(operation.path());
    changed.add(path);
    if (field.inline().isEmpty() || writtenWhole.contains(path)) {
      return;
    }
    Pointer inline = field.inline().get();
    if (list.isPresent() && !isInline(inline, path)) {
      requireCopyable(path);
      object.put(inline.then(path), Objects.requireNonNull(wanted.at(path).value()));
      writtenWhole.add(path);
    } else {
      replay(operation, inline.then(operation.path()));
    }
  }

  private boolean isInline(Pointer inline, Pointer list) {
    return object.result().at(inline.then(list)) instanceof Node.Sequence;
  }

  private void replay(Operation operation, Pointer path) {
    Object value = operation.value();
    if (value == null) {
      if (object.result().at(path).isPresent()) {
        object.remove(path);
      }
    } else if (path.length() > 0 && path.segments().get(path.length() - 1).equals("-")) {
      object.append(path.first(path.length() - 1), List.of(value));
    } else {
      object.put(path, value);
    }
  }

  /** An item may be placement, or hold only what the edits themselves test or replace. */
  private void requireCopyable(Pointer list) {
    List<Node> items = before.at(list).items();
    for (int i = 0; i < items.size(); i++) {
      Pointer item = list.then(Integer.toString(i));
      List<Pointer> others = new ArrayList<>();
      Nodes.walk(
          items.get(i),
          (path, node) -> {
            if (node instanceof Node.Scalar
                && (path.isEmpty() || !PLACEMENT.contains(path.get(0)))) {
              others.add(item.then(new Pointer(path)));
            }
          });
      if (!named.containsAll(others)) {
        throw refusal(
            "Helm replaces lists, so adding to `"
                + list.dotted()
                + "` would copy its other items into the overlay",
            "Keep that list in the inline values of a HelmRelease or an Application, or exclude the"
                + " workloads.");
      }
    }
  }

  private ValueLayers finish() {
    for (Pointer path : changed) {
      if (field.inline().isEmpty()) {
        Node given = release.layers().merged();
        for (int length = 1; length < path.length(); length++) {
          requireRoom(
              path.first(length).dotted(),
              wanted.at(path.first(length)),
              given.at(path.first(length)));
        }
        assign(new ArrayList<>(path.segments()), wanted.at(path), given.at(path));
      }
      hideLeftovers(path);
    }
    if (!parameters.isEmpty()) {
      object.append(
          field.parameters().orElseThrow(),
          parameters.stream().map(ValueWriter::parameter).toList());
    }
    for (Pointer path : changed) {
      if (!Differences.between(effective().at(path), wanted.at(path)).isEmpty()) {
        throw field.inline().isEmpty()
            ? refusal(
                "parameters cannot make `" + path.dotted() + "` what the policies ask for",
                "Turn `helm.values` into `helm.valuesObject`.")
            : refusal(
                "a parameter outranks what berth writes to `" + path.dotted() + "`",
                "Move what it sets into the inline values.");
      }
    }
    return layers();
  }

  private ValueLayers layers() {
    ValueLayers layers = release.layers().plus(parameters);
    return field.inline().map(at -> layers.withInline(object.result().at(at))).orElse(layers);
  }

  private Node effective() {
    return release.overDefaults(layers());
  }

  /** A parameter for each scalar that the release does not set already. */
  private void assign(List<Object> steps, Node value, Node given) {
    if (!Differences.between(value, given).isEmpty()) {
      requireRoom(StringUtils.join(steps, '.'), value, given);
    }
    Map<Object, Node> children = new LinkedHashMap<>(value.fields());
    for (int i = 0; i < value.items().size(); i++) {
      children.put(i, value.items().get(i));
    }
    children.forEach(
        (step, child) -> {
          steps.add(step);
          assign(steps, child, given.get(step.toString()));
          steps.remove(steps.size() - 1);
        });
    if (value instanceof Node.Scalar && !Objects.equals(value.value(), given.value())) {
      parameters.add(Assignment.of(steps, value));
    }
  }

  /** Helm fails on a parameter that leads through a null, or through the wrong sort of value. */
  private void requireRoom(String name, Node value, Node given) {
    boolean nested = value instanceof Node.Mapping || value instanceof Node.Sequence;
    if (nested && !(given instanceof Node.Missing) && !given.getClass().equals(value.getClass())) {
      throw refusal(
          "a parameter cannot reach into `" + name + "`, which is empty or of another sort",
          "Delete that key from the values, or turn `helm.values` into `helm.valuesObject`.");
    }
  }

  /** Helm merges maps, so a key of a lower layer goes only when a null hides it. */
  private void hideLeftovers(Pointer path) {
    Node found = effective().at(path);
    if (found.isPresent() && wanted.at(path).isNull()) {
      Node nothing = Nodes.of(null, found.position());
      if (field.parameters().isPresent()) {
        // Applying an Application drops the nulls of `valuesObject`.
        parameters.add(Assignment.of(new ArrayList<>(path.segments()), nothing));
      } else {
        object.putNull(field.inline().orElseThrow().then(path));
      }
    } else {
      found.fields().keySet().forEach(key -> hideLeftovers(path.then(key)));
    }
  }

  /** Argo CD takes {@code $} for the start of a variable. */
  private static Map<String, Object> parameter(Assignment assignment) {
    Map<String, Object> parameter =
        Nodes.map("name", assignment.name(), "value", assignment.text().replace("$", "$$"));
    if (assignment.forceString()) {
      parameter.put("forceString", true);
    }
    return parameter;
  }

  private Failure refusal(String reason, String remedy) {
    return new Failure(
        Code.CANNOT_PLACE,
        release.manifest().node().position(),
        "berth cannot write the values of " + release.manifest() + ": " + reason,
        remedy);
  }
}
