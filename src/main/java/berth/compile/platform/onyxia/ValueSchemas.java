package berth.compile.platform.onyxia;

import berth.compile.patch.Patch;
import berth.compile.platform.Delivery;
import berth.compile.platform.Mounts;
import berth.compile.platform.Restart;
import berth.compile.platform.charts.HiddenValues;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.load.Release;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
  public OnyxiaVersions versions() {
    return OnyxiaVersions.of(release);
  }

  @Override
  public void write(Map<SchemaFile, String> schemas, List<Placed> services, Delivery delivery) {
    HiddenValues.check(release, List.of(SCHEMAS), services, delivery);
    Patch patch = delivery.edits().of(release).values();
    Pointer root = release.pathTo(SCHEMAS);
    Node before = release.values().at(SCHEMAS);
    if (!before.get("enabled").isTrue()) {
      if (!before.get("files").items().isEmpty() || !before.get("roles").items().isEmpty()) {
        delivery.diagnostics().add(dormant(before, delivery));
      }
      patch.put(root.then("enabled"), true);
    } else {
      patch.expect(root.then("enabled"));
    }
    schemas.forEach(
        (file, json) -> {
          Pointer holder =
              file.role().isEmpty()
                  ? root
                  : entry(patch, root.then("roles"), "roleName", file.role());
          Pointer entry = entry(patch, holder.then("files"), "relativePath", file.name());
          patch.put(entry.then("content"), json);
        });
    delivery
        .edits()
        .of(release)
        .expect(
            "`api.schemas`",
            objects -> Onyxia.apisIn(objects).anyMatch(api -> mounts(api, objects, schemas)));
    // The chart restarts the API for a new file, but not for new content.
    patch.putAll(
        release.pathTo("api.podLabels"),
        Map.of(Restart.KEY, Restart.checksum(schemas.values().toString())));
    delivery.edits().restarts(release, Onyxia.deploymentName(release, "api"), SCHEMAS);
    delivery.edits().of(release.manifest()).because("`api.schemas` places the users' services");
  }

  /**
   * The list's item of this name, which is added if there is none. The other items may hold
   * secrets, so the patch tests only their names. A new item starts with nothing but its name:
   * filling it in then fails if the base has gained an item in its place.
   */
  private static Pointer entry(Patch patch, Pointer list, String field, String name) {
    List<Node> items = patch.result().at(list).items();
    int index = items.size();
    for (int i = 0; i < items.size(); i++) {
      patch.expect(list.then(Integer.toString(i), field));
      if (items.get(i).get(field).text().equals(name)) {
        index = i;
      }
    }
    if (index == items.size()) {
      patch.append(list, List.of(Nodes.map(field, name)));
    }
    return list.then(Integer.toString(index));
  }

  private static Diagnostic dormant(Node schemas, Delivery delivery) {
    return Diagnostic.of(
            Code.CANNOT_PLACE,
            delivery.app().position(),
            "berth must turn on `api.schemas`, which would also turn on the schemas listed there",
            "Set `api.schemas.enabled: true` in the release, or remove those schemas.")
        .note("they are here", schemas.position());
  }

  private static boolean mounts(Mounts api, Manifests objects, Map<SchemaFile, String> schemas) {
    Map<SchemaFile, String> found = new HashMap<>();
    new MountedSchemas(api, objects)
        .existing()
        .forEach((file, json) -> found.put(file, json.text().strip()));
    return schemas.entrySet().stream()
        .allMatch(schema -> schema.getValue().strip().equals(found.get(schema.getKey())));
  }
}
