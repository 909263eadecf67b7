package berth.compile.platform.charts;

import berth.diagnostic.Position;
import berth.load.PlacementValue;
import berth.load.Release;
import berth.load.Rendering;
import berth.model.policy.PodFields;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.render.helm.ValueLayers;
import berth.yaml.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Tells which value, in which file, gives a rendered pod each of its settings. */
record ValueOrigins(Release release, Rendering rendering) {
  SourcedSetting trace(Setting setting, Manifest object, PodFields pod) {
    String key = rendering.keyOf(object);
    return rendering.values().stream()
        .filter(value -> value.role().holds(setting.field()) && value.reaches(key, pod))
        .flatMap(value -> in(value, setting).stream())
        .findFirst()
        .orElse(
            new SourcedSetting(
                setting, "the chart's template " + object.template(), releasePosition()));
  }

  private Position releasePosition() {
    return release.manifest().node().position();
  }

  private Optional<SourcedSetting> in(PlacementValue value, Setting setting) {
    ValueLayers layers = release.layers();
    Map<String, Node> fromTheTop = new LinkedHashMap<>();
    fromTheTop.put("the inline values", layers.inline());
    for (int i = layers.files().size() - 1; i >= 0; i--) {
      fromTheTop.putIfAbsent(layers.files().get(i).title(), layers.files().get(i).values());
    }
    fromTheTop.put("the parameters", layers.merged());
    fromTheTop.put("the chart's defaults", rendering.chart().defaults());
    if (!SourcedSetting.settings(value.fields().read(release.allValues())).contains(setting)) {
      return Optional.empty();
    }
    for (Map.Entry<String, Node> layer : fromTheTop.entrySet()) {
      for (SourcedSetting given : value.fields().read(layer.getValue())) {
        if (given.setting().equals(setting)) {
          Position at = given.position().source().isFile() ? given.position() : releasePosition();
          return Optional.of(
              new SourcedSetting(
                  setting, "`" + value.path().dotted() + "` in " + layer.getKey(), at));
        }
      }
    }
    return Optional.empty();
  }
}
