package berth.base;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes Kustomize's errors fit to show. They can quote a value, a patch or a whole Secret. */
final class KustomizeErrors {
  private static final int LONGEST = 2000;

  /** Where quoted input starts. Nothing marks its end reliably, so all after it goes. */
  private static final Pattern QUOTED_INPUT =
      Pattern.compile(
          "map\\[|[{`]|\\[\\]\\w|\\[(?=[^\\]]*[=\":])|literal sources?|apiVersion:|patch: ?\"|"
              + "unknown anchor|(?:invalid|not valid) utf8|not a valid key|\\\\n|[Vv]alue[: ]|"
              + "node contents|from '(?=[^']*\\s)|unable to parse [\\w ]+",
          Pattern.CASE_INSENSITIVE);

  /** What Go's YAML library appends after a dump: fixed words that name the fault. */
  private static final Pattern YAML_FAULT =
      Pattern.compile(
          "yaml: (?:line \\d+: )?(?:did not find expected [a-z ]+|[a-z ]+ not allowed[a-z ]*)");

  private KustomizeErrors() {}

  static String withoutSecrets(String stderr) {
    String error =
        stderr.substring(Math.max(0, stderr.toLowerCase(Locale.ROOT).indexOf("error: "))).strip();
    String line = error.lines().findFirst().orElse("it printed nothing");
    Matcher quote = QUOTED_INPUT.matcher(line);
    int end = Math.min(LONGEST, line.length());
    if (quote.find()) {
      boolean words =
          Character.isLetter(line.charAt(quote.start())) && !quote.group().startsWith("map");
      end = Math.min(end, words ? quote.end() : quote.start());
    }
    if (end == error.length()) {
      return error;
    }
    Matcher fault = YAML_FAULT.matcher(error.substring(end));
    return line.substring(0, end).strip() + " [cut]" + (fault.find() ? " " + fault.group() : "");
  }
}
