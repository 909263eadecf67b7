package berth.view.diff;

import berth.diagnostic.Words;
import berth.view.Style;

/** A diff for a terminal, in full. */
final class DiffText {
  private DiffText() {}

  static String of(Diff diff, Style style) {
    Wording wording = new Wording(diff, Words::printable);
    StringBuilder text = new StringBuilder(style.bold(wording.title())).append('\n');
    wording.caveat().ifPresent(caveat -> text.append(style.yellow(caveat)).append('\n'));
    for (Diff.Entry entry : diff.entries()) {
      String heading = wording.heading(entry, Integer.MAX_VALUE);
      text.append('\n')
          .append(entry.change().isAlert() ? style.yellow("! " + heading) : style.bold(heading))
          .append('\n');
      for (Wording.Line line : wording.lines(entry.change())) {
        text.append(
                switch (line.mark()) {
                  case GAINED -> style.green("  + " + line.text());
                  case LOST -> style.red("  - " + line.text());
                  case NOTE -> "  " + line.text();
                })
            .append('\n');
      }
    }
    return text + (diff.entries().isEmpty() ? "" : "\n") + wording.summary() + "\n";
  }
}
