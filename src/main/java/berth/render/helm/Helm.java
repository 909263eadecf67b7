package berth.render.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.render.helm.RenderedChart.RenderedObject;
import berth.work.Memo;
import berth.work.Program;
import berth.work.RenderCache;
import berth.work.ScratchFolder;
import berth.yaml.Fingerprint;
import berth.yaml.YamlWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** Runs the real {@code helm template}, once for each distinct input. Safe for several threads. */
public final class Helm implements AutoCloseable {
  public static final String TIMEOUT_VARIABLE = "BERTH_HELM_TIMEOUT";

  private static final Pattern ASKS_FOR_UPGRADE =
      Pattern.compile("\\.Is(Upgrade|Install)\\b|\\b(eq|ne|[gl][te]) [^}\\n]{0,40}\\.Revision\\b");
  private static final Pattern RUNS_ONCE = Pattern.compile("(?m)^kind: \"?(Job|Pod)\"?\\s*$");

  /** What a render does besides rendering. */
  public enum Mode {
    PLAIN,
    /** Checks the values against the chart's schemas, which must all be local. */
    VALIDATING,
    /** Does not reuse the plain render, so that what is random shows. */
    REPEATED
  }

  /** One {@code helm template}. Those that differ only in {@code turn} show what is random. */
  private record Run(
      Chart chart, Installation installation, ValueLayers values, Mode mode, String turn) {
    Run again(Chart other, String as) {
      return new Run(other, installation, values, mode, as);
    }
  }

  private static final String UPGRADE = "upgrade";

  /** The one failure that is kept like a render: it follows from the inputs alone. */
  private static final String SCHEMA_REFUSAL =
      "Error: values don't meet the specifications of the schema";

  private final Map<String, String> environment;
  private final RenderCache cache;
  private final Memo<String, String> digests = new Memo<>();
  private final Memo<List<String>, List<RenderedObject>> parsed = new Memo<>();
  private final PostRendering postRendering;
  private final Memo<String, ScratchFolder> copies = new Memo<>();
  private final Queue<ScratchFolder> toRemove = new ConcurrentLinkedQueue<>();
  private final Memo<String, RenderedChart> renders = new Memo<>();

  public Helm(Map<String, String> environment) {
    this.environment = environment;
    this.cache = new RenderCache(environment);
    this.postRendering = new PostRendering(environment);
  }

  /** All that an install or an upgrade makes, after the post-renderers. */
  public RenderedChart render(
      Chart chart, Installation installation, ValueLayers values, Mode mode, Position at) {
    Run run = new Run(chart, installation, values, mode, "first");
    String key = keyOf(run);
    RenderedChart rendered =
        renders.get(
            key,
            () ->
                installation.upgrades() ? installAndUpgrade(run, key, at) : template(run, key, at));
    Installation.PostRenderers post = installation.postRenderers();
    return post.kustomizations().isEmpty()
        ? rendered
        : renders.get(
            key + Fingerprint.of(List.of(post.kustomizations(), post.seeHooks())),
            () -> postRendering.apply(rendered, post, at));
  }

  private String keyOf(Run run) {
    List<String> files = new ArrayList<>();
    for (ValueLayers.ValueFile file : run.values().files()) {
      files.add(digests.get(file.text(), () -> DigestUtils.sha256Hex(file.text())));
    }
    return Fingerprint.of(
        Arrays.asList(
            run.chart().digest(),
            options(run),
            files,
            run.values().inline().value(),
            run.mode().name(),
            run.installation().upgrades(),
            run.turn()));
  }

  private static List<String> options(Run run) {
    Installation installation = run.installation();
    List<String> options = new ArrayList<>();
    if (run.turn().equals(UPGRADE)) {
      options.add("--is-upgrade");
    }
    options.add("--namespace=" + installation.namespace());
    options.add("--kube-version=" + installation.kubernetesVersion());
    installation.apiVersions().forEach(version -> options.add("--api-versions=" + version));
    if (!installation.tests()) {
      options.add("--skip-tests");
    }
    if (run.mode() != Mode.VALIDATING) {
      options.add("--skip-schema-validation");
    }
    for (Assignment parameter : run.values().parameters()) {
      String option = parameter.forceString() ? "--set-string=" : "--set=";
      options.add(option + parameter.name() + "=" + parameter.text());
    }
    options.addAll(List.of("--", installation.name()));
    return options;
  }

