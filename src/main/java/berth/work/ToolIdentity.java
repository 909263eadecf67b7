package berth.work;

import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.yaml.Fingerprint;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.apache.commons.lang3.StringUtils;

/** All that decides a program's output, besides its arguments and the files that it is given. */
final class ToolIdentity {
  private static final Map<String, List<String>> VERSION_ARGUMENTS =
      Map.of(
          "kustomize", List.of("version"),
          "kubectl", List.of("version", "--client"),
          "helm", List.of("version"),
          "flux", List.of("--version"));

  private static final Pattern SETTING =
      Pattern.compile("(HELM|KUSTOMIZE|KUBECTL|FLUX)_.*|GODEBUG|TZ");

  /** Its generators can read any variable of the environment. */
  private static final Pattern KUSTOMIZE_BEFORE_5 =
      Pattern.compile("(?m)(^|kustomize/|^Kustomize Version: )v[0-4]\\.");

  private ToolIdentity() {}

  /**
   * Empty if it cannot be told. A version manager's shim stays the same while the version changes,
   * and two builds can print one version, so both count. berth's own jar does too, because results
   * are kept as it has parsed them.
   */
  static Optional<String> of(Program program, Position at) {
    String name = StringUtils.substringBefore(new File(program.file()).getName(), '.');
    Parallel.Both<Optional<String>, Optional<String>> found =
        Parallel.both(() -> version(program, name, at), () -> checksums(program));
    if (found.first().isEmpty() || found.second().isEmpty()) {
      return Optional.empty();
    }
    SortedMap<String, String> settings = new TreeMap<>(program.variables());
    settings.keySet().removeIf(variable -> !SETTING.matcher(variable).matches());
    return Optional.of(
        Fingerprint.of(List.of(name, found.first().get(), found.second().get(), settings)));
  }

  private static Optional<String> version(Program program, String name, Position at) {
    List<String> arguments = VERSION_ARGUMENTS.getOrDefault(name, List.of("--version"));
    try (ScratchFolder scratch = ScratchFolder.create()) {
      Map<String, String> noPlugins =
          Map.of("HELM_PLUGINS", scratch.path().resolve("none").toString());
      Program.Result result =
          program.run(arguments, noPlugins, scratch.path(), "print its version", at);
      return result.status() != 0 || KUSTOMIZE_BEFORE_5.matcher(result.output()).find()
          ? Optional.empty()
          : Optional.of(result.output());
    } catch (Failure reportedByTheRender) {
      return Optional.empty();
    }
  }

  private static Optional<String> checksums(Program program) {
    try {
      Path berth =
          Path.of(ToolIdentity.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return Optional.of(
          checksum(Path.of(program.file()))
              + (Files.isRegularFile(berth) ? checksum(berth) : "")
              + System.getProperty("os.arch"));
    } catch (IOException | URISyntaxException unreadable) {
      return Optional.empty();
    }
  }

  /** Not SHA-256, which takes most of a second for Helm. Whoever can forge it owns the program. */
  private static String checksum(Path file) throws IOException {
    CRC32 checksum = new CRC32();
    ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 18);
    try (FileChannel in = FileChannel.open(file)) {
      while (in.read(buffer.clear()) >= 0) {
        checksum.update(buffer.flip());
      }
      return in.size() + ":" + checksum.getValue() + " ";
    }
  }
}
