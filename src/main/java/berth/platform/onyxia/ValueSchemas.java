package berth.platform.onyxia;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.helm.Release;
import berth.patch.Patch;
import berth.platform.Delivery;
import berth.platform.Restart;
import berth.platform.charts.HiddenValues;
import berth.resolve.Placed;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The schemas of a release: the chart's {@code api.schemas}. */
record ValueSchemas(Release release) implements SchemaStore {
  private static final Pointer SCHEMAS = Pointer.of("api", "schemas");

  @Override
  public Map<SchemaFile, Node> existing() {
    Node schemas = release.values().at(SCHEMAS);
    Map<SchemaFile, Node> found = new LinkedHashMap<>();
    collect("", schemas, found);
    schemas.get("roles").items().forEach(role -> collect(role.get("roleName").text(), role, found));
    return schemas.get("enabled").isTrue() ? found : Map.of();
  }

  private static void collect(String role, Node holder, Map<SchemaFile, Node> found) {
    for (Node file : holder.get("files").items()) {
      if (SchemaFile.NAMES.contains(file.get("relativePath").text())) {
        found.put(new SchemaFile(role, file.get("relativePath").text()), file.get("content"));
      }
    }
  }

  @Override
  public boolean predatesSchemas() {
    String tag = release.values().get("api", "image", "tag").text();
    // A wrapper's version is its own.
    return tag.isEmpty()
        ? release.hints().valuesAt().length() == 0 && release.version().matches("[~^v]?[0-8]\\..*")
        : tag.matches(OLD_API);
  }

  @Override
  public void write(Map<SchemaFile, String> schemas, List<Placed> services, Delivery delivery) {
    HiddenValues.check(release, List.of(SCHEMAS), services, delivery);
    Patch patch = release.patch(delivery.edits());
    Pointer root = release.pathTo(SCHEMAS);
    // A file or a role that the base gains could be overwritten, or could shadow these.
    patch.expect(root);
    Node before = release.values().at(SCHEMAS);
    if (!before.get("enabled").isTrue()) {
      if (!before.get("files").items().isEmpty() || !before.get("roles").items().isEmpty()) {
        delivery.diagnostics().add(dormant(before, delivery));
      }
      patch.put(root.then("enabled"), true);
    }
    schemas.forEach(
        (file, json) -> {
          Pointer holder =
              file.role().isEmpty() ? root : roleEntry(patch, root.then("roles"), file.role());
          Pointer files = holder.then("files");
          Optional<Pointer> taken = item(patch, files, "relativePath", file.name());
          if (taken.isPresent()) {
            patch.put(taken.get().then("content"), json);
          } else {
            patch.append(files, List.of(Nodes.map("relativePath", file.name(), "content", json)));
          }
        });
    // The chart restarts the API for a new file, but not for new content.
    patch.putAll(
        release.pathTo("api.podLabels"),
        Map.of(Restart.KEY, Restart.checksum(schemas.values().toString())));
    release.restarts(release.fullName() + "-api", SCHEMAS, delivery.edits());
    delivery.edits().of(release.manifest()).because("`api.schemas` places the users' services");
  }

  private static Pointer roleEntry(Patch patch, Pointer roles, String role) {
    if (item(patch, roles, "roleName", role).isEmpty()) {
      patch.append(roles, List.of(Nodes.map("roleName", role, "files", List.of())));
    }
    return item(patch, roles, "roleName", role).orElseThrow();
  }

  private static Optional<Pointer> item(Patch patch, Pointer list, String field, String name) {
    List<Node> items = patch.result().at(list).items();
    for (int i = 0; i < items.size(); i++) {
      if (items.get(i).get(field).text().equals(name)) {
        return Optional.of(list.then(Integer.toString(i)));
      }
    }
    return Optional.empty();
  }

  private static Diagnostic dormant(Node schemas, Delivery delivery) {
    return Diagnostic.of(
            Code.CANNOT_PLACE,
            delivery.app().position(),
            "berth must turn on `api.schemas`, which would also turn on the schemas listed there",
            "Set `api.schemas.enabled: true` in the release, or remove those schemas.")
        .note("they are here", schemas.position());
  }
}
