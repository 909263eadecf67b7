package berth.compile.platform.kinds;

import berth.compile.platform.RegionWorkloads.Member;
import berth.compile.platform.Surroundings;
import berth.load.LoadedApp;
import berth.load.Release;
import berth.load.Rendering;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.render.PodSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.commons.codec.digest.DigestUtils;

/** Looks through a whole region for what bears on the custom kinds of one app. */
public final class CustomKinds {
  /** berth follows these to their pods, or says that it cannot. */
  private static final Set<String> DEPLOYERS =
      Set.of("HelmRelease", "Kustomization", "Application", "ApplicationSet");

  private final KindTable table;
  private final Map<Manifests, Collection<Manifest>> samplesByBase = new ConcurrentHashMap<>();
  private final Map<Manifests, List<Manifest>> neighboursByBase = new ConcurrentHashMap<>();
  private final Map<List<String>, Optional<List<String>>> parsed = new ConcurrentHashMap<>();

  public CustomKinds(KindTable table) {
    this.table = table;
  }

  public Surroundings around(LoadedApp app, List<LoadedApp> region) {
    Set<String> groups = new HashSet<>();
    Map<String, List<String>> podSettings = new HashMap<>();
    for (Manifest sample : samples(app)) {
      groups.add(sample.group());
      if (isStrange(sample)) {
        schemaOf(sample, region).ifPresent(places -> podSettings.put(keyOf(sample), places));
      }
    }
    boolean gateways = groups.contains(Gateways.GROUP) || groups.contains(Envoy.GROUP);
    return new Surroundings(
        gateways || groups.contains(KServe.GROUP) ? neighbours(region) : List.of(), podSettings);
  }

  /** The kinds that are in no table, have no schema in the region, and show no sign of pods. */
  public Set<String> unknownIn(Member app, List<LoadedApp> region) {
    Set<String> unknown = new TreeSet<>();
    for (Manifest sample : samples(app.loaded())) {
      if (isStrange(sample)
          && app.objectOf().keySet().stream()
              .noneMatch(one -> one.id().kind().equals(sample.kind()))
          && schemaOf(sample, region).isEmpty()) {
        unknown.add(sample.kind() + "." + sample.group());
      }
    }
    return unknown;
  }

  private boolean isStrange(Manifest object) {
    return table.layoutOf(object).isEmpty()
        && !PodSigns.isKnown(object)
        && !DEPLOYERS.contains(object.kind());
  }

  static String keyOf(Manifest object) {
    return object.group() + "/" + object.kind();
  }

  /** One object of each custom kind. */
  private List<Manifest> samples(LoadedApp app) {
    List<Manifest> samples = new ArrayList<>();
    if (app.app().install().isEmpty()) {
      samples.addAll(samplesByBase.computeIfAbsent(app.objects(), base -> samples(base.all())));
    }
    for (Release release : app.releases()) {
      release.rendering().ifPresent(one -> samples.addAll(samples(one.manifests().values())));
    }
    return samples;
  }

  private static Collection<Manifest> samples(Collection<Manifest> objects) {
    Map<String, Manifest> byKind = new TreeMap<>();
    for (Manifest object : objects) {
      // The API server wants a dot in the group of a custom kind.
      if (object.group().contains(".")) {
        byKind.putIfAbsent(keyOf(object), object);
      }
    }
    return byKind.values();
  }

  private static List<Manifest> readByOperators(Manifests objects) {
    return objects.all().stream().filter(one -> Gateways.reads(one) || KServe.reads(one)).toList();
  }

  private List<Surroundings.Neighbour> neighbours(List<LoadedApp> region) {
    List<Surroundings.Neighbour> found = new ArrayList<>();
    BiConsumer<Collection<Manifest>, String> add =
        (objects, namespace) ->
            objects.stream()
                .map(
                    one ->
                        new Surroundings.Neighbour(
                            one, one.namespace().isEmpty() ? namespace : one.namespace()))
                .forEach(found::add);
    for (LoadedApp app : region) {
      add.accept(
          neighboursByBase.computeIfAbsent(app.objects(), CustomKinds::readByOperators),
          app.app().namespace());
      for (Release release : app.releases()) {
        release
            .rendering()
            .ifPresent(one -> add.accept(readByOperators(one.objects()), release.namespace()));
      }
    }
    return found;
  }

  private Optional<List<String>> schemaOf(Manifest sample, List<LoadedApp> region) {
    for (LoadedApp app : region) {
      Optional<List<String>> places = inBase(sample, app.objects());
      for (Release release : app.releases()) {
        places = places.or(() -> release.rendering().flatMap(one -> inChart(sample, one)));
      }
      if (places.isPresent()) {
        return places;
      }
    }
    return Optional.empty();
  }

  private static Optional<List<String>> inBase(Manifest sample, Manifests base) {
    return !base.hasKind("CustomResourceDefinition")
        ? Optional.empty()
        : base.all().stream()
            .filter(one -> PodSchema.defines(one.node(), sample.group(), sample.kind()))
            .findFirst()
            .flatMap(definition -> PodSchema.places(definition.node()));
  }

  private Optional<List<String>> inChart(Manifest sample, Rendering rendering) {
    return rendering.rendered().definitions().stream()
        .filter(text -> text.contains(sample.group()))
        .flatMap(
            text ->
                parsed
                    .computeIfAbsent(
                        List.of(keyOf(sample), DigestUtils.sha256Hex(text)),
                        key -> PodSchema.placesIn(text, sample.group(), sample.kind()))
                    .stream())
        .findFirst()
        .or(() -> rendering.chart().podSettingsOf(sample.group(), sample.kind()));
  }
}
