package berth.load.sets;

/** A Go template read a key that is not there, under {@code missingkey=error}. */
final class MissingParameter extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String name;

  MissingParameter(String name) {
    super(name, null, false, false);
    this.name = name;
  }

  /** Such as {@code metadata.labels.env}. */
  String name() {
    return name;
  }
}
