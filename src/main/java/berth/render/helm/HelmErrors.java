package berth.render.helm;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Makes Helm's errors fit to show. A template can put any value into one. */
final class HelmErrors {
  private static final int LONGEST = 20_000;
  private static final Pattern PLACE =
      Pattern.compile("[\\w./-]+/templates/[\\w./-]+(?::\\d+){0,2}");
  private static final Pattern EXPRESSION = Pattern.compile("at <([^>\\n]+)>");
  private static final Pattern MESSAGE = Pattern.compile("(?s)execution error at \\(.*?\\): (.*)");
  private static final Pattern KNOWN_CAUSE =
      Pattern.compile(
          String.join(
              "|",
              "nil pointer evaluating",
              "YAML parse error",
              "parse error",
              "wrong type for value",
              "can't evaluate field",
              "no template",
              "chart requires kubeVersion: [\\w .,<>=|^~*-]+",
              "library charts are not installable",
              "values don't meet the specifications of the schema",
              "failed parsing --set(?:-string)? data",
              "failed to parse",
              "invalid release name",
              "validation: chart\\.metadata\\.\\w+",
              "cannot load (?:Chart|values)\\.yaml"));

  private HelmErrors() {}

  /** Keeps the template's place, a known cause, and words that the chart's own text has. */
  static String withoutValues(String stderr, Chart chart) {
    String error =
        StringUtils.left(stderr.substring(Math.max(0, stderr.indexOf("Error: "))), LONGEST);
    List<String> parts = new ArrayList<>();
    PLACE
        .matcher(error)
        .results()
        .map(MatchResult::group)
        .filter(place -> isTemplate(StringUtils.substringBefore(place, ':'), chart))
        .findFirst()
        .ifPresent(parts::add);
    KNOWN_CAUSE.matcher(error).results().findFirst().map(MatchResult::group).ifPresent(parts::add);
    EXPRESSION
        .matcher(error)
        .results()
        .map(found -> found.group(1))
        .filter(chart::mentions)
        .reduce((outer, inner) -> inner)
        .ifPresent(parts::add);
    MESSAGE
        .matcher(error)
        .results()
        .flatMap(found -> found.group(1).lines())
        .map(String::strip)
        .filter(line -> line.contains(" ") && chart.mentions(line))
        .limit(3)
        .forEach(parts::add);
    return parts.isEmpty()
        ? "its error may quote values, and is not shown"
        : String.join(": ", parts);
  }

  private static boolean isTemplate(String place, Chart chart) {
    String path = place.substring(place.lastIndexOf("/templates/") + 1);
    return chart.family().anyMatch(one -> one.templates().containsKey(path));
  }
}
