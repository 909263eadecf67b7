package berth.compile.platform.jupyterhub;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupOverridesTest {
  private static final String POOLS =
      """
      pools: {users: {labels: {pool: users}}}
      rules: [{name: users, match: {roles: [user]}, pools: [users]}]
      """;

  private final Workspace project;

  GroupOverridesTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Workspace hub(String section, String entries, String region) {
    String values = "hub:\n  config:\n    " + section + ":\n      group_overrides:\n";
    return Charts.release(project, "4.1.0", values + entries.indent(8))
        .region("eu", Route.APP + region);
  }

  private List<String> audiences() {
    return Where.planned(project).keySet().stream()
        .filter(name -> name.contains("group="))
        .map(name -> name.replace("UserServer/singleuser/", "").replace("group=", ""))
        .toList();
  }

  private static String thirtyEntries(String selector) {
    String entry =
        "e%1$d: {groups: [g%1$d], spawner_override: {node_selector: " + selector + "}}\n";
    return IntStream.range(0, 30).mapToObj(entry::formatted).collect(joining());
  }

  @ParameterizedTest
  @ValueSource(strings = {"KubeSpawner", "Spawner"})
  void aGroupThatSelectsAMissingPoolHasNone(String section) {
    hub(section, "lab: {groups: [a], spawner_override: {node_selector: {pool: gone}}}", POOLS)
        .compile()
        .isRefused("no-pool")
        .says("UserServer/singleuser/group=lab");
  }

  @Test
  void onlyCombinationsThatAUserCanHaveAreWorkloads() {
    hub(
        "KubeSpawner",
        """
        a: {groups: [gpu], spawner_override: {node_selector: {pool: gpu}}}
        b: {groups: [gpu], spawner_override: {tolerations: [{key: gpu}]}}
        c: {groups: [big], spawner_override: {node_selector: {pool: big}}}
        d: {groups: [], spawner_override: {node_selector: {pool: none}}}
        e: {groups: [big], spawner_override: {image: other}}
        """,
        "");

    assertThat(audiences()).containsExactlyInAnyOrder("a/b", "c", "b/c");
  }

  @Test
  void entriesThatReplaceEachOtherDoNotMultiply() {
    hub("KubeSpawner", thirtyEntries("{pool: p%1$d}"), "");

    assertThat(project.compile().succeeds().codes()).isEmpty();
    assertThat(audiences()).hasSize(30);
  }

  @Test
  void tooManyCombinationsLeaveEachGroupAloneChecked() {
    hub("KubeSpawner", thirtyEntries("{k%1$d: v}"), "");

    assertThat(project.compile().succeeds().codes()).containsExactly("unseen-placement");
    assertThat(audiences()).hasSize(30);
  }

  @Test
  void theHookHoldsNeitherGroupNamesNorOtherTraits() {
    hub(
            "KubeSpawner",
            "lab: {groups: [hunter2], spawner_override: {tolerations: [], environment: {A:"
                + " hunter2}}}",
            POOLS)
        .compile()
        .succeeds();

    assertThat(project.files("overlays").toString()).contains("\"lab\"").doesNotContain("hunter2");
  }
}
