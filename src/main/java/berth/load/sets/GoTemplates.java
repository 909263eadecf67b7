package berth.load.sets;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.render.helm.Helm;
import berth.work.Program;
import berth.work.ScratchFolder;
import berth.yaml.JsonWriter;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Has Helm evaluate Go templates, for it has the same engine and the same Sprig functions. Each is
 * a file of a scratch chart, run by {@code include}: {@code tpl} would erase {@code <no value>}.
 */
final class GoTemplates implements Templates {
  private static final String RUN =
      """
      {{- $results := list }}
      {{- range .Files.Get "uses.json" | mustFromJson }}
      {{- $parameters := .parameters }}
      {{- $texts := list }}
      {{- range .templates }}{{ $texts = append $texts (include . $parameters | b64enc) }}{{ end }}
      {{- $results = append $results $texts }}
      {{- end }}
      results: {{ toJson $results }}
      """;
  private static final Pattern MISSING = Pattern.compile("missing parameter <([\\w.]+)>");
  private static final Pattern UNDEFINED = Pattern.compile("function \"(\\w+)\" not defined");

  private final SetSpec set;
  private final Helm helm;
  private final HelmDialect dialect;
  private final Map<Use, String> results = new HashMap<>();

  GoTemplates(SetSpec set, Helm helm) {
    this.set = set;
    this.helm = helm;
    this.dialect = new HelmDialect(set);
  }

  @Override
  public void prepare(List<Use> uses) {
    Map<Parameters, Set<String>> wanted = new LinkedHashMap<>();
    for (Use use : uses) {
      if (use.text().contains("{{") && !results.containsKey(use)) {
        wanted.computeIfAbsent(use.parameters(), key -> new LinkedHashSet<>()).add(use.text());
      }
    }
    if (wanted.isEmpty()) {
      return;
    }
    Iterator<Node> rows = run(wanted).items().iterator();
    wanted.forEach(
        (parameters, texts) -> {
          Iterator<String> encoded = rows.next().texts().iterator();
          for (String text : texts) {
            results.put(
                new Use(text, parameters),
                new String(Base64.getDecoder().decode(encoded.next()), UTF_8));
          }
        });
  }

  @Override
  public String evaluate(Use use) {
    prepare(List.of(use));
    return results.getOrDefault(use, use.text());
  }

  @Override
  public boolean canFillEarly(Use use) {
    return HelmDialect.readsOnlyWhatIsGiven(use);
  }

  private Node run(Map<Parameters, Set<String>> wanted) {
    Map<String, String> files = new LinkedHashMap<>();
    List<Object> uses = new ArrayList<>();
    wanted.forEach(
        (parameters, texts) -> {
          List<String> names = new ArrayList<>();
          for (String text : texts) {
            names.add(
                files.computeIfAbsent(
                    dialect.translate(text, parameters.stringMaps()),
                    key -> "set/templates/_" + files.size()));
          }
          Object values = Objects.requireNonNull(parameters.values().value());
          uses.add(Map.of("parameters", values, "templates", names));
        });
    try (ScratchFolder scratch = ScratchFolder.create()) {
      scratch.write("set/Chart.yaml", "{apiVersion: v2, name: set, version: 1.0.0}");
      scratch.write("set/uses.json", JsonWriter.write(uses));
      scratch.write("set/templates/run.yaml", RUN);
      scratch.write("set/templates/_functions", dialect.definitions());
      files.forEach((text, name) -> scratch.write(name, text));
      Program.Result result =
          program()
              .run(
                  List.of("template", "set", "./set"),
                  Helm.isolation(scratch),
                  scratch.path(),
                  "evaluate the templates of " + set.manifest(),
                  set.position());
      if (result.status() != 0) {
        throw explain(result.errors());
      }
      return YamlReader.document(Source.derivedFrom("Helm's output", result.output()))
          .get("results");
    }
  }

  private Program program() {
    try {
      return helm.program(set.position());
    } catch (Failure missing) {
      throw new Failure(
          Code.MISSING_PROGRAM,
          set.position(),
          "berth needs helm for the Go templates of " + set.manifest() + ", and it is not on PATH",
          "Install it.");
    }
  }

  /** Helm's own words are not shown, since they may quote a parameter. */
  private RuntimeException explain(String errors) {
    if (errors.contains("parse error at (")) {
      Matcher undefined = UNDEFINED.matcher(errors);
      return undefined.find()
          ? dialect.noSuchFunction(undefined.group(1))
          : set.refusal("one of its Go templates does not parse");
    }
    Matcher missing = MISSING.matcher(errors);
    return missing.find()
        ? new MissingParameter(missing.group(1))
        : new Unexpandable(
            "one of its Go templates fails with the parameters that berth knows",
            "`argocd appset generate` shows whether it fails in Argo CD too. If it reads a"
                + " cluster's labels or annotations, give them under the region's `spec.cluster`.");
  }
}
