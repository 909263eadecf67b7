package berth.view;

import berth.compile.accept.AcceptedFinding;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.diagnostic.Words;
import berth.yaml.Line;
import berth.yaml.Nodes;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Diagnostics for programs: as JSON, as GitHub's annotations, and as SARIF. */
public final class DiagnosticData {
  private DiagnosticData() {}

  public static List<Object> json(List<Diagnostic> diagnostics) {
    return diagnostics.stream().<Object>map(DiagnosticData::fields).toList();
  }

  static List<Object> acceptedAsJson(List<AcceptedFinding> accepted) {
    List<Object> all = new ArrayList<>();
    for (AcceptedFinding one : accepted) {
      Map<String, Object> fields = fields(one.finding());
      fields.put(
          "acceptedBy", placed(Nodes.map("reason", one.entry().reason()), one.entry().position()));
      all.add(fields);
    }
    return all;
  }

  static Map<String, Object> fields(Diagnostic one) {
    Map<String, Object> fields =
        Nodes.map("severity", severity(one), "code", one.code().id(), "message", one.headline());
    List<Object> notes = new ArrayList<>();
    for (Diagnostic.Note note : one.notes()) {
      notes.add(placed(Nodes.map("message", note.text()), note.position(), note.elsewhere()));
    }
    placed(fields, one.position(), one.elsewhere())
        .putAll(
            Nodes.map(
                "remedy",
                one.remedy(),
                "notes",
                notes,
                "regions",
                one.regions(),
                "workloads",
                one.workloads()));
    return fields;
  }

  private static Map<String, Object> placed(
      Map<String, Object> fields, @Nullable Position at, List<Position> elsewhere) {
    placed(fields, at);
    if (!elsewhere.isEmpty()) {
      fields.put("alsoAt", elsewhere.stream().map(other -> placed(Nodes.map(), other)).toList());
    }
    return fields;
  }

  static Map<String, Object> placed(Map<String, Object> fields, @Nullable Position at) {
    if (at != null) {
      fields.putAll(Nodes.map("file", at.file(), "line", at.line(), "column", at.column()));
    }
    return fields;
  }

  /** Workflow commands. {@code inRepository} gives a file's path from the repository's top. */
  public static String github(List<Diagnostic> diagnostics, UnaryOperator<String> inRepository) {
    StringBuilder commands = new StringBuilder();
    for (Diagnostic one : diagnostics) {
      commands.append(annotation(one, one.position(), inRepository));
      for (Position other : one.elsewhere()) {
        commands.append(annotation(one, other, inRepository));
      }
    }
    return commands.toString();
  }

  private static String annotation(
      Diagnostic one, @Nullable Position at, UnaryOperator<String> inRepository) {
    String place = "";
    if (at != null) {
      String file = escaped(inRepository.apply(at.file())).replace(":", "%3A").replace(",", "%2C");
      place = "file=" + file + ",line=" + at.line() + ",col=" + at.column() + ",";
    }
    return "::"
        + severity(one)
        + " "
        + place
        + "title=berth "
        + one.code().id()
        + "::"
        + escaped(inFull(one))
        + "\n";
  }

  private static String escaped(String text) {
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
  }

