package berth.diagnostic;

import java.util.List;

/** Ends a piece of work with diagnostics for the user. Any other exception is a bug. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Diagnostic> diagnostics;

  public Failure(List<Diagnostic> diagnostics) {
    super(diagnostics.get(0).message(), null, false, false);
    this.diagnostics = List.copyOf(diagnostics);
  }

  public Failure(Diagnostic diagnostic) {
    this(List.of(diagnostic));
  }

  public Failure(Code code, String message, String remedy) {
    this(Diagnostic.of(code, message, remedy));
  }

  public Failure(Code code, Position position, String message, String remedy) {
    this(Diagnostic.of(code, position, message, remedy));
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  public boolean is(Code code) {
    return diagnostics.get(0).code() == code;
  }

  /** Whether the input is at fault, and not a program, the network or the command line. */
  public boolean isRefusal() {
    return diagnostics.get(0).exit() == Exit.REFUSED;
  }
}
