package berth.diagnostic;

/** A place in a source. Lines and columns count from 1. */
public record Position(Source source, int line, int column) {
  public Position {
    if (!source.isFile()) {
      line = 1;
      column = 1;
    }
  }

  public String file() {
    return source.name();
  }

  @Override
  public String toString() {
    return file() + ":" + line + ":" + column;
  }
}
