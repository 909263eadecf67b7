package berth.render.helm;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.work.Memo;
import berth.work.Program;
import berth.work.ScratchFolder;
import berth.yaml.Fingerprint;
import berth.yaml.YamlWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;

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

  private final Map<String, String> environment;
  private final PostRendering postRendering;
  private final Memo<String, ScratchFolder> copies = new Memo<>();
  private final Queue<ScratchFolder> toRemove = new ConcurrentLinkedQueue<>();
  private final Memo<String, RenderedChart> renders = new Memo<>();

  public Helm(Map<String, String> environment) {
    this.environment = environment;
    this.postRendering = new PostRendering(environment);
  }

  /** All that an install or an upgrade makes, after the post-renderers. */
  public RenderedChart render(
      Chart chart, Installation installation, ValueLayers values, Mode mode, Position at) {
    List<String> options = options(installation, values, mode);
    List<String> files = new ArrayList<>();
    values.files().forEach(file -> files.add(file.text()));
    if (values.inline().isPresent()) {
      files.add(YamlWriter.write(Objects.requireNonNull(values.inline().value())));
    }
    String key =
        Fingerprint.of(
            List.of(chart.digest(), options, files, mode.name(), installation.upgrades()));
    RenderedChart rendered =
        renders.get(
            key,
            () ->
                installation.upgrades()
                    ? installAndUpgrade(chart, options, files, at)
                    : template(chart, options, files, at));
    Installation.PostRenderers post = installation.postRenderers();
    return post.kustomizations().isEmpty()
        ? rendered
        : renders.get(
            key + Fingerprint.of(List.of(post.kustomizations(), post.seeHooks())),
            () -> postRendering.apply(rendered, post, at));
  }

  private static List<String> options(Installation installation, ValueLayers values, Mode mode) {
    List<String> options = new ArrayList<>();
    options.add("--namespace=" + installation.namespace());
    options.add("--kube-version=" + installation.kubernetesVersion());
    installation.apiVersions().forEach(version -> options.add("--api-versions=" + version));
    if (!installation.tests()) {
      options.add("--skip-tests");
    }
    if (mode != Mode.VALIDATING) {
      options.add("--skip-schema-validation");
    }
    for (Assignment parameter : values.parameters()) {
      String option = parameter.forceString() ? "--set-string=" : "--set=";
      options.add(option + parameter.name() + "=" + parameter.text());
    }
    options.addAll(List.of("--", installation.name()));
    return options;
  }

  private RenderedChart installAndUpgrade(
      Chart chart, List<String> options, List<String> files, Position at) {
    RenderedChart installed = template(chart, options, files, at);
    List<String> asking =
        chart
            .family()
            .flatMap(one -> one.templates().values().stream())
            .filter(text -> ASKS_FOR_UPGRADE.matcher(text).find())
            .toList();
    if (asking.isEmpty()) {
      return installed;
    }
    List<String> upgrading = new ArrayList<>(List.of("--is-upgrade"));
    upgrading.addAll(options);
    try {
      Chart later = chart.mentions("Release.Revision") ? chart.atNextRevision() : chart;
      return installed.plus(
          template(later, upgrading, files, at), () -> template(later, options, files, at));
    } catch (Failure failure) {
      // Many charts ask only in order to demand a password that `lookup` finds in a cluster.
      if (!failure.is(Code.HELM_FAILED)
          || asking.stream().anyMatch(text -> RUNS_ONCE.matcher(text).find())) {
        throw failure;
      }
      return installed;
    }
  }

  private RenderedChart template(
      Chart chart, List<String> options, List<String> files, Position at) {
    Program helm = program(at);
    try (ScratchFolder scratch = ScratchFolder.create()) {
      List<String> arguments = new ArrayList<>(List.of("template"));
      for (int i = 0; i < files.size(); i++) {
        scratch.write(i + ".yaml", files.get(i));
        arguments.add("--values=" + i + ".yaml");
      }
      arguments.addAll(options);
      arguments.add(copyOf(chart).toString());
      Program.Result result =
          helm.run(arguments, isolation(scratch), scratch.path(), "render the chart " + chart, at);
      if (result.status() != 0) {
        throw new Failure(
            Diagnostic.of(
                    Code.HELM_FAILED,
                    at,
                    "Helm cannot render the chart " + chart + " with these values",
                    "Mend the values. `helm template` shows the whole error, which may quote them.")
                .note(HelmErrors.withoutValues(result.errors(), chart)));
      }
      return RenderedChart.parse(result.output());
    }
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
