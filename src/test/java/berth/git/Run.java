package berth.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;

/** One publish of a {@link ToyCompiler} project, with none of the machine's Git settings. */
final class Run {
  private final Path root;
  private final Set<Permission> permissions = EnumSet.noneOf(Permission.class);
  private final Map<String, String> environment = new HashMap<>();
  private final Diagnostics warnings = new Diagnostics();
  private Set<String> regions = Set.of();
  private Runnable meanwhile = () -> {};
  private boolean dryRun;
  private Optional<String> repository = Optional.empty();
  private Optional<String> branch = Optional.empty();

  Run(Path root) {
    this.root = root;
    environment.put("GIT_CONFIG_NOSYSTEM", "1");
    environment.put("HOME", root.resolveSibling("home").toString());
  }

  Run(Sandbox sandbox) {
    this(sandbox.root());
  }

  Run allow(Permission permission) {
    permissions.add(permission);
    return this;
  }

  Run env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  Run region(String name) {
    regions = Set.of(name);
    return this;
  }

  Run dry() {
    dryRun = true;
    return this;
  }

  Run repo(Object url) {
    repository = Optional.of(url.toString());
    return this;
  }

  Run branch(String name) {
    branch = Optional.of(name);
    return this;
  }

  /** Does something once, between the first compile and its commit. */
  Run racing(Callable<?> other) {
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

  Published push() {
    Destination destination =
        new Destination(repository, branch, Optional.empty(), Optional.empty());
    return publisher().push(destination, new PushLimits(3, Duration.ofSeconds(2)));
  }

  List<Code> warnings() {
    return warnings.list().stream().map(Diagnostic::code).toList();
  }

  /** Checks that the publish fails with a code and changes no byte under a folder. */
  static Diagnostic assertRefused(Code code, Path folder, Runnable publish) {
    Map<String, String> before = Sandbox.read(folder);
    Failure failure = catchThrowableOfType(Failure.class, publish::run);
    assertThat(failure).isNotNull();
    assertThat(failure.diagnostics().get(0).code()).as(failure.getMessage()).isEqualTo(code);
    assertThat(Sandbox.read(folder)).isEqualTo(before);
    return failure.diagnostics().get(0);
  }

  private Publisher publisher() {
    Clock clock = Clock.fixed(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC);
    return new Publisher(
        new ToyCompiler(root, regions, meanwhile),
        permissions,
        dryRun,
        environment,
        clock,
        warnings);
  }
}
