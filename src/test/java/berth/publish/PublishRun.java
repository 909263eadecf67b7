package berth.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.git.Sandbox;
import berth.pipeline.ChartOptions;
import berth.pipeline.Project;
import berth.publish.forge.Forge;
import berth.render.ProjectFiles;
import berth.testbed.TestCache;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;

/** One publish of a project, with none of the machine's Git settings. */
public final class PublishRun {
  private static final PushLimits LIMITS = new PushLimits(3, Duration.ofSeconds(5));

  private final Path root;
  private final Set<Permission> permissions = EnumSet.noneOf(Permission.class);
  private final Map<String, String> environment = new HashMap<>();
  private final Diagnostics warnings = new Diagnostics();
  private Set<String> regions = Set.of();
  private Runnable meanwhile = () -> {};
  private boolean dryRun;
  private Optional<String> sourceBranch = Optional.empty();
  private Optional<String> repository = Optional.empty();
  private Optional<String> branch = Optional.empty();

  PublishRun(Path root) {
    this.root = root;
    environment.put("GIT_CONFIG_NOSYSTEM", "1");
    environment.put("PATH", System.getenv("PATH"));
    environment.putAll(TestCache.variables());
    environment.put("HOME", root.resolveSibling("home").toString());
  }

  public PublishRun(Sandbox sandbox) {
    this(sandbox.root());
  }

  PublishRun allow(Permission permission) {
    permissions.add(permission);
    return this;
  }

  public PublishRun env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  PublishRun region(String... names) {
    regions = Set.of(names);
    return this;
  }

  PublishRun dry() {
    dryRun = true;
    return this;
  }

  public PublishRun repo(Object url) {
    repository = Optional.of(url.toString());
    return this;
  }

  PublishRun branch(String name) {
    branch = Optional.of(name);
    return this;
  }

  /** Does something once, after the first compile has read its files. */
  PublishRun racing(Callable<?> other) {
    AtomicBoolean done = new AtomicBoolean();
    meanwhile =
        () -> {
          try {
            if (!done.getAndSet(true)) {
              other.call();
            }
          } catch (Exception e) {
            throw new AssertionError(e);
          }
        };
    return this;
  }

  Published commit() {
    return publisher().commit(branch);
  }

  public Published push() {
    return publisher().push(destination(), LIMITS);
  }

  Published propose() {
    return publisher()
        .propose(
            destination(),
            LIMITS,
            new Review(Optional.of(Forge.Product.GITHUB), Optional.empty(), Optional.empty()));
  }

  PublishRun sourceBranch(String name) {
    sourceBranch = Optional.of(name);
    return this;
  }

  private Destination destination() {
    return new Destination(repository, branch, Optional.empty(), sourceBranch);
  }

  List<Code> warnings() {
    return warnings.list().stream().map(Diagnostic::code).toList();
  }

  /** Checks that the publish fails with a code and changes no byte under a folder. */
  public static Diagnostic assertRefused(Code code, Path folder, Runnable publish) {
    Map<String, String> before = Sandbox.read(folder);
    Failure failure = catchThrowableOfType(Failure.class, publish::run);
    assertThat(failure).isNotNull();
    assertThat(failure.diagnostics().get(0).code()).as(failure.getMessage()).isEqualTo(code);
    assertThat(Sandbox.read(folder)).isEqualTo(before);
    return failure.diagnostics().get(0);
  }

  private Publisher publisher() {

    ProjectFiles files = new ProjectFiles(root, path -> {});
    Project project =
        new Project(
            files,
            files.root().resolve("policies"),
            files.root().resolve("overlays"),
            regions,
            environment,
            step -> {
              if (step.startsWith("compiling")) {
                meanwhile.run();
              }
            },
            new ChartOptions(root, false, Map.of()));
    return new Publisher(project, permissions, dryRun, warnings);
  }
}
