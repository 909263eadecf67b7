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
      String folder = region.name() + "/" + app.name() + "/";
      Optional<Base> base = app.base();
      files.put(
          folder + (base.isPresent() ? Overlays.KUSTOMIZATION : Overlays.VALUES),
          Overlays.stamped(
              region.name() + "/" + app.name(),
              base.isPresent() ? kustomization(app, base.get()) : values(app)));
      for (PatchSet.File patch : app.patches().files()) {
        files.put(folder + patch.name(), patch(patch));
      }
      for (Edits.ConfigMap configMap : app.configMaps()) {
        configMap.files().forEach((name, text) -> files.put(folder + name, text));
      }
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

  static Map<String, Object> listing(List<String> resources) {
    return Nodes.map(
        "apiVersion",
        "kustomize.config.k8s.io/v1beta1",
        "kind",
        "Kustomization",
        "resources",
        resources);
  }

  /** To pass last to {@code helm upgrade}. */
  private String values(AppPlan app) {
    Node values =
        app.patches().built(app.loaded().releases().get(0).manifest()).at(ChartApp.VALUES);
    return Comments.HEADER
        + OverlaySummary.write(app)
        + yaml(Objects.requireNonNullElse(values.value(), Map.of()));
  }

  private String kustomization(AppPlan app, Base base) {
    Map<String, Object> kustomization = listing(List.of(pathToBase.apply(base.tree().path())));
    for (String field : TOP_LEVEL_ONLY) {
      Object value = base.kustomization().get(field).value();
      if (value != null) {
        kustomization.put(field, value);
      }
    }
    List<Object> generators = new ArrayList<>();
    for (Edits.ConfigMap configMap : app.configMaps()) {
      generators.add(generator(configMap));
    }
    List<Object> patches = new ArrayList<>();
    for (PatchSet.Step step : app.patches().steps()) {
      patches.add(Nodes.map("path", step.file(), "target", step.target()));
    }
    if (!generators.isEmpty()) {
      kustomization.put("configMapGenerator", generators);
    }
    if (!patches.isEmpty()) {
      kustomization.put("patches", patches);
    }
    return Comments.HEADER + OverlaySummary.write(app) + yaml(kustomization);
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

  private String patch(PatchSet.File patch) {
    StringBuilder text = new StringBuilder(Comments.HEADER).append(Comments.BLANK);
    for (Manifest object : patch.objects()) {
      text.append(Comments.line(object.kind() + "/" + object.current().name()));
    }
    for (String reason : patch.reasons()) {
      text.append(Comments.line("  " + reason));
    }
    for (Operation operation : patch.operations()) {
      text.append(yaml(List.of(operation.toValue())));
    }
    return text.toString();
  }
}
