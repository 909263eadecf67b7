package berth.report;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.diagnostic.Words;
import berth.yaml.Nodes;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Diagnostics for programs: as JSON, as GitHub's annotations, and as SARIF. */
public final class DiagnosticData {
  private DiagnosticData() {}

  public static List<Object> json(List<Diagnostic> diagnostics) {
    List<Object> all = new ArrayList<>();
    for (Diagnostic one : diagnostics) {
      Map<String, Object> fields =
          Nodes.map("severity", severity(one), "code", one.code().id(), "message", one.headline());
      List<Object> notes = new ArrayList<>();
      one.notes()
          .forEach(note -> notes.add(placed(Nodes.map("message", note.text()), note.position())));
      placed(fields, one.position())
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
      all.add(fields);
    }
    return all;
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
      Position at = one.position();
      commands.append("::").append(severity(one)).append(' ');
      if (at != null) {
        String file =
            escaped(inRepository.apply(at.file())).replace(":", "%3A").replace(",", "%2C");
        commands.append("file=" + file + ",line=" + at.line() + ",col=" + at.column() + ",");
      }
      commands.append("title=berth " + one.code().id() + "::" + escaped(inFull(one)) + "\n");
    }
    return commands.toString();
  }

  private static String escaped(String text) {
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
  }

  /** A SARIF 2.1.0 log. Code scanning wants a file for every result, so there is a fallback. */
  public static Map<String, Object> sarif(
      List<Diagnostic> diagnostics,
      UnaryOperator<String> inRepository,
      String fallbackFile,
      String version) {
    List<Object> results = new ArrayList<>();
    for (Diagnostic one : diagnostics) {
      Position at = one.position();
      String file = inRepository.apply(at == null ? fallbackFile : at.file());
      String uri =
          URLEncoder.encode(file, StandardCharsets.UTF_8).replace("+", "%20").replace("%2F", "/");
      Map<String, Object> location =
          Nodes.map(
              "artifactLocation", Nodes.map("uri", uri),
              "region",
                  Nodes.map(
                      "startLine",
                      at == null ? 1 : at.line(),
                      "startColumn",
                      at == null ? 1 : at.column()));
      // In SARIF, brackets make links and braces make placeholders.
      String message = inFull(one).replaceAll("[\\[\\]\\\\]", "\\\\$0").replaceAll("[{}]", "$0$0");
      results.add(
          Nodes.map(
              "ruleId", one.code().id(),
              "level", severity(one),
              "message", Nodes.map("text", message),
              "locations", List.of(Nodes.map("physicalLocation", location))));
    }
    List<?> rules =
        diagnostics.stream()
            .map(one -> one.code().id())
            .distinct()
            .sorted()
            .map(id -> Nodes.map("id", id))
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

  private static String severity(Diagnostic diagnostic) {
    return diagnostic.isError() ? "error" : "warning";
  }

  private static String inFull(Diagnostic diagnostic) {
    List<String> lines = new ArrayList<>(List.of(diagnostic.headline()));
    for (Diagnostic.Note note : diagnostic.notes()) {
      lines.add(note.text() + (note.position() == null ? "" : ": " + note.position()));
    }
    if (!diagnostic.regions().isEmpty()) {
      lines.add("In " + Words.some(diagnostic.regions(), 5) + ".");
    }
    lines.add(diagnostic.remedy());
    return String.join("\n", String.join("\n", lines).lines().map(Words::printable).toList());
  }
}
