package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.ControlPlane;
import berth.testbed.Pod;
import berth.testbed.Programs;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the scripts of the examples for {@code check --against}. */
class AgainstIT {
  private static final Path DRIFT = Examples.ROOT.resolve("kubernetes/drift.yaml");
  private static final Path WORKFLOW = Examples.ROOT.resolve("terraform/berth-terraform.yml");

  @TempDir Path folder;
  private Workspace project;

  @BeforeEach
  void start() throws IOException {
    project = new Workspace(folder.resolve("project"));
    project
        .base(
            "web",
            Manifests.workload("Deployment", "web", Manifests.tree(Map.of())).toString(),
            Manifests.workload("DaemonSet", "agent", Manifests.tree(Map.of())).toString())
        .region(
            "production",
            """
            apps: {web: {base: bases/web, namespace: default}}
            pools: {core: {labels: {pool: core}}, users: {labels: {pool: users}}}
            rules: [{name: web, match: {kinds: [Deployment, DaemonSet]}, pools: [users]}]
            """)
        .compile()
        .succeeds();
    program(
        "berth",
        "exec '%s/bin/java' -XX:TieredStopAtLevel=1 -cp '%s' berth.cli.Main \"$@\""
            .formatted(
                System.getProperty("java.home"),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                    .map(entry -> Path.of(entry).toAbsolutePath().toString())
                    .collect(Collectors.joining(File.pathSeparator))));
  }

