package berth.compile.platform.onyxia;

import berth.compile.patch.Edits;
import berth.compile.patch.Patch;
import berth.compile.platform.Delivery;
import berth.compile.platform.Mounts;
import berth.compile.platform.Restart;
import berth.compile.platform.VersionCeiling;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The schemas of a rendered instance: single files, mounted into the API's container. */
final class MountedSchemas implements SchemaStore {
  private final Mounts api;
  private final Manifests objects;
  private final String instanceFolder;
  private final String rolesFolder;

  MountedSchemas(Mounts api, Manifests objects) {
    this.api = api;
    this.objects = objects;
    this.instanceFolder =
        folder("external.schema.directory", "/schemas/default", "/external-schemas");
    this.rolesFolder = folder("role.schema.directory", "/schemas/role", "/role-schemas");
  }

  /**
   * What the API is told, or else where the chart's mounts show it to look, or else its default.
   */
  private String folder(String property, String ofChart, String ofApi) {
    Map<String, String> environment = new TreeMap<>();
    for (Node source : api.container().get("envFrom").items()) {
      objects
          .find("ConfigMap", source.get("configMapRef", "name").text(), api.owner())
          .ifPresent(found -> environment.putAll(found.node().get("data").textsByKey()));
    }
    for (Node variable : api.container().get("env").items()) {
      environment.put(variable.get("name").text(), variable.get("value").text());
    }
    String asVariable = property.toUpperCase(Locale.ROOT).replace('.', '_');
    String told = environment.getOrDefault(property, environment.getOrDefault(asVariable, ""));
    if (!told.isEmpty()) {
      return Mounts.normalized(told);
    }
    return api.all().stream().anyMatch(mount -> Mounts.pathOf(mount).startsWith("/schemas/"))
        ? ofChart
        : ofApi;
  }

  private String pathOf(SchemaFile file) {
    return (file.role().isEmpty() ? instanceFolder : rolesFolder + "/" + file.role())
        + "/"
        + file.name();
  }

  @Override
  public Map<SchemaFile, Node> existing() {
    Map<SchemaFile, Node> found = new LinkedHashMap<>();
    for (Node mount : api.all()) {
      String path = Mounts.pathOf(mount);
      String[] segments = path.split("/", -1);
      String role =
          segments.length > 1 && path.startsWith(rolesFolder + "/")
              ? segments[segments.length - 2]
              : "";
      SchemaFile file = new SchemaFile(role, segments[segments.length - 1]);
      if (SchemaFile.NAMES.contains(file.name()) && pathOf(file).equals(path)) {
        found.put(
            file,
            api.configFile(path, objects)
                .map(Mounts.ConfigFile::content)
                .orElse(new Node.Missing(mount.position())));
      }
    }
    return found;
  }

  @Override
  public OnyxiaVersions versions() {
    return new OnyxiaVersions("", VersionCeiling.tagOf(api.container().get("image").text()));
  }

  @Override
  public void write(Map<SchemaFile, String> schemas, List<Placed> services, Delivery delivery) {
    SortedMap<String, String> literals = new TreeMap<>();
    Map<String, String> keysByPath = new TreeMap<>();
    schemas.forEach(
        (file, json) -> {
          String path = pathOf(file);
          String key =
              (file.role().isEmpty() ? "" : "role." + keyPart(file.role()) + ".") + file.name();
          literals.put(key, json);
          keysByPath.put(path, key);
          Optional<Mounts.ConfigFile> replaced = api.configFile(path, objects);
          Optional<Node> cover = api.providing(path);
          if (cover.isPresent()
              && (replaced.isEmpty() || !Mounts.pathOf(cover.get()).equals(path))) {
            delivery.diagnostics().add(covered(cover.get(), delivery));
          }
          replaced.ifPresent(
              old ->
                  delivery
                      .edits()
                      .of(old.configMap())
                      .because("the overlay's own schema builds on this one")
                      .guard(old.path()));
        });
    Manifest deployment = api.owner();
    String configMap = deployment.name() + "-berth";
    Patch patch =
        delivery
            .edits()
            .of(deployment)
            .because("mounts the schemas that place the users' services")
            .patch();
    api.mount(patch, "berth-schemas", configMap, keysByPath);
    guardMounts(patch);
    delivery
        .edits()
        .generate(
            new Edits.ConfigMap(configMap, deployment.namespace(), new TreeMap<>(), literals));
  }

  /**
   * Fails the build once the base mounts a schema that berth's would collide with. The other mounts
   * are no placement, so the patch holds no copy of them.
   */
  private void guardMounts(Patch patch) {
    Pointer list = api.containerPath().then("volumeMounts");
    List<Node> mounts = patch.result().at(list).items();
    for (int i = 0; i < mounts.size(); i++) {
      String path = Mounts.pathOf(mounts.get(i));
      // berth's first mount is elsewhere once the base has gained one.
      if (i == api.all().size()) {
        patch.expect(list.then(Integer.toString(i), "name"));
      } else if (i < api.all().size()
          && (path.startsWith(instanceFolder + "/") || path.startsWith(rolesFolder + "/"))) {
        patch.expect(list.then(Integer.toString(i), "mountPath"));
      }
    }
  }

  /** A ConfigMap's keys take few characters, and two roles must never share one. */
  private static String keyPart(String role) {
    return role.matches("[-\\w.]+") ? role : Restart.checksum(role);
  }

  private static Diagnostic covered(Node mount, Delivery delivery) {
    return Diagnostic.of(
            Code.HIDDEN_VALUES,
            delivery.app().position(),
            "Onyxia's API gets schemas from a volume at "
                + Mounts.pathOf(mount)
                + ", which berth cannot see into",
            "Mount each schema by `subPath` from a ConfigMap of the base, as the chart's"
                + " `api.schemas` does.")
        .note("it is mounted here", mount.position());
  }
}
