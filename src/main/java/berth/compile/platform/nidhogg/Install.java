package berth.compile.platform.nidhogg;

import berth.compile.patch.Edits;
import berth.compile.patch.Patch;
import berth.compile.platform.Mounts;
import berth.compile.platform.RegionWorkloads;
import berth.compile.platform.Restart;
import berth.compile.platform.nidhogg.NidhoggVersion.Feature;
import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.load.Release;
import berth.load.UnreadValues;
import berth.model.policy.App;
import berth.model.scheduling.Taint;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Differences;
import berth.yaml.JsonWriter;
import berth.yaml.Node;
import berth.yaml.Pointer;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** nidhogg, as one of a region's apps deploys it. */
sealed interface Install {
  /** What nidhogg's own manifests hold for the operator to replace. */
  String SAMPLE_PREFIX = "required.node.taint.prefix.";

  App app();

  NidhoggVersion version();

  /** The configuration that the base gives it. */
  Node configuration();

  /** The prefix of its taints, as the base stands. */
  default String prefix() {
    String written = configuration().get("taintNamePrefix").text();
    return written.isEmpty() || written.startsWith(SAMPLE_PREFIX) || !version().has(Feature.PREFIX)
        ? GateKeys.DEFAULT_PREFIX
        : written;
  }

  /** The effect that the base asks for. nidhogg takes an unknown one for NoSchedule. */
  default String effect() {
    String written = configuration().get("taintEffect").text();
    return written.equals(Taint.NO_EXECUTE) || written.equals(Taint.PREFER_NO_SCHEDULE)
        ? written
        : Taint.NO_SCHEDULE;
  }

  /** Replaces the configuration, and restarts nidhogg, which reads it only at start. */
  void configure(Map<String, Object> configuration, String reason, Edits edits);

  /** Throws a {@link Failure} for one whose configuration is out of reach. */
  static List<Install> in(RegionWorkloads regionWorkloads) {
    List<Install> found = new ArrayList<>();
    for (RegionWorkloads.Member member : regionWorkloads.apps()) {
      for (Manifest manifest : member.loaded().objects().all()) {
        Nidhogg.container(manifest)
            .ifPresent(
                container ->
                    found.add(Rendered.of(container, member.loaded().objects(), member.app())));
      }
      for (Release release : member.releases()) {
        if (release.rendering().isPresent()) {
          containersIn(release.rendering().get().objects())
              .forEach(
                  container ->
                      found.add(Released.of(release.chartOf(container.owner()), member.app())));
        } else if (release.chart().equals(Nidhogg.NAME)) {
          found.add(Released.of(release, member.app()));
        }
      }
    }
    return found;
  }

  private static Stream<Mounts> containersIn(Manifests objects) {
    return objects.all().stream().flatMap(manifest -> Nidhogg.container(manifest).stream());
  }

  /** Its configuration is a file from a ConfigMap. */
  record Rendered(
      App app, NidhoggVersion version, Manifest owner, Mounts.ConfigFile file, Node configuration)
      implements Install {
    static Install of(Mounts container, Manifests objects, App app) {
      List<String> words = container.commandLine();
      String option =
          String.join(" ", words).replaceFirst("(?s)^(?:.*-config-file[= ](\\S+))?.*", "$1");
      String path = option.isEmpty() ? "/config/config.json" : option;
      Mounts.ConfigFile file =
          container
              .configFile(path, objects)
              .orElseThrow(
                  () ->
                      new Failure(
                          Code.INVALID_GATE,
                          app.position(),
                          "nidhogg's "
                              + path
                              + " does not come from a ConfigMap of its base, so berth cannot"
                              + " configure it",
                          "Put that ConfigMap in the base, with `{}` as the file."));
      Node content = file.content();
      Source text =
          Source.derivedFrom(content.position().file(), content.text().replace('\t', ' '));
      return new Rendered(
          app,
          NidhoggVersion.ofImage(container.container().get("image").text()),
          container.owner(),
          file,
          YamlReader.document(text));
    }

    @Override
    public void configure(Map<String, Object> replacement, String reason, Edits edits) {
      String json = JsonWriter.writeForCluster(replacement);
      edits.of(file.configMap()).because(reason).patch().put(file.path(), json);
      edits
          .of(owner)
          .because("a checksum, so that nidhogg restarts when its configuration changes")
          .patch()
          .putAll(
              Pointer.of("spec", "template", "metadata", "annotations"),
              Map.of(Restart.KEY, Restart.checksum(json)));
    }
  }

  /** Its configuration is a value of its chart. */
  record Released(App app, Release release) implements Install {
    private static final Pointer CONFIGURATION = Pointer.of("configuration");

    static Install of(Release release, App app) {
      List<UnreadValues> others = release.unreadValuesFor(List.of(CONFIGURATION));
      if (!others.isEmpty()) {
        throw new Failure(
            Code.HIDDEN_VALUES,
            app.position(),
            "nidhogg takes values from "
                + others.get(0).what()
                + ", which could hold its configuration",
            "Move `configuration` into the inline values, and set `onlyInlinePlacement: true` under"
                + " the app's `releases`.");
      }
      return new Released(app, release);
    }

    @Override
    public NidhoggVersion version() {
      return NidhoggVersion.of(release);
    }

    @Override
    public Node configuration() {
      return release.values().at(CONFIGURATION);
    }

    @Override
    public void configure(Map<String, Object> replacement, String reason, Edits edits) {
      Patch patch = edits.of(release).values();
      patch.put(release.pathTo(CONFIGURATION), replacement);
      patch.putAll(
          release.pathTo("podAnnotations"),
          Map.of(Restart.KEY, Restart.checksum(JsonWriter.write(replacement))));
      edits.restarts(release, release.fullName(), CONFIGURATION);
      edits.of(release.manifest()).because(reason);
      Node wanted = patch.result().at(release.pathTo(CONFIGURATION));
      edits
          .of(release)
          .expect(
              "nidhogg's `configuration`",
              objects ->
                  containersIn(objects)
                      .anyMatch(
                          container ->
                              Differences.between(
                                      Rendered.of(container, objects, app).configuration(), wanted)
                                  .isEmpty()));
    }
  }
}
