package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.PlainScalars;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds what is valid YAML in an object, and still keeps Kustomize from building an overlay. */
final class Unbuildable {
  private static final List<String> ANNOTATIONS = List.of("metadata", "annotations");

  private static final int LONGEST_KEY = 1022;
  private static final Set<String> POD_GROUPS = Set.of("v1", "apps/v1", "batch/v1");

  private Unbuildable() {}

  /** Kustomize takes every object through JSON, and reads that JSON as YAML again. */
  static void check(Node object, Diagnostics diagnostics) {
    boolean mayHavePods = POD_GROUPS.contains(object.get("apiVersion").text());
    Nodes.walk(
        object,
        (path, node) -> {
          for (Node.Scalar key : node.keys()) {
            checkKey(key, path, diagnostics);
          }
          if (node instanceof Node.Scalar value) {
            checkValue(value, path, diagnostics);
          } else if (mayHavePods && !path.isEmpty() && path.get(path.size() - 1).equals("spec")) {
            checkReferences(node, diagnostics);
          }
        });
    if (object.get("kind").text().endsWith("RoleBinding")
        && object.get("apiVersion").text().startsWith("rbac.authorization.k8s.io/")) {
      checkSubjects(object.get("subjects"), diagnostics);
    }
    for (String field : List.of("labels", "annotations")) {
      Node map = object.get("metadata", field);
      if (!map.items().isEmpty()) {
        diagnostics.addOrGiveUp(
            invalid(map, "`metadata." + field + "` is a list", "Write a map, with no `- `."));
      }
    }
  }

  /** Kustomize looks in these lists for the names of other objects. */
  private static void checkReferences(Node podSpec, Diagnostics diagnostics) {
    requireMaps(
        podSpec, diagnostics, "volumes", "imagePullSecrets", "containers", "initContainers");
    for (String list : List.of("containers", "initContainers")) {
      for (Node container : podSpec.get(list).items()) {
        requireMaps(container, diagnostics, "env", "envFrom");
      }
    }
  }

  private static void requireMaps(Node holder, Diagnostics diagnostics, String... fields) {
    for (String field : fields) {
      Node list = holder.get(field);
      for (Node item : list instanceof Node.Sequence ? list.items() : List.of(list)) {
        if (item instanceof Node.Scalar && item.isPresent()) {
          diagnostics.addOrGiveUp(
              invalid(
                  item,
                  "`" + field + "` holds text where Kustomize needs a map",
                  "Make it a list of maps, as Kubernetes takes it."));
        }
      }
    }
  }

  private static void checkSubjects(Node subjects, Diagnostics diagnostics) {
    for (Node subject : subjects instanceof Node.Sequence ? subjects.items() : List.of(subjects)) {
      if (subject.isPresent() && !subject.fields().containsKey("name")) {
        diagnostics.addOrGiveUp(invalid(subject, "this subject has no `name`", "Give it one."));
      }
    }
  }

  private static void checkKey(Node.Scalar key, List<String> path, Diagnostics diagnostics) {
    if (key.written().length() > LONGEST_KEY) {
      diagnostics.addOrGiveUp(
          invalid(
              key,
              "Kustomize cannot build a key of more than " + LONGEST_KEY + " characters",
              "Shorten it."));
    }
    if (PlainScalars.isText(key.written())) {
      return;
    }
    if (path.equals(ANNOTATIONS)) {
      diagnostics.addOrGiveUp(
          invalid(
              key,
              "Kustomize cannot build an annotation whose key looks like a number, a date, a truth"
                  + " value or null",
              "Rename it: quotes do not help here."));
    } else if (key.plain()) {
      diagnostics.addOrGiveUp(
          invalid(
              key,
              "Kustomize cannot build a map whose key is a number, a date, a truth value or null",
              "Put the key in quotes."));
    }
  }

  private static void checkValue(Node.Scalar value, List<String> path, Diagnostics diagnostics) {
    String text = value.written();
    if (value.plain()) {
      // Only a patch takes an annotation through JSON, and RewriteCheck tries that.
      boolean annotation = path.size() == 3 && path.subList(0, 2).equals(ANNOTATIONS);
      if (PlainScalars.isNotFinite(text) && !annotation) {
        diagnostics.addOrGiveUp(
            invalid(value, "Kustomize cannot build an infinity or a NaN", "Put it in quotes."));
      }
      return;
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= '\u007f' && ((c <= '\u009f' && c != '\u0085') || c >= '\ufffe')) {
        diagnostics.addOrGiveUp(
            invalid(
                value,
                String.format(Locale.ROOT, "Kustomize cannot build text with U+%04X", (int) c),
                "Remove that character's escape, or keep the value in base64."));
        return;
      }
    }
  }

  private static Diagnostic invalid(Node at, String message, String remedy) {
    return Diagnostic.of(Code.INVALID_BASE, at.position(), message, remedy);
  }
}