  /** A SARIF 2.1.0 log. Code scanning wants a file for every result, so there is a fallback. */
  public static Map<String, Object> sarif(
      List<Diagnostic> diagnostics,
      List<AcceptedFinding> accepted,
      UnaryOperator<String> inRepository,
      String fallbackFile,
      String version) {
    Position fallback = Source.derivedFrom(fallbackFile, "").start();
    List<Object> results = new ArrayList<>();
    // SARIF wants `suppressions` on every result or on none.
    for (Diagnostic one : diagnostics) {
      results.addAll(results(one, List.of(), fallback, inRepository));
    }
    for (AcceptedFinding one : accepted) {
      Object suppression =
          Nodes.map(
              "kind",
              "external",
              "status",
              "accepted",
              "justification",
              one.entry().reason(),
              "location",
              location(one.entry().position(), inRepository));
      results.addAll(results(one.finding(), List.of(suppression), fallback, inRepository));
    }
    List<?> rules =
        Stream.concat(diagnostics.stream(), accepted.stream().map(AcceptedFinding::finding))
            .map(Diagnostic::code)
            .distinct()
            .sorted(Comparator.comparing(Code::id))
            .map(DiagnosticData::rule)
            .toList();
    Map<String, Object> tool =
        Nodes.map("driver", Nodes.map("name", "berth", "version", version, "rules", rules));
    return Nodes.map(
        "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
        "version", "2.1.0",
        "runs",
            List.of(
                Nodes.map("tool", tool, "columnKind", "unicodeCodePoints", "results", results)));
  }

  /** One for each of the diagnostic's places. */
  private static List<Map<String, Object>> results(
      Diagnostic one,
      List<Object> suppressions,
      Position fallback,
      UnaryOperator<String> inRepository) {
    return Stream.concat(
            Stream.of(Objects.requireNonNullElse(one.position(), fallback)),
            one.elsewhere().stream())
        .map(
            at ->
                Nodes.map(
                    "ruleId",
                    one.code().id(),
                    "level",
                    severity(one),
                    "message",
                    message(inFull(one)),
                    "locations",
                    List.of(location(at, inRepository)),
                    "suppressions",
                    suppressions))
        .toList();
  }

  private static Map<String, Object> location(Position at, UnaryOperator<String> inRepository) {
    String uri =
        URLEncoder.encode(inRepository.apply(at.file()), StandardCharsets.UTF_8)
            .replace("+", "%20")
            .replace("%2F", "/");
    int lineEnd = at.source().isFile() ? Line.of(at).endColumn() : 1;
    Map<String, Object> region =
        Nodes.map(
            "startLine",
            at.line(),
            "startColumn",
            at.column(),
            "endLine",
            at.line(),
            "endColumn",
            Math.max(lineEnd, at.column() + 1));
    Map<String, Object> location =
        Nodes.map("artifactLocation", Nodes.map("uri", uri), "region", region);
    return Nodes.map("physicalLocation", location);
  }

  private static Map<String, Object> rule(Code code) {
    String cause = withoutLinks(code.cause());
    String remedy = withoutLinks(code.remedy());
    return Nodes.map(
        "id", code.id(),
        "shortDescription", message(cause),
        "fullDescription", message(cause + " " + remedy),
        "help", message(remedy),
        "defaultConfiguration", Nodes.map("level", code.isError() ? "error" : "warning"));
  }

  /** The manual's links are relative, so they would lead nowhere from a code scanning page. */
  private static String withoutLinks(String markdown) {
    return markdown.replaceAll("\\[([^]]*)]\\(([^)]*)\\)", "$1 (berth's docs/$2)");
  }

  /** In SARIF, brackets make links and braces make placeholders. */
  private static Map<String, Object> message(String text) {
    return Nodes.map("text", text.replaceAll("[\\[\\]\\\\]", "\\\\$0").replaceAll("[{}]", "$0$0"));
  }

  private static String severity(Diagnostic diagnostic) {
    return diagnostic.isError() ? "error" : "warning";
  }

  private static String inFull(Diagnostic diagnostic) {
    List<String> lines = new ArrayList<>(List.of(diagnostic.headline()));
    for (Diagnostic.Note note : diagnostic.notes()) {
      lines.add(note.text() + (note.position() == null ? "" : ": " + note.position()));
      if (!note.elsewhere().isEmpty()) {
        lines.add(DiagnosticText.alsoAt(note.elsewhere()));
      }
    }
    if (!diagnostic.regions().isEmpty()) {
      lines.add("In " + Words.some(diagnostic.regions(), 5) + ".");
    }
    lines.add(diagnostic.remedy());
    return String.join("\n", String.join("\n", lines).lines().map(Words::printable).toList());
  }
}
