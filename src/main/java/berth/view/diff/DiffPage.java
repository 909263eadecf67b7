package berth.view.diff;

import berth.diagnostic.Words;
import berth.yaml.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A diff for the HTML page. A sentence is a list: berth's words and users' text, by turns. */
final class DiffPage {
  /** No printable text has it. */
  private static final String QUOTE = "\0";

  private DiffPage() {}

  static Map<String, Object> of(Diff diff) {
    Wording wording = new Wording(diff, text -> QUOTE + Words.printable(text) + QUOTE);
    List<Object> changes = new ArrayList<>();
    for (Diff.Entry entry : diff.entries()) {
      List<Object> lines = new ArrayList<>();
      for (Wording.Line line : wording.lines(entry.change())) {
        String mark = line.mark().name().toLowerCase(Locale.ROOT);
        lines.add(Nodes.map("mark", mark, "text", sentence(line.text())));
      }
      changes.add(
          Nodes.map(
              "alert", entry.change().isAlert(),
              "regions", entry.regions(),
              "subject", sentence(wording.subject(entry.change(), Integer.MAX_VALUE)),
              "lines", lines));
    }
    Map<String, Object> page =
        Nodes.map(
            "title", sentence(wording.title()), "summary", wording.summary(), "changes", changes);
    wording.caveat().ifPresent(caveat -> page.put("caveat", sentence(caveat)));
    return Map.of("diff", page);
  }

  private static List<String> sentence(String text) {
    return List.of(text.split(QUOTE, -1));
  }
}
