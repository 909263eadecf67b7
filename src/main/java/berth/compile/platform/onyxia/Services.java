package berth.compile.platform.onyxia;

import berth.compile.platform.Carrier;
import berth.compile.platform.Delivery;
import berth.compile.platform.Survey;
import berth.compile.platform.onyxia.OnyxiaVersions.Feature;
import berth.compile.resolve.Placed;
import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.model.policy.OnyxiaForms;
import berth.model.policy.OnyxiaForms.Mode;
import berth.model.scheduling.Pod;
import berth.model.scheduling.Setting.Field;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.JsonWriter;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/** The services that an instance's users launch: with and without a GPU, for all and by role. */
final class Services implements Carrier {
  private static final String KIND = "OnyxiaService";

  /** Both sorts of service of one role, or of everyone. */
  private record Audience(String role, Workload cpu, Workload gpu) {
    Workload reading(String file) {
      return file.equals(SchemaFile.GPU_SELECTOR) ? gpu : cpu;
    }
  }

  private final SchemaStore store;
  private final Position position;
  private final Map<SchemaFile, Node> own = new LinkedHashMap<>();
  private final List<Audience> audiences = new ArrayList<>();

  Services(SchemaStore store, Manifest owner, String namespace, Survey survey) {
    this.store = store;
    this.position = owner.node().position();
    SortedSet<String> roles = new TreeSet<>(survey.onyxiaRoles());
    roles.add("");
    store
        .existing()
        .forEach(
            (file, text) -> {
              own.put(file, parse(file, text));
              roles.add(file.role());
            });
    for (String role : roles) {
      audiences.add(
          new Audience(
              role,
              workload(
                  new WorkloadId(KIND, namespace, "cpu", role),
                  SchemaFile.SELECTOR,
                  Pod.plain(false)),
              workload(
                  new WorkloadId(KIND, namespace, "gpu", role),
                  SchemaFile.GPU_SELECTOR,
                  new Pod(
                      false,
                      false,
                      "",
                      new TreeSet<>(List.of("nvidia.com/gpu")),
                      Optional.empty()))));
    }
  }

  private static Node parse(SchemaFile file, Node text) {
    try {
      Source json = TextFiles.withoutTabsOrEscapedSlashes(Source.file(file.name(), text.text()));
      return YamlReader.document(Source.derivedFrom(text.position().file(), json.text()));
    } catch (Failure broken) {
      throw new Failure(
          Code.INVALID_BASE,
          text.position(),
          file + " is not JSON",
          "Mend it: the API will not start.");
    }
  }

  /** A role's own file wins over the instance's. Nothing merges. */
  private Node schemaFor(String role, String name) {
    return own.getOrDefault(
        new SchemaFile(role, name),
        own.getOrDefault(new SchemaFile("", name), new Node.Missing(position)));
  }

  private Workload workload(WorkloadId id, String selectorFile, Pod pod) {
    String role = id.part();
    List<SourcedSetting> given = new ArrayList<>();
    for (SourcedSetting one :
        Schemas.defaults(schemaFor(role, SchemaFile.TOLERATIONS), schemaFor(role, selectorFile))) {
      given.add(new SourcedSetting(one.setting(), one.origin(), position));
    }
    Profile profile = new Profile(role.isEmpty() ? List.of() : List.of(role), Map.of());
    return new Workload(
        id, Map.of(), PlatformRole.LAUNCHED, profile, Optional.of(pod), given, position);
  }

  @Override
  public List<Workload> workloads() {
    List<Workload> workloads = new ArrayList<>();
    for (Audience audience : audiences) {
      workloads.addAll(List.of(audience.cpu(), audience.gpu()));
    }
    return workloads;
  }

  @Override
  public void write(Delivery delivery) {
    List<Placed> all = delivery.placed(workloads());
    if (all.stream()
        .allMatch(one -> one.wanted().isEmpty() && delivery.forbiddenTo(one).isEmpty())) {
      for (Audience audience : audiences) {
        for (String name : SchemaFile.NAMES) {
          OwnSchemas.checkComputed(
              new SchemaFile(audience.role(), name),
              schemaFor(audience.role(), name),
              audience.reading(name),
              delivery);
        }
      }
      return;
    }
    own.forEach((file, schema) -> OwnSchemas.check(file, schema, delivery));
    OnyxiaForms forms = delivery.region().onyxia();
    Map<SchemaFile, String> schemas = new LinkedHashMap<>();
    for (Audience audience : audiences) {
      String role = audience.role();
      render(audience, forms.roles().getOrDefault(role, forms.mode()), delivery)
          .forEach(
              (name, schema) -> {
                SchemaFile file = new SchemaFile(role, name);
                OwnSchemas.checkComputed(
                    file, Nodes.of(schema, position), audience.reading(name), delivery);
                String json = JsonWriter.writeForCluster(schema);
                // A role that has a file shadows the later roles of the same user.
                if (own.containsKey(file)
                    || forms.roles().containsKey(role)
                    || !json.equals(schemas.get(new SchemaFile("", name)))) {
                  schemas.put(file, json);
                }
              });
    }
    Position app = delivery.app().position();
    boolean byRole = audiences.size() > 1;
    store
        .versions()
        .lacking(byRole ? Feature.ROLES : Feature.SCHEMAS, app)
        .ifPresent(delivery.diagnostics()::add);
    store.write(schemas, all, delivery);
  }

  private Map<String, Object> render(Audience audience, Mode mode, Delivery delivery) {
    Placed cpu = delivery.placed(audience.cpu());
    Placed gpu = delivery.placed(audience.gpu());
    String shared = "the one " + SchemaFile.TOLERATIONS;
    delivery.requireShared(cpu, gpu, Field.TOLERATION, shared);
    delivery.requireShared(gpu, cpu, Field.TOLERATION, shared);
    String role = audience.role();
    Map<String, Object> schemas = new LinkedHashMap<>();
    schemas.put(
        SchemaFile.TOLERATIONS,
        TolerationsSchema.of(cpu.placement().tolerations(), mode, delivery.forbiddenTo(cpu)));
    schemas.put(
        SchemaFile.SELECTOR,
        SelectorSchema.of(schemaFor(role, SchemaFile.SELECTOR), cpu, mode, delivery));
    schemas.put(
        SchemaFile.GPU_SELECTOR,
        SelectorSchema.of(schemaFor(role, SchemaFile.GPU_SELECTOR), gpu, mode, delivery));
    return schemas;
  }
}
