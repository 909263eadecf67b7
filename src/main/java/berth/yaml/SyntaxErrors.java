package berth.yaml;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import java.util.Locale;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.ReaderException;

/** Puts SnakeYAML's complaints into berth's words. */
final class SyntaxErrors {
  private static final String CHECK_SYNTAX =
      "Check the indentation here and just above. Put quotes around text that starts with a symbol,"
          + " or has `: `, ` #` or `?`.";

  /** The parser's complaints that hold none of the input. All others may. */
  private static final String QUOTES_NOTHING =
      "(mapping (keys|values)|sequence entries) are not allowed here|could not find expected ':'"
          + "|found unexpected (end of stream|document separator)"
          + "|expected <block end>, but found '(<[a-z ]+>|[-?:,])'";

  private SyntaxErrors() {}

  static Position position(Source source, Mark mark) {
    return new Position(source, mark.getLine() + 1, mark.getColumn() + 1);
  }

  static Diagnostic describe(Source source, YAMLException exception) {
    if (exception instanceof ReaderException unreadable) {
      return controlCharacter(source, unreadable.getCodePoint());
    }
    if (!(exception instanceof MarkedYAMLException marked) || marked.getProblemMark() == null) {
      return Diagnostic.of(Code.YAML_SYNTAX, source.start(), "this is not YAML", CHECK_SYNTAX);
    }
    Position position = position(source, marked.getProblemMark());
    String line = Line.of(position).text();
    String said = String.valueOf(marked.getProblem());
    String problem = source.isQuotable() || said.matches(QUOTES_NOTHING) ? ": " + said : "";
    Diagnostic diagnostic =
        Diagnostic.of(
            Code.YAML_SYNTAX, position, "this is not valid YAML" + problem, remedy(source, line));
    Mark context = marked.getContextMark();
    return context == null || context.getLine() + 1 == position.line()
        ? diagnostic
        : diagnostic.note(marked.getContext(), position(source, context));
  }

  private static String remedy(Source source, String line) {
    if (source.text().contains("\n<<<<<<< ") || source.text().startsWith("<<<<<<< ")) {
      return "The file holds Git's conflict markers: finish the merge.";
    }
    if (line.contains("\t")) {
      return "The line has a tab: YAML wants spaces.";
    }
    if (line.contains("\u00a0") || source.text().contains(":\u00a0")) {
      return "The file has a no-break space (U+00A0), here or just above: type a plain space.";
    }
    if (line.startsWith("\uFEFF")) {
      return "The line starts with a byte order mark, which editors do not show: remove it.";
    }
    if (line.startsWith("```")) {
      return "Remove the Markdown fence around the YAML.";
    }
    return CHECK_SYNTAX;
  }

  private static Diagnostic controlCharacter(Source source, int codePoint) {
    String before = source.text().substring(0, Math.max(0, source.text().indexOf(codePoint)));
    int line = (int) before.chars().filter(c -> c == '\n').count() + 1;
    return Diagnostic.of(
        Code.NOT_TEXT,
        // A file that was decoded wrongly may hold a Secret that nothing can recognise.
        codePoint == 0
            ? Source.derivedFrom(source.name(), "").start()
            : new Position(source, line, before.length() - before.lastIndexOf('\n')),
        String.format(Locale.ROOT, "the file holds the control character U+%04X", codePoint),
        "Remove it. If the file is UTF-16 without a byte order mark, save it as UTF-8.");
  }
}
