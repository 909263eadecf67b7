package berth.compile.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace.Run;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes from a run's output the YAML that a user would paste. */
public final class Remedies {
  private Remedies() {}

  /** The printed list items that start with this key, each once, to go under a field of a spec. */
  public static String items(Run run, String firstKey) {
    String items =
        run.err()
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith("- {" + firstKey + ":"))
            .distinct()
            .map(line -> "  " + line + "\n")
            .collect(joining());
    assertThat(items).as(run.err()).isNotEmpty();
    return items;
  }

  /** The first text in backticks that sets this field, as a line. */
  public static String field(Run run, String name) {
    Matcher found = Pattern.compile("`(" + name + ": [^`]+)`").matcher(run.err());
    assertThat(found.find()).as(run.err()).isTrue();
    return found.group(1) + "\n";
  }
}
