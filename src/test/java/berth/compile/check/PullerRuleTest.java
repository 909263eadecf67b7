package berth.compile.check;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule that sends the pullers after their users, pasted as printed. */
class PullerRuleTest {
  private static final String POOLS =
      """
      pools:
        core: {labels: {group: core}}
        small: {labels: {group: small, type: small}, selectBy: [group]}
        big: {labels: {group: big, type: big}, selectBy: [group]}
      """;
  private static final String VALUES =
      """
      singleuser:
        nodeSelector: {type: small}
        profileList: [{display_name: big, kubespawner_override: {node_selector: {type: big}}}]
      scheduling: {userPlaceholder: {enabled: %s}}
      """;

  private final Workspace project;

  PullerRuleTest(@TempDir Path root) {
    project = Samples.withExampleBases(root);
  }

  private void paste(String region, Run run) {
    project.region("eu", region + Remedies.items(run, "name"));
    assertThat(project.compile().succeeds().codes()).as(project.read("policies/eu.yaml")).isEmpty();
  }

  private JsonNode placement(String app, String workload) {
    return project.explain("eu", app, workload).get("nodeSelector");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void removesASelectorOnALabelThatThePoolsAreNotSelectedBy(boolean placeholder) {
    String region = Route.APP + POOLS;
    Route.FLUX.install(project, "jupyterhub", VALUES.formatted(placeholder)).region("eu", region);
    Run run = project.compile().succeeds();
    assertThat(run.codes()).containsExactly("pool-not-prepulled");

    paste(region + "rules:\n", run);

    assertThat(placement("demo", "continuous-image-puller")).isEmpty();
    assertThat(placement("demo", "singleuser").get("type").asText()).isEqualTo("small");
  }

  @Test
  void movesNeitherARenderedPlaceholderNorAnotherHubsPullers() {
    String region =
        "apps: {a: {base: bases/jupyterhub}, b: {base: bases/jupyterhub}}\n"
            + POOLS
            + """
            rules:
              - {name: pullers-of-a, match: {roles: [user]}, pools: [small], priority: 7}
              - {name: gpu, match: {apps: [a], profiles: [gpu]}, pools: [big], priority: 8}
            """;

    paste(region, project.region("eu", region).compile());

    assertThat(placement("a", "user-placeholder").get("group").asText()).isEqualTo("small");
    assertThat(placement("b", "hook-image-puller").get("group").asText()).isEqualTo("small");
  }

  @Test
  void printsNoRuleWhereNoneCouldWork() {
    String region =
        "apps: {hub: {base: bases/jupyterhub}}\n"
            + POOLS
            + """
            rules:
              - name: narrow
                match: {roles: [prePuller]}
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms: [{matchExpressions: [{key: type, operator: Exists}]}]
            """;

    Run run = project.region("eu", region).compile().says("Remove the required node affinity");

    assertThat(run.err()).doesNotContain("- {name:");
  }

  @Test
  void clearsBothFindingsOnRandomRegions() {
    Random random = new Random(1);
    for (int i = 0; i < 40; i++) {
      String users =
          pick(random, "pools: [a]", "nodeSelector: {type: a}", "nodeSelector: {pool: a}");
      boolean onlyTaint = random.nextInt(4) == 0;
      String region =
          """
          apps: {one: {base: bases/jupyterhub, namespace: one}, two: {base: bases/jupyterhub, namespace: two}}
          prePuller: {extraTolerations: [{key: readiness.k8s.io/images, operator: Exists}]}
          pools:
            core: {labels: {pool: core}}
            a: {labels: {pool: a, type: a}, selectBy: [%s], gated: %s}
            "010": {labels: {pool: b, type: %s}, selectBy: [%s], gated: %s, taints: [%s]}
          rules:
            - {name: users, match: {roles: [user]}, %s, priority: %d}
            - {name: gpu, match: {profiles: [gpu]}, pools: ["010"], priority: 9,
               nodeSelector: {type: b}}
          """
              .formatted(
                  pick(random, "pool", "type", "pool, type"),
                  random.nextBoolean(),
                  pick(random, "b", "[b, c]"),
                  pick(random, "pool", "pool, type"),
                  random.nextBoolean(),
                  onlyTaint || random.nextBoolean()
                      ? "{key: gpu, value: '1', effect: NoSchedule}"
                      : "",
                  onlyTaint ? "tolerations: [{key: spot}]" : users,
                  random.nextInt(9) - 3);
      Run run = project.region("eu", region).compile();
      assertThat(run.codes()).as(run.err()).isSubsetOf("pool-not-prepulled", "gate-never-opens");

      paste(region, run);
    }
  }

  private static String pick(Random random, String... choices) {
    return List.of(choices).get(random.nextInt(choices.length));
  }
}
