package berth.cli;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.pipeline.Project;
import berth.publish.Destination;
import berth.publish.Permission;
import berth.publish.Published;
import berth.publish.Publisher;
import berth.publish.PushLimits;
import berth.publish.Review;
import berth.publish.forge.Forge;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

final class PublishCommand implements Command {
  private static final List<String> FORGES = List.of("github", "gitlab", "gitea");

  @Override
  public String name() {
    return "publish";
  }

  @Override
  public String summary() {
    return "Compile and commit the overlays, and only them.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(
        Options.flag("--push", "Compile the remote's newest policies, and push the commit."));
    value(spec, "--branch", "NAME", "Publish to this branch, with copies of the bases.");
    value(spec, "--repo", "URL", "Push to this repository, with copies of the bases.");
    spec.addOption(Options.flag("--pull-request", "Open or update one pull request instead."));
    spec.addOption(Options.flag("--dry-run", "Show the commit, and write nothing."));
    spec.addOption(
        Options.flag(
            "--prune", "Remove overlays that no policy asks for. A sync may delete their apps."));
    spec.addOption(Options.updateCharts());
    value(spec, "--remote", "NAME", "The remote with the policies (default: as for git push).");
    value(
        spec,
        "--source-branch",
        "NAME",
        "Its branch with the policies (default: the current one).");
    spec.addOption(
        Options.flag("--allow-uncommitted", "Push overlays compiled from uncommitted files."));
    spec.addOption(
        Options.flag("--allow-secrets", "Copy plaintext Secrets to another repository."));
    value(spec, "--attempts", "N", "The most pushes while the branch moves (default: 10).");
    value(spec, "--timeout", "SECONDS", "How long a remote may be silent (default: 60).");
    value(spec, "--forge", "KIND", "One of " + String.join(", ", FORGES) + " (default: by host).");
    value(spec, "--forge-api", "URL", "The forge's API, if it is not at the usual place.");
    value(spec, "--pull-request-branch", "NAME", "The branch that berth keeps its proposal on.");
    spec.usageMessage()
        .footer(
            "%nIt needs git. HTTPS uses BERTH_GIT_TOKEN or Git's credential helpers. SSH uses"
                + " ~/.ssh, or the files in BERTH_SSH_KEY and BERTH_SSH_KNOWN_HOSTS.");
  }

  private static void value(CommandSpec spec, String name, String label, String description) {
    spec.addOption(Options.value(name, label, description).build());
  }

  @Override
  public Outcome run(Project project, ParseResult arguments) {
    Diagnostics warnings = new Diagnostics();
    Publisher publisher =
        new Publisher(
            project.updatingCharts(isOn(arguments, Options.UPDATE_CHARTS)),
            permissions(arguments),
            isOn(arguments, "--dry-run"),
            warnings);

    return new Outcome(new PublishReport(publish(publisher, arguments)), warnings.list());
  }

  private static Published publish(Publisher publisher, ParseResult arguments) {
    boolean proposes = isOn(arguments, "--pull-request");
    if (!proposes) {
      refuseWithout("--pull-request", arguments, "--forge", "--forge-api", "--pull-request-branch");
    }
    Destination destination =
        new Destination(
            text(arguments, "--repo"),
            text(arguments, "--branch"),
            text(arguments, "--remote"),
            text(arguments, "--source-branch"));
    if (!proposes && !isOn(arguments, "--push") && destination.repository().isEmpty()) {
      refuseWithout("--push", arguments, "--remote", "--source-branch", "--attempts", "--timeout");
      return publisher.commit(destination.branch());
    }
    PushLimits limits =
        new PushLimits(
            number(arguments, "--attempts", 10),
            Duration.ofSeconds(number(arguments, "--timeout", 60)));
    return proposes
        ? publisher.propose(destination, limits, review(arguments))
        : publisher.push(destination, limits);
  }

  private static Set<Permission> permissions(ParseResult arguments) {
    Set<Permission> permissions = EnumSet.noneOf(Permission.class);
    if (isOn(arguments, "--prune")) {
      permissions.add(Permission.PRUNE);
    }
    if (isOn(arguments, "--allow-uncommitted")) {
      permissions.add(Permission.UNCOMMITTED);
    }
    if (isOn(arguments, "--allow-secrets")) {
      permissions.add(Permission.SECRETS);
    }
    return permissions;
  }

  private static Review review(ParseResult arguments) {
    return new Review(
        text(arguments, "--forge").map(PublishCommand::forge),
        text(arguments, "--forge-api").map(PublishCommand::api),
        text(arguments, "--pull-request-branch"));
  }

  private static Forge.Product forge(String name) {
    if (!FORGES.contains(name)) {
      throw new Failure(
          Code.USAGE,
          "--forge names no forge that berth knows",
          Suggestions.didYouMean(name, FORGES));
    }
    return Forge.Product.valueOf(name.toUpperCase(Locale.ROOT));
  }

  private static URI api(String url) {
    try {
      return new URI(url);
    } catch (URISyntaxException e) {
      throw new Failure(Code.USAGE, "--forge-api is not a URL", "Write it as https://HOST/PATH.");
    }
  }

  private static int number(ParseResult arguments, String name, int byDefault) {
    Optional<String> given = text(arguments, name);
    if (given.isPresent() && !given.get().matches("[1-9][0-9]{0,4}")) {
      throw new Failure(
          Code.USAGE,
          name + " takes a whole number from 1 to 99999",
          "The default is " + byDefault + ".");
    }
    return given.map(Integer::parseInt).orElse(byDefault);
  }

  private static void refuseWithout(String needed, ParseResult arguments, String... options) {
    for (String option : options) {
      if (arguments.hasMatchedOption(option)) {
        throw new Failure(
            Code.USAGE,
            option + " has no effect without " + needed,
            "Add " + needed + ", or leave it out.");
      }
    }
  }

  /** A script may write {@code --prune=false}. */
  private static boolean isOn(ParseResult arguments, String flag) {
    return arguments.matchedOptionValue(flag, false);
  }

  private static Optional<String> text(ParseResult arguments, String name) {
    return Optional.ofNullable(arguments.matchedOption(name)).map(option -> option.getValue());
  }
}
