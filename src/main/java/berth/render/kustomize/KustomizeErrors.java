package berth.render.kustomize;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes Kustomize's errors fit to show. They can quote a value, a patch or a whole Secret. */
final class KustomizeErrors {
  private static final int LONGEST = 2000;

  /** Where quoted input starts. Nothing marks its end reliably, so all after it goes. */
  private static final Pattern QUOTED_INPUT =
      Pattern.compile(
          "map\\[|[{`]|\\[\\]\\w|\\[\\d|\\[(?=[^\\]]*[=\":])|\\\\n"
              + "|apiVersion:|(?<=literal source|unknown anchor|[Vv]alue[: ]|node contents|document"
              + " separator:|unable to parse|patch:)|(?<=from ')(?=[^']*\\s)|\"(?=[^\"]*\" is not a"
              + " valid)");

  /** Causes that may follow a quotation, in words that hold nothing but paths and names. */
  private static final Pattern KNOWN_CAUSE =
      Pattern.compile(
          String.join(
              "|",
              "(?:lstat|open) [\\w./-]+: no such file or directory",
              "security; file '[\\w./-]+' is not in or below '[\\w./-]+'",
              "yaml: (?:line \\d+: )?(?:did not find expected [a-z ]+|[a-z ]+ not allowed[a-z ]*)",
              "no (?:matches for Id|resource matches strategic merge patch) \"?[\\w./\\[\\]-]+",
              "already registered id: [\\w./\\[\\]-]+",
              "(?:testing value|doc is missing (?:path|key):) \"?/[\\w./~-]+",
              "external plugins disabled",
              "missing metadata\\.name",
              "unable to parse SM or JSON patch"));

  private KustomizeErrors() {}

  static String withoutSecrets(String stderr) {
    int start = Math.max(0, stderr.toLowerCase(Locale.ROOT).indexOf("error: "));
    String error = stderr.substring(Math.min(start, stderr.length())).strip();
    String line = error.lines().findFirst().orElse("");
    Matcher quote = QUOTED_INPUT.matcher(line.substring(0, Math.min(LONGEST, line.length())));
    int end = quote.find() ? quote.start() : Math.min(LONGEST, line.length());
    if (end == error.length()) {
      return error.isEmpty() ? "it printed nothing" : error;
    }
    // Go appends the cause, so it is near the end.
    Matcher cause = KNOWN_CAUSE.matcher(error.substring(Math.max(end, error.length() - LONGEST)));
    return line.substring(0, end).strip() + " [cut]" + (cause.find() ? " " + cause.group() : "");
  }
}
