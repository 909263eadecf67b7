package berth.load;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import berth.render.helm.ValueLayers.ValueFile;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Optional;

/** Reads the value files that a release names. */
final class ValueFiles {
  private ValueFiles() {}

  /** Adds the file to {@code read}, or to {@code unread} if it is out of reach or encrypted. */
  static void add(
      Optional<Source> file, Node name, List<ValueFile> read, List<UnreadValues> unread) {
    // A URL may hold a token.
    String title =
        name.text().contains("://") ? "a value file at a URL" : "the value file " + name.text();
    file.map(source -> ValueFile.read("the value file " + source.name(), source))
        .filter(values -> values.values().get("sops", "mac").isNull())
        .ifPresentOrElse(
            read::add, () -> unread.add(new UnreadValues(title, Pointer.ROOT, name.position())));
  }

  static Failure missing(Node name) {
    return new Failure(
        Code.MISSING_BASE,
        name.position(),
        "there is no value file `" + name.text() + "`",
        "Correct the path.");
  }
}
