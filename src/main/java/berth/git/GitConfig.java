package berth.git;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.errors.InvalidPatternException;
import org.eclipse.jgit.ignore.IMatcher;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.StringUtils;

/**
 * Git's settings, from its files and the environment. JGit alone knows neither {@code includeIf},
 * where work identities and CI credentials are kept, nor the {@code GIT_CONFIG_*} variables.
 */
public final class GitConfig {
  private static final int DEEPEST_INCLUDE = 10;

  private final Checkout checkout;
  private final Map<String, String> environment;
  private Config values = new Config();

  private GitConfig(Checkout checkout, Map<String, String> environment) {
    this.checkout = checkout;
    this.environment = environment;
  }

  public static GitConfig of(Checkout checkout, Map<String, String> environment)
      throws IOException {
    GitConfig config = new GitConfig(checkout, environment);
    // JGit expands ~ in included files and signing keys by this.
    FS.DETECTED.setUserHome(config.home().toFile());
    for (Path file : config.files()) {
      config.read(file, 0);
    }
    config.readVariables();
    return config;
  }

  public Config values() {
    return values;
  }

  public Optional<String> get(String section, String name) {
    return Optional.ofNullable(values.getString(section, null, name)).filter(v -> !v.isBlank());
  }

  /** An environment variable, unless it is empty, as CI leaves a secret that is not set. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  public Map<String, String> environment() {
    return environment;
  }

  public boolean hasProgram(String name) {
    return Stream.of(variable("PATH").orElse("").split(File.pathSeparator))
        .anyMatch(folder -> !folder.isEmpty() && Files.isExecutable(Path.of(folder, name)));
  }

  public Path home() {
    return Path.of(variable("HOME").orElse(System.getProperty("user.home")));
  }

  public Path expand(String path, Path from) {
    return path.startsWith("~/") ? home().resolve(path.substring(2)) : from.resolve(path);
  }

  /** From the weakest to the strongest. */
  private List<Path> files() {
    List<Path> files = new ArrayList<>();
    String noSystem = variable("GIT_CONFIG_NOSYSTEM").orElse("false");
    if (!Boolean.TRUE.equals(StringUtils.toBooleanOrNull(noSystem))) {
      files.add(Path.of(variable("GIT_CONFIG_SYSTEM").orElse("/etc/gitconfig")));
    }
    Optional<String> global = variable("GIT_CONFIG_GLOBAL");
    if (global.isPresent()) {
      files.add(Path.of(global.get()));
    } else {
      Path xdg = variable("XDG_CONFIG_HOME").map(Path::of).orElse(home().resolve(".config"));
      files.add(xdg.resolve("git/config"));
      files.add(home().resolve(".gitconfig"));
    }
    files.add(checkout.commonFolder().resolve("config"));
    if (checkout.repository().getConfig().getBoolean("extensions", "worktreeConfig", false)) {
      files.add(checkout.gitFolder().resolve("config.worktree"));
    }
    return files;
  }

  private void read(Path path, int depth) throws IOException {
    if (!Files.isRegularFile(path) || !Files.isReadable(path) || depth > DEEPEST_INCLUDE) {
      return;
    }
    Config own = load(new Config(), path);
    values = load(values, path);
    Path folder = path.toAbsolutePath().resolveSibling("");
    for (String condition : own.getSubsections("includeIf")) {
      if (holds(condition, folder)) {
        for (String included : own.getStringList("includeIf", condition, "path")) {
          read(expand(included, folder), depth + 1);
        }
      }
    }
  }

  private static Config load(Config weaker, Path path) throws IOException {
    FileBasedConfig file = new FileBasedConfig(weaker, path.toFile(), FS.DETECTED);
    try {
      file.load();
      return file;
    } catch (ConfigInvalidException e) {
      // JGit's own words may quote a line that holds a credential.
      throw new Failure(
          Code.GIT_FAILED,
          Words.printable(path.toString()) + " is not a valid Git config",
          "`git config --list` shows the line.");
    }
  }

  private boolean holds(String condition, Path folder) throws IOException {
    String[] parts = condition.split(":", 2);
    String pattern = parts.length < 2 ? "" : parts[1].endsWith("/") ? parts[1] + "**" : parts[1];
    if (pattern.startsWith("~/") || pattern.startsWith("./")) {
      Path start = pattern.startsWith("~") ? home() : folder;
      pattern = (Files.exists(start) ? start.toRealPath() : start) + pattern.substring(1);
    }
    String gitFolder = checkout.gitFolder().toRealPath().toString();
    String anywhere = pattern.startsWith("/") ? pattern : "/**/" + pattern;
    return switch (parts[0]) {
      case "gitdir" -> matches(anywhere, gitFolder);
      case "gitdir/i" ->
          matches(StringUtils.toLowerCase(anywhere), StringUtils.toLowerCase(gitFolder));
      case "onbranch" -> matches("/" + pattern, "/" + checkout.branch().orElse(""));
      case "hasconfig" -> hasRemote(pattern);
      default -> false;
    };
  }

  private boolean hasRemote(String condition) {
    String key = "remote.*.url:";
    Config local = checkout.repository().getConfig();
    return condition.startsWith(key)
        && local.getSubsections("remote").stream()
            .map(name -> local.getString("remote", name, "url"))
            .anyMatch(url -> matches("/" + condition.substring(key.length()), "/" + url));
  }

  private static boolean matches(String glob, String path) {
    try {
      return IMatcher.createPathMatcher(glob.replace("//", "/"), false)
          .matches(path.replace("//", "/"), true, true);
    } catch (InvalidPatternException e) {
      return false;
    }
  }

  private void readVariables() {
    int count =
        variable("GIT_CONFIG_COUNT")
            .filter(n -> n.matches("\\d{1,4}"))
            .map(Integer::parseInt)
            .orElse(0);
    for (int i = 0; i < count; i++) {
      String key = environment.getOrDefault("GIT_CONFIG_KEY_" + i, "");
      int first = key.indexOf('.');
      int last = key.lastIndexOf('.');
      if (first > 0) {
        values = new Config(values);
        values.setString(
            key.substring(0, first),
            first == last ? null : key.substring(first + 1, last),
            key.substring(last + 1),
            environment.getOrDefault("GIT_CONFIG_VALUE_" + i, ""));
      }
    }
  }
}
