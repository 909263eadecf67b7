package berth.diagnostic;

import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A text that diagnostics point into. Only a policy's text may be quoted freely: any other can hold
 * a password or a token on any line.
 */
public final class Source {
  private static final String SECRET =
      "(?i)kind[\"']?\\s*:\\s*[\"']?Secret|secretGenerator|stringData";
  private static final String POLICY = "berth|Region|Policy|WorkloadKind";

  private enum Origin {
    POLICY,
    FILE,
    DERIVED
  }

  private final String name;
  private final String text;
  private final Origin origin;
  private @Nullable Boolean quotable;
  private int @Nullable [] lineStarts;

  private Source(String name, String text, Origin origin) {
    this.name = name;
    this.text = text;
    this.origin = origin;
  }

  /** A file, named by its path from the project root. Only its lines of placement are shown. */
  public static Source file(String name, String text) {
    return new Source(name, text, Origin.FILE);
  }

  /** A file of the policies folder, whose lines are shown. */
  public static Source policy(String name, String text) {
    return new Source(name, text, Origin.POLICY);
  }

  /** Text that is no file's own, such as a program's output or a Secret's value. */
  public static Source derivedFrom(String name, String text) {
    return new Source(name, text, Origin.DERIVED);
  }

  /** As private as this one. */
  public Source withText(String other) {
    return new Source(name, other, origin);
  }

  public String name() {
    return name;
  }

  public String text() {
    return text;
  }

  /** Whether line numbers in this text are line numbers in the named file. */
  public boolean isFile() {
    return origin != Origin.DERIVED;
  }

  public Position start() {
    return new Position(this, 1, 1);
  }

  /** The offset of a line, as the parser counts them; the text's end for a line past it. */
  public synchronized int lineStart(int line) {
    if (lineStarts == null) {
      lineStarts =
          IntStream.rangeClosed(0, text.length())
              .filter(at -> at == 0 || (breaksLineAt(at - 1) && !text.startsWith("\r\n", at - 1)))
              .toArray();
    }
    return line > lineStarts.length ? text.length() : lineStarts[Math.max(0, line - 1)];
  }

  public boolean breaksLineAt(int offset) {
    char c = text.charAt(offset);
    return c == '\n' || c == '\r' || c == '\u0085' || c == '\u2028' || c == '\u2029';
  }

  /**
   * Whether messages may quote any of it. A Secret or a values file may have been saved among the
   * policies by mistake. That is judged on the raw text, which need not parse.
   */
  public synchronized boolean isQuotable() {
    if (quotable == null) {
      quotable =
          origin == Origin.POLICY
              && Pattern.compile(POLICY).matcher(text).find()
              && !Pattern.compile(SECRET).matcher(text).find();
    }
    return quotable;
  }
}
