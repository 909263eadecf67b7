package berth.view.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Words;
import berth.view.Markdown;
import berth.view.diff.Diff.Entry;
import java.util.List;

/** A diff that fits a pull request's comment. Removals and gate warnings get their room first. */
final class DiffMarkdown {
  /** GitHub takes 65,536. The rest is for the closing notes, and for a caller's own lines. */
  private static final int MOST_BYTES = 64_000;

  private static final int FEW_NAMES = 20;

  private final Wording wording;
  private final StringBuilder text = new StringBuilder();
  private int room = MOST_BYTES;

  private DiffMarkdown(Diff diff) {
    this.wording = new Wording(diff, Markdown::code);
  }

  static String of(Diff diff) {
    DiffMarkdown page = new DiffMarkdown(diff);
    page.add("### " + page.wording.title() + "\n\n" + page.wording.summary() + "\n");
    page.wording.caveat().ifPresent(caveat -> page.add("\n> " + caveat + "\n"));
    List<Entry> alerts = diff.entries().stream().filter(entry -> entry.change().isAlert()).toList();
    page.addAlerts(alerts);
    List<Entry> others = diff.entries().subList(alerts.size(), diff.entries().size());
    page.addSection(
        "Changes", others.stream().map(entry -> page.item(entry, FEW_NAMES)).toList(), "change");
    return page.text.toString();
  }

  /** With every name if they fit; lists are shortened before any alert is given up. */
  private void addAlerts(List<Entry> alerts) {
    List<String> items = List.of();
    for (int most : List.of(Integer.MAX_VALUE, FEW_NAMES, 1)) {
      items = alerts.stream().map(entry -> item(entry, most)).toList();
      if (size(String.join("", items)) <= room) {
        break;
      }
    }
    addSection("Before you merge", items, "removal or gate warning");
  }

  private void addSection(String title, List<String> items, String noun) {
    if (items.isEmpty()) {
      return;
    }
    text.append("\n#### ").append(title).append("\n\n");
    int left = 0;
    for (String item : items) {
      if (size(item) <= room) {
        add(item);
      } else {
        left++;
      }
    }
    if (left > 0) {
      text.append("\n**No room here for ")
          .append(Words.count(left, "more " + noun))
          .append(".** `berth diff` shows everything.\n");
    }
  }

  private String item(Entry entry, int mostNames) {
    StringBuilder item = new StringBuilder("- " + wording.heading(entry, mostNames) + "\n");
    for (Wording.Line line : wording.lines(entry.change())) {
      item.append(
              switch (line.mark()) {
                case GAINED -> "  - gains ";
                case LOST -> "  - loses ";
                case NOTE -> "  - ";
              })
          .append(line.text())
          .append('\n');
    }
    return item.toString();
  }

  private void add(String more) {
    text.append(more);
    room -= size(more);
  }

  /** In bytes, which satisfies a limit on characters too. */
  private static int size(String text) {
    return text.getBytes(UTF_8).length;
  }
}