  private RenderedChart installAndUpgrade(Run run, String key, Position at) {
    Chart chart = run.chart();
    RenderedChart installed = template(run, key, at);
    List<String> asking = chart.templatesWith(ASKS_FOR_UPGRADE);
    if (asking.isEmpty()) {
      return installed;
    }

    try {
      Chart later = chart.mentions("Release.Revision") ? chart.atNextRevision() : chart;
      Run upgrade = run.again(later, UPGRADE);
      Run repeated = run.again(later, "second");
      return installed.plus(
          template(upgrade, keyOf(upgrade), at), () -> template(repeated, keyOf(repeated), at));
    } catch (Failure failure) {
      // Many charts ask only in order to demand a password that `lookup` finds in a cluster.
      if (!failure.is(Code.HELM_FAILED)
          || asking.stream().anyMatch(text -> RUNS_ONCE.matcher(text).find())) {
        throw failure;
      }
      return installed;
    }
  }

  private RenderedChart template(Run run, String key, Position at) {
    Program helm = program(at);
    String output =
        new String(
            cache.get(
                helm, key, at, () -> output(helm, run, at).getBytes(UTF_8), () -> !readsClock(run)),
            UTF_8);
    if (output.equals(SCHEMA_REFUSAL)) {
      throw failure(SCHEMA_REFUSAL, run.chart(), at);
    }
    // Most documents are the same in all renders of a release.
    Installation release = run.installation();
    return RenderedChart.parse(
        output,
        (template, text) ->
            parsed.get(
                List.of(release.name(), release.namespace(), template, text),
                () -> RenderedChart.read(template, text)));
  }

  private static boolean readsClock(Run run) {
    return run.chart().readsClock() || ClockUse.isIn(run.values().merged());
  }

  private String output(Program helm, Run run, Position at) {
    Chart chart = run.chart();
    List<String> files = new ArrayList<>();
    run.values().files().forEach(file -> files.add(file.text()));
    if (run.values().inline().isPresent()) {
      files.add(YamlWriter.write(Objects.requireNonNull(run.values().inline().value())));
    }
    try (ScratchFolder scratch = ScratchFolder.create()) {
      List<String> arguments = new ArrayList<>(List.of("template"));
      for (int i = 0; i < files.size(); i++) {
        scratch.write(i + ".yaml", files.get(i));
        arguments.add("--values=" + i + ".yaml");
      }
      arguments.addAll(options(run));
      arguments.add(copyOf(chart).toString());
      Program.Result result =
          helm.run(arguments, isolation(scratch), scratch.path(), "render the chart " + chart, at);
      if (result.status() == 0) {
        return result.output();
      } else if (run.mode() == Mode.VALIDATING
          && result.errors().lines().anyMatch(line -> line.startsWith(SCHEMA_REFUSAL))) {
        return SCHEMA_REFUSAL;
      }
      throw failure(result.errors(), chart, at);
    }
  }

  private static Failure failure(String errors, Chart chart, Position at) {
    return new Failure(
        Diagnostic.of(
                Code.HELM_FAILED,
                at,
                "Helm cannot render the chart " + chart + " with these values",
                "Mend the values. `helm template` shows the whole error, which may quote them.")
            .note(HelmErrors.withoutValues(errors, chart)));
  }

  /** No plugin, and no cluster. */
  public static Map<String, String> isolation(ScratchFolder scratch) {
    String nothing = scratch.path().resolve("none").toString();
    return Map.of("HELM_PLUGINS", nothing, "KUBECONFIG", nothing, "HELM_DEBUG", "false");
  }

  public Program program(Position at) {
    return Program.find("helm", environment, TIMEOUT_VARIABLE)
        .orElseThrow(
            () ->
                new Failure(
                    Code.MISSING_PROGRAM,
                    at,
                    "berth needs helm to see the pods of a release, and it is not on PATH",
                    "Install it. Or set `render: false` for the release under the app's"
                        + " `releases`, and it counts as unproved."));
  }

  private Path copyOf(Chart chart) {
    return copies
        .get(
            chart.digest(),
            () -> {
              ScratchFolder copy = ScratchFolder.create();
              toRemove.add(copy);
              chart.files().forEach(copy::write);
              return copy;
            })
        .path();
  }

  @Override
  public void close() {
    toRemove.forEach(ScratchFolder::close);
  }
}
