package berth.git;

import berth.compile.Plan;
import berth.diagnostic.Diagnostic;
import berth.overlay.Overlays;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What publishing needs of the rest of berth. Paths are from the project root, with slashes. */
public interface Compiler {
  /**
   * A compile that had no errors.
   *
   * @param policyFiles the policies that it read
   */
  record Compiled(
      Plan plan,
      Overlays overlays,
      List<String> policyFiles,
      List<Base> bases,
      List<Diagnostic> warnings) {}

  /**
   * A base that some overlay refers to.
   *
   * @param files the real path of all that Kustomize reads to build it
   * @param plaintextSecrets finds their names, for as long as the compiled folder exists
   * @param kustomizationFolders the real path of its own folder and of those that it includes
   */
  record Base(
      String folder,
      List<String> files,
      List<String> kustomizationFolders,
      Supplier<? extends Set<String>> plaintextSecrets) {}

  record Message(String subject, String body) {}

  Path root();

  /** The folder of policies, with links resolved. It may begin with {@code ..}. */
  String policies();

  /** The folder of overlays, likewise. */
  String out();

  /** The regions to compile; empty for all of them. */
  Set<String> regions();

  /** Whether berth would read this file, given by its path from the folder of policies. */
  boolean isPolicy(String path);

  /** Compiles the project or a copy of it, calling {@code fetch} with each path before reading. */
  Compiled compile(Path root, Consumer<String> fetch);

  /** Fails if {@link #write} would refuse. */
  void requireWritable(Overlays overlays);

  /** Brings the work tree's folder of overlays up to date. */
  void write(Overlays overlays);

  /** Describes a change, given the generated files' text by path from the folder of overlays. */
  Message describe(Map<String, String> before, Overlays after);
}
