package berth.diagnostic;

/** How a run ends, by whose problem it is. */
public enum Exit {
  DONE(0),
  REFUSED(1),
  USAGE(2),
  STALE(3),
  ENVIRONMENT(4),
  BUG(5);

  private final int status;

  Exit(int status) {
    this.status = status;
  }

  public int status() {
    return status;
  }
}
