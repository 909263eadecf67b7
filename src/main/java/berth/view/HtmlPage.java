package berth.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Diagnostic;
import berth.yaml.Excerpts;
import berth.yaml.JsonWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.text.StringSubstitutor;

/**
 * A report as one HTML file. Users' text is only in its JSON, from which the script makes text
 * nodes. Its content security policy allows that script and its style sheet, and no request.
 */
public final class HtmlPage {
  private static final List<String> SCRIPTS =
      List.of(
          "dom.js",
          "model.js",
          "parts.js",
          "fleet.js",
          "region.js",
          "workload.js",
          "search.js",
          "main.js");

  private HtmlPage() {}

  public static String of(String command, Report report, List<Diagnostic> diagnostics) {
    Map<String, Object> data = new LinkedHashMap<>(report.page());
    data.put("command", command);
    data.put("problems", problems(diagnostics));
    String style = resource("page.css");
    String script = String.join("\n", SCRIPTS.stream().map(HtmlPage::resource).toList());
    // Without a `<`, nothing in the data can end its element.
    String json = JsonWriter.write(data).replaceAll("\n *", "").replace("<", "\\u003c");
    return new StringSubstitutor(
            Map.of(
                "style", style,
                "styleHash", hash(style),
                "script", script,
                "scriptHash", hash(script),
                "data", json))
        .setDisableSubstitutionInValues(true)
        .replace(resource("page.html"));
  }

  private static List<Object> problems(List<Diagnostic> diagnostics) {
    Excerpts excerpts = new Excerpts();
    List<Object> problems = new ArrayList<>();
    for (Diagnostic diagnostic : diagnostics) {
      Map<String, Object> problem = DiagnosticData.fields(diagnostic);
      if (diagnostic.position() != null) {
        problem.put("excerpt", DiagnosticText.excerpt(diagnostic.position(), excerpts));
      }
      problems.add(problem);
    }
    return problems;
  }

  /** With the line ends that a browser hashes, whatever the checkout had. */
  private static String resource(String name) {
    try {
      return IOUtils.resourceToString(
              "berth/view/page/" + name, UTF_8, HtmlPage.class.getClassLoader())
          .replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String hash(String text) {
    return "sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(text));
  }
}
