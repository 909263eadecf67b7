package berth.load.tree;

import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Puts what a sync object says of its build into the folder's kustomization, as its tool does. */
final class SyncOptions {
  private final Map<String, Object> fields = Nodes.map();
  private final Node own;

  private SyncOptions(Node own) {
    this.own = own;
    Nodes.copyFields(own, fields);
  }

  /** {@code exists} tells whether a Component is there. */
  static Node ofFlux(Node own, Node spec, Predicate<String> exists) {
    SyncOptions options = new SyncOptions(own).shared(spec, exists);
    options.set("namespace", spec.get("targetNamespace"));
    options.replaceByName(
        "images", spec.get("images").items().stream().map(Node::textsByKey).toList());
    if (!spec.get("commonMetadata", "labels").fields().isEmpty()) {
      options.append(
          "labels", List.of(Map.of("pairs", spec.get("commonMetadata", "labels").textsByKey())));
    }
    return options.result();
  }

  static Node ofArgo(Node own, Node kustomize, Predicate<String> exists) {
    SyncOptions options = new SyncOptions(own).shared(kustomize, exists);
    options.set("namespace", kustomize.get("namespace"));
    options.replaceByName(
        "images", kustomize.get("images").texts().stream().map(SyncOptions::image).toList());
    options.replaceByName(
        "replicas",
        kustomize.get("replicas").items().stream()
            .map(
                one ->
                    Nodes.map(
                        "name",
                        one.get("name").text(),
                        "count",
                        NumberUtils.toInt(one.get("count").text())))
            .toList());
    if (!kustomize.get("commonLabels").fields().isEmpty()) {
      options.append(
          "labels",
          List.of(
              Nodes.map(
                  "pairs",
                  kustomize.get("commonLabels").textsByKey(),
                  "includeSelectors",
                  !kustomize.get("labelWithoutSelector").isTrue(),
                  "includeTemplates",
                  kustomize.get("labelIncludeTemplates").isTrue())));
    }
    return options.result();
  }

  /** The kustomization with more items at the end of a list. */
  static Node appending(Node own, String list, List<?> items) {
    SyncOptions options = new SyncOptions(own);
    options.append(list, items);
    return options.result();
  }

  private SyncOptions shared(Node options, Predicate<String> exists) {
    set("namePrefix", options.get("namePrefix"));
    set("nameSuffix", options.get("nameSuffix"));
    append("patches", options.get("patches").items().stream().map(Node::value).toList());
    boolean mayLack = options.get("ignoreMissingComponents").isTrue();
    append(
        "components",
        options.get("components").texts().stream()
            .filter(one -> !mayLack || exists.test(one))
            .toList());
    return this;
  }

  /** From {@code name=other:tag}, {@code name:tag} or {@code name@digest}. */
  private static Map<String, String> image(String text) {
    String wanted = text.substring(text.indexOf('=') + 1);
    String name = wanted.replaceFirst("(:[^/:@]*)?(@.*)?$", "");
    String rest = wanted.substring(name.length());
    Map<String, String> image = new TreeMap<>();
    image.put("name", text.contains("=") ? StringUtils.substringBefore(text, '=') : name);
    image.put("newName", name);
    image.put("newTag", StringUtils.stripStart(StringUtils.substringBefore(rest, '@'), ":"));
    image.put("digest", StringUtils.substringAfter(rest, '@'));
    image.values().removeIf(String::isEmpty);
    return image;
  }

  private void set(String field, Node value) {
    if (!value.text().isEmpty()) {
      fields.put(field, value.text());
    }
  }

  private void append(String list, List<?> items) {
    if (!items.isEmpty()) {
      List<@Nullable Object> all = new ArrayList<>();
      own.get(list).items().forEach(item -> all.add(item.value()));
      all.addAll(items);
      fields.put(list, all);
    }
  }

  private void replaceByName(String list, List<? extends Map<String, ?>> items) {
    if (items.isEmpty()) {
      return;
    }
    Map<String, Map<String, Object>> byName = new LinkedHashMap<>();
    for (Node item : own.get(list).items()) {
      Nodes.copyFields(item, byName.computeIfAbsent(item.get("name").text(), name -> Nodes.map()));
    }
    items.forEach(
        item ->
            byName
                .computeIfAbsent(String.valueOf(item.get("name")), name -> Nodes.map())
                .putAll(item));
    fields.put(list, List.copyOf(byName.values()));
  }

  /** A field that is unchanged keeps its place in its file. */
  private Node result() {
    Node result = own instanceof Node.Mapping ? own : Nodes.of(Map.of(), own.position());
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      if (!field.getValue().equals(own.get(field.getKey()).value())) {
        result =
            Nodes.with(
                result, Pointer.of(field.getKey()), Nodes.of(field.getValue(), own.position()));
      }
    }
    return result;
  }
}
