package berth.compile.platform.jupyterhub;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Python source, cut into statements and tokens, without its comments and docstrings. That is
 * enough to tell which names a piece of configuration depends on. Any text can be read.
 */
final class PythonCode {
  enum Sort {
    NAME,
    /** A name after a dot. */
    ATTRIBUTE,
    STRING,
    SYMBOL
  }

  /** {@code words} are the token itself, or the words of a string. */
  record Token(Sort sort, String text, List<String> words) {
    Token(Sort sort, String text) {
      this(sort, text, sort == Sort.STRING ? List.of(NON_WORD.split(text, -1)) : List.of(text));
    }

    boolean is(String code) {
      return sort != Sort.STRING && text.equals(code);
    }
  }

  /** An unindented line, with its block and any further clauses such as {@code else}. */
  record Statement(List<List<Token>> lines) {
    Stream<Token> tokens() {
      return lines.stream().flatMap(List::stream);
    }
  }

  private static final Pattern NON_WORD = Pattern.compile("\\W+");
  private static final Set<String> CLAUSES = Set.of("else", "elif", "except", "finally");
  private static final Set<String> STRING_PREFIXES =
      Set.of("r", "b", "u", "f", "rb", "br", "rf", "fr");

  private final String text;
  private final List<Statement> statements = new ArrayList<>();
  private List<Token> line = new ArrayList<>();
  private boolean indented;
  private boolean decorated;
  private int depth;
  private int at;

  private PythonCode(String text) {
    this.text = text;
  }

  static List<Statement> statements(String text) {
    PythonCode code = new PythonCode(text);
    while (code.at < text.length()) {
      code.readToken();
    }
    code.endLine();
    return code.statements;
  }

  private void readToken() {
    char next = text.charAt(at);
    if (next == '#') {
      int end = text.indexOf('\n', at);
      at = end < 0 ? text.length() : end;
    } else if (next == '\\') {
      at += text.startsWith("\r\n", at + 1) ? 3 : 2;
    } else if ((next == '\n' || next == ';') && depth == 0) {
      endLine();
      indented &= next == ';';
      at++;
    } else if (Character.isWhitespace(next)) {
      indented |= line.isEmpty() && text.startsWith("\n", at - 1);
      at++;
    } else if (isQuoteAt(at)) {
      readString();
    } else if (isWordAt(at)) {
      readWord();
    } else {
      depth += "([{".indexOf(next) >= 0 ? 1 : ")]}".indexOf(next) >= 0 && depth > 0 ? -1 : 0;
      line.add(new Token(Sort.SYMBOL, String.valueOf(next)));
      at++;
    }
  }

  private boolean isQuoteAt(int index) {
    return text.startsWith("'", index) || text.startsWith("\"", index);
  }

  private boolean isWordAt(int index) {
    return index < text.length()
        && (Character.isLetterOrDigit(text.charAt(index)) || text.charAt(index) == '_');
  }

  private void readWord() {
    int start = at;
    while (isWordAt(at)) {
      at++;
    }
    String word = text.substring(start, at);
    if (!isQuoteAt(at) || !STRING_PREFIXES.contains(word.toLowerCase(Locale.ROOT))) {
      boolean afterDot = !line.isEmpty() && line.get(line.size() - 1).is(".");
      line.add(new Token(afterDot ? Sort.ATTRIBUTE : Sort.NAME, word));
    }
  }

  private void readString() {
    String single = text.substring(at, at + 1);
    String quote = text.startsWith(single.repeat(3), at) ? single.repeat(3) : single;
    int start = at + quote.length();
    at = start;
    while (at < text.length() && !text.startsWith(quote, at)) {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    line.add(new Token(Sort.STRING, text.substring(start, Math.min(at, text.length()))));
    at += quote.length();
  }

  private void endLine() {
    if (line.stream().anyMatch(token -> token.sort() != Sort.STRING)) {
      if (statements.isEmpty()
          || !(indented || decorated || CLAUSES.contains(line.get(0).text()))) {
        statements.add(new Statement(new ArrayList<>()));
      }
      statements.get(statements.size() - 1).lines().add(line);
      decorated = line.get(0).is("@");
    }
    line = new ArrayList<>();
  }
}
