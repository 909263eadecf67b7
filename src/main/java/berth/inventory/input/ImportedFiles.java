package berth.inventory.input;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.yaml.Node;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files that are imported. They hold tokens and passwords, so no line of them is shown. */
public final class ImportedFiles {
  private ImportedFiles() {}

  /** May be a pipe, as from a shell's process substitution. */
  public static Path file(Path root, String name) {
    Path file = root.resolve(name);
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new Failure(
          Code.USAGE, "there is no file `" + name + "`", "Give its path from the project root.");
    }
    return file;
  }

  public static List<Node> documents(Path root, String name) {
    return documents(TextFiles.read(file(root, name), name));
  }

  static List<Node> documents(Source source) {
    try {
      return YamlReader.documents(TextFiles.withoutTabsOrEscapedSlashes(source));
    } catch (Failure unreadable) {
      Diagnostic fault = unreadable.diagnostics().get(0);
      Position at = fault.position() == null ? source.start() : fault.position();
      String message =
          fault.code() == Code.YAML_SYNTAX ? "this is not valid YAML or JSON" : fault.message();
      throw new Failure(
          fault.code(), at(source.name(), at.line(), at.column()), message, fault.remedy());
    }
  }

  /** A position that has no line to show. */
  public static Position at(String name, int line, int column) {
    return new Position(Source.file(name, ""), Math.max(line, 1), Math.max(column, 1));
  }
}
