package berth.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.Cli;
import berth.cli.Console;
import berth.testbed.TestCache;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A project in a folder of the test's, and berth's command line, run on it in process. */
public final class Workspace {
  private final Path root;
  private final Map<String, String> environment = TestCache.environment();

  /** How a run ended. */
  public record Run(int status, String out, String err) {
    /** The codes of its diagnostics, in order. */
    public List<String> codes() {
      return Pattern.compile("(?m)^(?:\\S.*: )?(?:error|warning)\\[([a-z-]+)]")
          .matcher(err)
          .results()
          .map(found -> found.group(1))
          .toList();
    }

    public Run succeeds() {
      assertThat(status).as("%s%s", err, out).isZero();
      return this;
    }

    /** Asserts exit code 1, with exactly these diagnostics. */
    public Run isRefused(String... codes) {
      assertThat(codes()).as(err).containsExactly(codes);
      assertThat(status).as(err).isEqualTo(1);
      return this;
    }

    public Run says(String... fragments) {
      assertThat(err).contains(fragments);
      return this;
    }

    public JsonNode json() {
      return Yaml.json(out);
    }
  }

  public Workspace(Path root) {
    this.root = root;
  }

  public Path root() {
    return root;
  }

  public Workspace env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Workspace write(String path, String text) {
    return write(path, text.getBytes(UTF_8));
  }

  public Workspace write(String path, byte[] bytes) {
    try {
      Files.createDirectories(root.resolve(path).getParent());
      Files.write(root.resolve(path), bytes);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String read(String path) {
    try {
      return Files.readString(root.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Workspace edit(String path, String from, String to) {
    assertThat(read(path)).contains(from);
    return write(path, read(path).replace(from, to));
  }

  /** A plain base at {@code bases/NAME}, whose manifests.yaml has these documents. */
  public Workspace base(String name, String... documents) {
    write("bases/" + name + "/kustomization.yaml", "resources: [manifests.yaml]\n");
    return write("bases/" + name + "/manifests.yaml", String.join("\n---\n", documents));
  }

  /** {@code policies/NAME.yaml}: a Region whose spec, which starts at line 5, is this YAML. */
  public Workspace region(String name, String spec) {
    return document("Region", name, spec);
  }

  public Workspace policy(String name, String spec) {
    return document("Policy", name, spec);
  }

  public Workspace document(String kind, String name, String spec) {
    String head =
        "apiVersion: berth/v1\nkind: " + kind + "\nmetadata: {name: " + name + "}\nspec:\n";
    return write("policies/" + name + ".yaml", head + spec.indent(2));
  }

  /** Copies a folder in, with write permission. */
  public Workspace copy(Path from, String to) {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        write(to + "/" + from.relativize(file), Files.readAllBytes(file));
      }
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies a case of the corpus to {@code bases/NAME}. */
  public Workspace corpus(String name) {
    return copy(corpusFolder().resolve(name), "bases/" + name);
  }

  public static Path corpusFolder() {
    String folder = System.getProperty("berth.corpus");
    assertThat(folder).as("the system property berth.corpus").isNotNull();
    return Path.of(folder);
  }

  /** The text of every file below a folder, by path from it. */
  public SortedMap<String, String> files(String folder) {
    SortedMap<String, String> texts = new TreeMap<>();
    Path top = root.resolve(folder);
    if (!Files.exists(top)) {
      return texts;
    }
    try (Stream<Path> files = Files.walk(top)) {
      files
          .filter(Files::isRegularFile)
          .forEach(file -> texts.put(top.relativize(file).toString(), read(file.toString())));
      return texts;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Run run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            false,
            false,
            environment);
    int status = new Cli(root, console).run(arguments);
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  public Run compile() {
    return run("compile");
  }

  /** One workload's final placement, verdicts and values, as {@code explain} gives them. */
  public JsonNode explain(String region, String app, String workload) {
    Run run = run("explain", region, app, workload, "--format", "json");
    assertThat(run.json().has("workload")).as(run.err()).isTrue();
    return run.json().get("workload");
  }
}
