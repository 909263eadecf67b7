package berth.emit;

import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.patch.Edits;
import berth.compile.patch.Operation;
import berth.compile.patch.PatchSet;
import berth.load.ChartApp;
import berth.load.charts.ChartLock;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import berth.render.kustomize.SyncedBuild;
import berth.yaml.Fingerprint;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Renders a region's plan as files. */
public final class OverlayFiles {
  /** Kustomize heeds these only in the top kustomization. */
  private static final List<String> TOP_LEVEL_ONLY = List.of("sortOptions", "buildMetadata");

  private static final String END = "# End of the patch.\n";

  private final UnaryOperator<String> pathToBase;

  /** Regions repeat most of each other's YAML, and writing it is the slowest step of a compile. */
  private final Map<String, String> yamlByFingerprint = new ConcurrentHashMap<>();

  /** {@code pathToBase} turns a base's path in the project into the path from an overlay to it. */
  public OverlayFiles(UnaryOperator<String> pathToBase) {
    this.pathToBase = pathToBase;
  }

  private String yaml(Object value) {
    return yamlByFingerprint.computeIfAbsent(Fingerprint.of(value), key -> YamlWriter.write(value));
  }

  /** The text of each file, by path from the output folder. Safe for several threads. */
  public Map<String, String> of(RegionPlan region) {
    Map<String, String> files = new HashMap<>();
    for (AppPlan app : region.apps()) {
      if (app.loaded().followed().isPresent()) {
        continue;
      }
      String folder = region.name() + "/" + app.name() + "/";
      Optional<Base> base = app.base();
      String name = region.name() + "/" + app.name();
      if (base.isPresent()) {
        files.put(
            folder + Overlays.KUSTOMIZATION,
            Overlays.stamped(name, kustomization(app, base.get())));
      } else {
        Node release = app.patches().built(app.loaded().releases().get(0).manifest());
        files.put(folder + Overlays.VALUES, values(name, app, release.at(ChartApp.VALUES)));
      }
      addPatches(folder, app.patches(), app.configMaps(), files);
    }
    Map<String, Object> documents = new HashMap<>(region.documents());
    if (!region.lock().pins().isEmpty()) {
      documents.put(ChartLock.FILE, region.lock().toValue());
    }
    documents.forEach(
        (name, value) ->
            files.put(
                region.name() + "/" + name,
                Overlays.stamped(region.name(), Comments.HEADER + YamlWriter.write(value))));
    return files;
  }

  private void addPatches(
      String folder,
      PatchSet patches,
      List<Edits.ConfigMap> configMaps,
      Map<String, String> files) {
    for (PatchSet.File patch : patches.files()) {
      files.put(
          folder + patch.name(),
          Comments.HEADER + Comments.BLANK + comments(patch) + operations(patch));
    }
    for (Edits.ConfigMap configMap : configMaps) {
      configMap.files().forEach((name, text) -> files.put(folder + name, text));
    }
  }

  /** The files of a Kustomize Component in {@code folder}, which carries the apps' placement. */
  public Map<String, String> component(
      String folder, List<AppPlan> apps, PatchSet patches, List<Edits.ConfigMap> configMaps) {
    Map<String, Object> component = SyncedBuild.component();

    addEdits(component, patches, configMaps);
    Map<String, String> files = new HashMap<>();
    files.put(
        folder + "/" + Overlays.KUSTOMIZATION,
        Overlays.stamped(
            folder, Comments.HEADER + OverlaySummary.writeAll(apps) + yaml(component)));
    addPatches(folder + "/", patches, configMaps, files);
    return files;
  }

  /** The items for a sync object's {@code patches}. */
  public List<Map<String, Object>> inline(PatchSet patches) {
    Map<String, String> texts = new HashMap<>();
    // In a rule's name, Flux would take that for a variable.
    patches
        .files()
        .forEach(
            file ->
                texts.put(
                    file.name(),
                    comments(file).replace("${", "$ {") + keepingLastBreak(operations(file))));
    return patches.steps().stream()
        .map(
            step ->
                Nodes.map(
                    "target",
                    step.target(),
                    "patch",
                    Objects.requireNonNull(texts.get(step.file()))))
        .toList();
  }

  /** Kustomize trims an inline patch, and with it a block of text at its end. */
  private static String keepingLastBreak(String operations) {
    return operations.contains(": |") && !operations.endsWith(END) ? operations + END : operations;
  }

  /** The text of a value file in {@code folder}, which is passed last. */
  public String values(String folder, AppPlan app, Node values) {
    return Overlays.stamped(
        folder,
        Comments.HEADER
            + OverlaySummary.write(app)
            + yaml(Objects.requireNonNullElse(values.value(), Map.of())));
  }

  static Map<String, Object> listing(List<String> resources) {
    return Nodes.map(
        "apiVersion",
        "kustomize.config.k8s.io/v1beta1",
        "kind",
        "Kustomization",
        "resources",
        resources);
  }

  private String kustomization(AppPlan app, Base base) {
    Map<String, Object> kustomization = listing(List.of(pathToBase.apply(base.tree().path())));
    for (String field : TOP_LEVEL_ONLY) {
      Object value = base.kustomization().get(field).value();
      if (value != null) {
        kustomization.put(field, value);
      }
    }
    addEdits(kustomization, app.patches(), app.configMaps());
    return Comments.HEADER + OverlaySummary.write(app) + yaml(kustomization);
  }

  private static void addEdits(
      Map<String, Object> kustomization, PatchSet all, List<Edits.ConfigMap> configMaps) {
    List<Object> generators = new ArrayList<>();
    for (Edits.ConfigMap configMap : configMaps) {
      generators.add(generator(configMap));
    }
    List<Object> patches = new ArrayList<>();
    for (PatchSet.Step step : all.steps()) {
      patches.add(Nodes.map("path", step.file(), "target", step.target()));
    }
    if (!generators.isEmpty()) {
      kustomization.put("configMapGenerator", generators);
    }
    if (!patches.isEmpty()) {
      kustomization.put("patches", patches);
    }
  }

  private static Object generator(Edits.ConfigMap configMap) {
    Map<String, Object> generator = Nodes.map("name", configMap.name());
    if (!configMap.namespace().isEmpty()) {
      generator.put("namespace", configMap.namespace());
    }
    if (!configMap.files().isEmpty()) {
      generator.put("files", configMap.files().keySet());
    }
    List<String> literals = new ArrayList<>();
    configMap.literals().forEach((key, text) -> literals.add(key + "=" + text));
    if (!literals.isEmpty()) {
      generator.put("literals", literals);
    }
    generator.put(
        "options",
        Nodes.map("annotations", Nodes.map("kustomize.toolkit.fluxcd.io/substitute", "disabled")));
    return generator;
  }

  private static String comments(PatchSet.File patch) {
    StringBuilder text = new StringBuilder();
    for (Manifest object : patch.objects()) {
      text.append(Comments.line(object.kind() + "/" + object.current().name()));
    }
    for (String reason : patch.reasons()) {
      text.append(Comments.line("  " + reason));
    }
    return text.toString();
  }

  private String operations(PatchSet.File patch) {
    StringBuilder text = new StringBuilder();
    for (Operation operation : patch.operations()) {
      text.append(yaml(List.of(operation.toValue())));
    }
    return text.toString();
  }
}
