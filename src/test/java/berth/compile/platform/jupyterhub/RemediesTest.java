package berth.compile.platform.jupyterhub;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.platform.Route;
import berth.compile.platform.Where;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pastes what each remedy prints between backticks. */
class RemediesTest {
  private static final String USER = "UserServer/singleuser";

  private final Workspace project;

  RemediesTest(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Workspace.Run compile(String values, String rules) {
    return Charts.release(project, "4.1.0", values)
        .region("eu", Route.APP + "rules: [" + rules + "]")
        .compile();
  }

  private static List<String> printed(Workspace.Run run) {
    String fix = run.err().lines().filter(line -> line.contains("fix:")).findFirst().orElseThrow();
    return Pattern.compile("`([^`]+)`").matcher(fix).results().map(one -> one.group(1)).toList();
  }

  @Test
  void turningThePlaceholderOffFreesThePullers() {
    String rule = "{name: r, match: {roles: [prePuller]}, nodeSelector: {a: b}}";
    List<String> fix = printed(compile("{}", rule).isRefused("cannot-place"));

    assertThat(compile(fix.get(0), rule).succeeds().codes()).isEmpty();
    assertThat(Where.planned(project).get("DaemonSet/hook-image-puller").selector())
        .isEqualTo(Map.of("a", "b"));
  }

  @Test
  void aRuleTakesOverTheRequiredPurpose() {
    String rule =
        "{name: r, match: {roles: [user]}, nodeAffinity:"
            + " {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:"
            + " [{matchExpressions: [{key: disk, operator: Exists}]}]}}}";
    String values = "scheduling: {userPods: {nodeAffinity: {matchNodePurpose: require}}}";
    List<String> fix = printed(compile(values, rule).isRefused("cannot-place"));

    assertThat(compile(fix.get(0), rule + ", " + fix.get(1)).succeeds().codes()).isEmpty();
    Map<String, Where> pods = Where.planned(project);
    for (String name :
        List.of(USER, "StatefulSet/user-placeholder", "DaemonSet/hook-image-puller")) {
      assertThat(pods.get(name).selector())
          .isEqualTo(Map.of("hub.jupyter.org/node-purpose", "user"));
      assertThat(pods.get(name).required()).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kubespawner_override: {nodeSelector: %s} | {disk: ssd}",
        "node_selector: %s | {disk: ssd}",
        "extraTolerations: %s | [{key: disk, operator: Exists}]",
        "kubespawner_override: {affinity: %s} | [{matchExpressions: [{key: disk, operator:"
            + " Exists}]}]"
      })
  void theNamedTraitTakesEffect(String mistake, String value) {
    String values = "singleuser: {profileList: [{slug: p, %s}]}";
    List<String> fix = printed(compile(values.formatted(mistake.formatted(value)), "").succeeds());
    assertThat(Where.planned(project).get(USER + "/p").toString()).doesNotContain("disk");

    String fixed = fix.get(0) + ": {" + fix.get(1) + ": " + value + "}";

    assertThat(compile(values.formatted(fixed), "").succeeds().codes()).isEmpty();
    assertThat(Where.planned(project).get(USER + "/p").toString()).contains("disk");
  }
}
