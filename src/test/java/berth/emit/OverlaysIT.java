package berth.emit;

import static berth.testing.Samples.daemonSet;
import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import berth.testbed.Programs;
import berth.testing.Differences;
import berth.testing.Kustomize;
import berth.testing.Samples;
import berth.testing.Workspace;
import berth.testing.Yaml;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The promises of an overlay, judged by the real Kustomize. */
class OverlaysIT {
  private static final String APP = "apps: {app: {base: bases/app}}\n";
  private static final String SPOT = APP + "tolerations: [{key: spot}]\n";
  private static final String POD = "/spec/template/spec";
  private static final String REQUIRED =
      "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s]}}";
  private Workspace project;

  @BeforeEach
  void createProject(@TempDir Path root) {
    project = new Workspace(root);
  }

  private Map<String, JsonNode> overlay() {
    return Kustomize.build(project.root().resolve("overlays/eu/app"));
  }

  private Map<String, String> changes(String spec) {
    project.region("eu", spec).compile().succeeds();
    return Differences.between(Kustomize.build(project.root().resolve("bases/app")), overlay());
  }

  private static String term(String key, String value) {
    return "{key: %s, operator: In, values: [%s]}".formatted(key, value);
  }

  @Test
  void absentNullEmptyAndFilledFieldsGetTheSameAdditions() {
    project.base(
        "app",
        deployment("absent", ""),
        deployment("nulls", "tolerations: null, nodeSelector: null"),
        deployment("empty", "tolerations: [], nodeSelector: {}"),
        deployment("filled", "tolerations: [{key: own}], nodeSelector: {own: x}"));

    changes(SPOT + "nodeSelector: {topology.kubernetes.io/region: eu}");

    overlay()
        .forEach(
            (name, object) -> {
              boolean filled = name.endsWith("filled");
              assertThat(object.at(POD + "/tolerations"))
                  .isEqualTo(Yaml.parse(filled ? "[{key: own}, {key: spot}]" : "[{key: spot}]"));
              assertThat(object.at(POD + "/nodeSelector"))
                  .isEqualTo(
                      Yaml.parse(
                          "{topology.kubernetes.io/region: eu" + (filled ? ", own: x}" : "}")));
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"true", "on", "y", "010", "1.10", "1e3", "1_000", "0o17", "0x1F", "2024-01-01"})
  void unquotedTextStaysText(String text) {
    project.base("app", deployment("web", ""));

    assertThat(changes(APP + "nodeSelector: {%s: %s}".formatted(text, text)))
        .containsExactly(
            entry(
                "Deployment/web " + POD + "/nodeSelector",
                "{\"%s\":\"%s\"}".formatted(text, text)));
  }

  @Test
  void requiredAffinityIsACrossProduct() {
    String zones =
        "{matchExpressions: [%s]}, {matchExpressions: [%s]}"
            .formatted(term("zone", "a"), term("zone", "b"));
    project.base(
        "app", deployment("web", "affinity: {nodeAffinity: " + REQUIRED.formatted(zones) + "}"));

    changes(
        APP
            + "nodeAffinity: "
            + REQUIRED.formatted("{matchExpressions: [" + term("pool", "user") + "]}"));

    assertThat(overlay().get("Deployment/web").at(POD + "/affinity/nodeAffinity"))
        .isEqualTo(
            Yaml.parse(
                REQUIRED.formatted(zones.replace("]}]}", "]}, " + term("pool", "user") + "]}"))));
  }

  @Test
  void aDeploymentAndACronJobInAListArePlacedByOneRule() {
    String cronJob =
        "{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {jobTemplate:"
            + " {spec: {template: {spec: {containers: []}}}}}}";
    project.base(
        "app",
        "apiVersion: v1\nkind: List\nitems:\n- "
            + cronJob
            + "\n- "
            + Yaml.parse(deployment("web", "")));

    assertThat(changes(SPOT))
        .containsOnlyKeys(
            "CronJob/nightly /spec/jobTemplate" + POD + "/tolerations",
            "Deployment/web " + POD + "/tolerations");
  }

  @Test
  void aNameIsNoPatternAndNamespacesAreToldApart() {
    String elsewhere =
        deployment("a.b", "").replace("  name: a.b\n", "  name: a.b\n  namespace: other\n");
    project.base("app", deployment("a.b", ""), deployment("a-b", ""), elsewhere);

    assertThat(
            changes(
                APP
                    + "rules: [{name: r, match: {names: [a.b], namespaces: [default]}, tolerations:"
                    + " [{key: a}]}]"))
        .containsOnlyKeys("Deployment/a.b " + POD + "/tolerations");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          namePrefix: other-, namespace: two | {names: [puller]}       | one/puller
          namePrefix: other-, namespace: two | {names: [other-puller]} | two/other-puller
          namePrefix: other-, namespace: two | {kinds: [DaemonSet]}    | one/puller two/other-puller
          namePrefix: other-                 | {kinds: [DaemonSet]}    | one/other-puller one/puller
          namespace: two                     | {namespaces: [one]}     | one/puller
          patches: [{target: {name: puller}, patch: '- {op: replace, path: /metadata/name, value: x}'}] | {names: [puller]} | one/puller
          """)
  void aRenamedTwinIsPatchedOnlyIfMeant(String renaming, String match, String expected) {
    project
        .base(
            "source",
            daemonSet("puller", "tolerations: []")
                .replace("  name: puller\n", "  name: puller\n  namespace: one\n"))
        .write("bases/twin/kustomization.yaml", "{resources: [../source], " + renaming + "}")
        .write("bases/app/kustomization.yaml", "resources: [../source, ../twin]");

    assertThat(
            changes(APP + "rules: [{name: r, match: " + match + ", tolerations: [{key: a}]}]")
                .keySet())
        .map(change -> change.replace("DaemonSet/", "").replace(" " + POD + "/tolerations/+0", ""))
        .containsExactly(expected.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                       | tolerations: [{key: gained}]
          tolerations: [{key: own}]    | tolerations: [{key: gained}, {key: own}]
                                       | nodeSelector: {a: gained}
          nodeSelector: {a: own}       | nodeSelector: {a: own, pool: gained}
          nodeSelector: {pool: own}    | nodeSelector: {pool: gained}
                                       | affinity: {nodeAffinity: REQUIRED(gained)}
          affinity: {nodeAffinity: {}} | affinity: {nodeAffinity: REQUIRED(gained)}
          affinity: {nodeAffinity: REQUIRED(own)} | affinity: {nodeAffinity: REQUIRED(gained)}
          """)
  void aStaleOverlayKeepsWhatTheBaseGainedOrFails(String before, String after) {
    project.base("app", deployment("web", before == null ? "" : expand(before)));
    changes(
        APP
            + expand(
                "rules: [{name: r, override: true, tolerations: [{key: a}], nodeSelector: {pool:"
                    + " x}, nodeAffinity: REQUIRED(rule)}]"));

    project.base("app", deployment("web", expand(after)));

    Programs.Result stale = Kustomize.command(project.root().resolve("overlays/eu/app")).run();
    assertThat(stale.status() == 0 ? stale.stdout() : stale.stderr())
        .contains(stale.status() == 0 ? "gained" : "test");
    assertThat(project.run("check").status()).isIn(stale.status() == 0 ? 0 : 3, 3);
  }

  private static String expand(String yaml) {
    return yaml.replaceAll(
        "REQUIRED\\((\\w+)\\)",
        REQUIRED.formatted("{matchExpressions: [" + term("zone", "$1") + "]}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          annotations: {v: 1.10}             | true
          annotations: {v: 010}              | true
          annotations: {v: 2024-01-01}       | true
          annotations: {v: 1234567}          | true
          generation: 9007199254740993       | true
          generateName: "\\tindented\\nb"     | true
          annotations: {v: "1.10", w: "010"} | false
          annotations: {v: 1.5, w: 7}        | false
          generation: 9007199254740992       | false
          """)
  void aPatchThatWouldChangeAnotherValueIsRefused(String metadata, boolean refused) {
    String fragile =
        deployment("web", "").replace("  name: web\n", "  name: web\n  " + metadata + "\n");
    for (String kustomization : new String[] {"", "namespace: built\n"}) {
      project
          .base("app", fragile, deployment("other", ""))
          .write("bases/app/kustomization.yaml", "resources: [manifests.yaml]\n" + kustomization);

      if (refused && project.region("eu", SPOT).compile().status() != 0) {
        project.compile().isRefused("inexact-patch");
        assertThat(changes(SPOT + "exclude: {names: [web]}")).hasSize(1);
      } else {
        assertThat(changes(SPOT).keySet())
            .hasSize(2)
            .allMatch(change -> change.endsWith("/tolerations"));
        assertThat(refused && kustomization.isEmpty()).as("a plain base is refused").isFalse();
      }
    }
  }

  @Test
  void topLevelOptionsAreRepeatedOrRefused() {
    project.base(
        "app", deployment("z", ""), "{apiVersion: v1, kind: Service, metadata: {name: a}}");
    project.write(
        "bases/app/kustomization.yaml",
        "{resources: [manifests.yaml], sortOptions: {order: fifo}, buildMetadata:"
            + " [managedByLabel]}");

    assertThat(changes(SPOT)).hasSize(1);
    assertThat(overlay().keySet()).containsExactly("Deployment/z", "Service/a");
    project
        .edit("bases/app/kustomization.yaml", "managedByLabel", "originAnnotations")
        .compile()
        .isRefused("inexact-patch");
  }

  @Test
  void theRepositorysOwnOverlaysBuildWithTheGateInPlace() {
    Samples.exampleProject(project.root()).compile().succeeds();

    for (String file : project.files("overlays").keySet()) {
      if (file.endsWith("kustomization.yaml")) {
        String built =
            Kustomize.build(project.root().resolve("overlays/" + file).getParent()).toString();
        assertThat(built).containsAnyOf("\"pool\":\"core\"", "\"code-node\":\"true\"");
      }
    }
    JsonNode config =
        Kustomize.build(project.root().resolve("overlays/eu-west/nidhogg"))
            .get("ConfigMap/nidhogg")
            .at("/data/config.json");
    assertThat(Yaml.json(config.asText()).at("/nodeSelector/0").asText())
        .isEqualTo("pool in (gpu,users)");
  }
}
