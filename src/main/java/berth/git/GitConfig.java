package berth.git;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Config;

/** Git's settings and credentials, as {@code git} itself gives them. */
public final class GitConfig {
  private final GitProgram git;
  private final Config values = new Config();

  public GitConfig(GitProgram git) {
    this.git = git;
    Map<String, List<String>> byKey = new LinkedHashMap<>();
    for (String setting : GitProgram.records(git.run("config", "--list", "-z").succeeded())) {
      String[] parts = setting.split("\n", 2);
      byKey
          .computeIfAbsent(parts[0], key -> new ArrayList<>())
          .add(parts.length == 2 ? parts[1] : "true");
    }
    byKey.forEach(this::keep);
  }

  private void keep(String key, List<String> all) {
    int first = key.indexOf('.');
    int last = key.lastIndexOf('.');
    if (first > 0) {
      String subsection = first == last ? null : key.substring(first + 1, last);
      values.setStringList(key.substring(0, first), subsection, key.substring(last + 1), all);
    }
  }

  /** All of them, for the parts of JGit that take settings. */
  public Config values() {
    return values;
  }

  public Optional<String> get(String section, String name) {
    return Optional.ofNullable(values.getString(section, null, name)).filter(v -> !v.isBlank());
  }

  boolean isOn(String key) {
    return query("--type=bool", "--get", key).equals(Optional.of("true"));
  }

  /**
   * The value of {@code http.NAME} for a URL, as a {@code bool} or a {@code path}. It may be empty.
   */
  public Optional<String> http(String name, String type, String url) {
    return query("--type=" + type, "--get-urlmatch", "http." + name, url);
  }

  private Optional<String> query(String... options) {
    String[] arguments =
        Stream.concat(Stream.of("config", "-z"), Stream.of(options)).toArray(String[]::new);
    return GitProgram.records(git.run(arguments).found()).stream().findFirst();
  }

  /** What the credential helpers have for a URL, as {@code user:password}. */
  public Optional<String> login(String url, Optional<String> user) {
    String name =
        user.filter(text -> !text.contains("\n")).map(text -> "username=" + text + "\n").orElse("");
    // Git fails when no helper answers, because it may not ask on the terminal.
    String answer = git.feed("url=" + url + "\n" + name, "credential", "fill").output;
    return field(answer, "password=")
        .map(password -> field(answer, "username=").orElse("") + ":" + password);
  }

  private static Optional<String> field(String answer, String prefix) {
    return answer
        .lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .findFirst();
  }

  /** An environment variable, unless it is empty, as CI leaves a secret that is not set. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment().get(name)).filter(value -> !value.isBlank());
  }

  public Map<String, String> environment() {
    return git.environment();
  }
}
