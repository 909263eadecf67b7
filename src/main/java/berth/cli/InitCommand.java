package berth.cli;

import berth.init.Init;
import berth.init.Request;
import berth.init.Started;
import berth.pipeline.Project;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

final class InitCommand implements Command {
  @Override
  public String name() {
    return "init";
  }

  @Override
  public String summary() {
    return "Start a project from bases, node pools, or existing settings.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("0..*")
            .arity("0..*")
            .required(false)
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel("[APP=]BASE")
            .description("A folder with a kustomization (default: all under the root).")
            .build());
    spec.addOption(
        Options.value(
                "--entry",
                "DIR",
                "The folder that Flux or Argo CD syncs first (default: look for it).")
            .build());
    spec.addOption(
        Options.values(
                "--namespace",
                "APP=NAME",
                "Where an app is deployed, if its base does not show it.")
            .build());
    spec.addOption(
        Options.values(
                "--pools",
                "FILE",
                "Pools from a node list, `terraform show -json`, eksctl or Karpenter; - for stdin.")
            .build());
    spec.addOption(Options.value("--nodes", "FILE", "The same as --pools.").build());
    spec.addOption(Options.cluster());
    spec.addOption(
        Options.value(
                "--pool-label", "KEY", "The label that names a node's pool (default: the cloud's).")
            .build());
    spec.addOption(
        Options.values(
                "--jupyterhub-values",
                "[APP=]FILE",
                "Rules from a hub's Helm values; may be repeated.")
            .build());
    spec.addOption(
        Options.value("--onyxia-regions", "FILE", "Regions and rules from Onyxia 8's regions.")
            .build());
  }

  @Override
  public Outcome run(Project project, ParseResult arguments) {
    Request request =
        new Request(
            value(arguments, "--entry"),
            arguments.matchedPositionalValue(0, List.<String>of()),
            arguments.matchedOptionValue("--namespace", List.<String>of()),
            Stream.concat(
                    arguments.matchedOptionValue("--pools", List.<String>of()).stream(),
                    value(arguments, "--nodes").stream())
                .toList(),
            value(arguments, Options.CLUSTER),
            value(arguments, "--pool-label"),
            arguments.matchedOptionValue("--jupyterhub-values", List.<String>of()),
            value(arguments, "--onyxia-regions"));
    Started started = Init.run(project, request, System.in);
    return new Outcome(started, started.diagnostics());
  }

  private static Optional<String> value(ParseResult arguments, String option) {
    return Optional.ofNullable(arguments.matchedOptionValue(option, (String) null));
  }
}