  private void program(String name, String script) throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectories(folder.resolve("bin")).resolve(name),
            "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Programs asJob(Programs script) {
    return script
        .env("PATH", folder.resolve("bin") + File.pathSeparator + System.getenv("PATH"))
        .env("HOME", folder);
  }

  @Test
  void theScheduledJobSeesATaintAndAStrayPodWithItsRoleAlone() throws IOException {
    Examples.shell(
            "git init -q -b main && git add . && git -c user.name=a -c user.email=a@example.invalid"
                + " commit -qm start")
        .in(project.root())
        .env("HOME", folder)
        .output();
    try (ControlPlane cluster = ControlPlane.start()) {
      cluster.addNode("core-1", Map.of("pool", "core"), List.of());
      cluster.addNode("users-1", Map.of("pool", "users"), List.of());
      cluster.kubectl("apply", "-k", project.root().resolve("overlays/production/web")).output();
      cluster.createNamespace("berth");
      cluster
          .kubectl("label", "namespace", "berth", "pod-security.kubernetes.io/warn=restricted")
          .output();
      String account = "--as=system:serviceaccount:berth:berth-drift";
      List<String> byDefault =
          cluster
              .kubectl("auth", "can-i", "--list", account)
              .output()
              .lines()
              .map(StringUtils::normalizeSpace)
              .toList();
      cluster.kubectl("apply", "--validate=strict", "--warnings-as-errors", "-f", DRIFT).output();
      Path kubeconfig =
          Files.writeString(
              folder.resolve("kubeconfig"),
              Files.readString(cluster.kubeconfig())
                  .replaceFirst(
                      "token: \"[^\"]*",
                      "token: \""
                          + cluster
                              .kubectl("-n", "berth", "create", "token", "berth-drift")
                              .output()
                              .strip()));
      Await.until(
          "the pods",
          () -> cluster.pods("default"),
          pods -> pods.size() >= 2 && pods.stream().allMatch(Pod::isBound));

      assertThat(
              cluster
                  .kubectl("auth", "can-i", "--list", account)
                  .output()
                  .lines()
                  .map(StringUtils::normalizeSpace)
                  .filter(line -> !byDefault.contains(line)))
          .containsExactlyInAnyOrder("nodes [] [] [list]", "pods [] [] [list]");
      for (String more :
          List.of(
              "get secrets -A",
              "get configmaps -A",
              "logs -n default -l app=web",
              "taint node core-1 a:NoSchedule")) {
        assertThat(
                asJob(Examples.shell("kubectl " + more))
                    .env("KUBECONFIG", kubeconfig)
                    .run()
                    .stderr())
            .containsIgnoringCase("forbidden");
      }
      Programs.Result clean = runJob(kubeconfig);
      assertThat(clean.status()).as(clean.stderr()).isZero();
      assertThat(clean.stdout())
          .contains(
              "2 pools as declared", "0 of them outside the plan", "Every workload has a pool.");

      cluster
          .kubectl(
              "run",
              "stray",
              "--image=stray",
              "--env=PASSWORD=hunter2",
              "--overrides={\"spec\": {\"nodeSelector\": {\"pool\": \"users\"}}}")
          .output();
      Await.until(
          "the stray", () -> cluster.pods("default"), pods -> pods.stream().allMatch(Pod::isBound));
      assertThat(runJob(kubeconfig).stdout()).contains("1 of them outside the plan");

      cluster.kubectl("taint", "node", "users-1", "maintenance=true:NoSchedule").output();
      Programs.Result drifted = runJob(kubeconfig);
      assertThat(drifted.status()).isEqualTo(1);
      assertThat(drifted.stderr())
          .contains(
              "error[no-pool]",
              "Deployment/web",
              "error[pod-hurt]: pod default/stray",
              "{key: maintenance, value: \"true\", effect: NoSchedule}")
          .doesNotContain("hunter2", "pod-differs");
      project.write("live.yaml", cluster.kubectl("get", "nodes,pods", "-A", "-o", "yaml").output());
      project
          .run("check", "--against", "live.yaml")
          .isRefused("no-pool", "pod-hurt", "pool-differs");

      // The scheduler agrees that the stray's successor has nowhere to go.
      cluster
          .kubectl(
              "run",
              "next",
              "--image=stray",
              "--overrides={\"spec\": {\"nodeSelector\": {\"pool\": \"users\"}}}")
          .output();
      assertThat(
              Await.until(
                  "a verdict",
                  () -> cluster.pods("default"),
                  pods -> pods.stream().allMatch(Pod::isDecided)))
          .filteredOn(pod -> !pod.isBound())
          .extracting(Pod::name)
          .containsExactly("next");
    }
  }

  /** Both containers in turn, in one empty folder. Only the first can reach the cluster. */
  private Programs.Result runJob(Path kubeconfig) throws IOException {
    Path empty = Files.createTempDirectory(folder, "job");
    List<JsonNode> documents = Yaml.documents(Files.readString(DRIFT));
    List<Programs> commands =
        documents.get(documents.size() - 1).findValues("command").stream()
            .map(
                words ->
                    asJob(Programs.command(words.valueStream().map(JsonNode::asText).toList()))
                        .in(empty))
            .toList();
    commands.get(0).env("KUBECONFIG", kubeconfig).output();
    return commands
        .get(1)
        .env(Map.of("REPOSITORY", project.root().toUri(), "BRANCH", "main", "REGION", "production"))
        .run();
  }

  @Test
  void thePullRequestFailsOnAPlanThatStrandsAndKeepsNoPlan() throws IOException {
    // It stands in for Terraform, which would need a cloud: its plan is the folder's plan.json.
    program(
        "terraform",
        """
        cd "${1#-chdir=}" && shift
        case $1 in
          plan) for last; do :; done; cp plan.json "${last#-out=}" ;;
          show) cat "$3" ;;
        esac\
        """);
    String plan =
        """
        {"format_version": "1.2", "planned_values": {"root_module": {"resources": [
          {"type": "aws_eks_node_group", "values": {"node_group_name": "core", "labels": {"pool": "core"}}},
          {"type": "aws_eks_node_group", "values": {"node_group_name": "users", "labels": {"pool": "users"}, "taint": [%s]}}]}}}
        """;
    Programs step =
        asJob(Examples.step(WORKFLOW, "Check the plan"))
            .in(project.root())
            .env("RUNNER_TEMP", folder);
    Manifests.read(WORKFLOW)
        .get("env")
        .forEachEntry((name, value) -> step.env(name, value.asText()));

    project.write("terraform/plan.json", plan.formatted(""));
    assertThat(step.output()).contains("2 pools as declared");
    project.write(
        "terraform/plan.json", plan.formatted("{\"key\": \"new\", \"effect\": \"NO_SCHEDULE\"}"));
    Programs.Result failed = step.run();

    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.stdout()).contains("::error file=policies/production.yaml", "Deployment/web");
    assertThat(folder.resolve("pools.tfplan")).doesNotExist();
  }

  @Test
  void theWorkflowPassesActionlint() {
    project
        .copy(Examples.ROOT.resolve("github/actions"), ".github/actions")
        .copy(WORKFLOW.getParent(), ".github/workflows");
    Programs.command("git", "init").in(project.root()).output();

    assertThat(
            Programs.command("actionlint", "-verbose", "-shellcheck", Programs.find("shellcheck"))
                .in(project.root())
                .run()
                .stderr())
        .contains("Found total 0 errors");
  }
}
