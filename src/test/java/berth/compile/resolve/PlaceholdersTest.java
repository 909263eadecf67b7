package berth.compile.resolve;

import static berth.testing.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceholdersTest {
  private static final String APPS =
      "apps: {red: {base: bases/web, namespace: one}, blue: {base: bases/web, namespace: two}}\n";

  private final Workspace project;

  PlaceholdersTest(@TempDir Path root) {
    project = new Workspace(root).base("web", deployment("web", ""));
  }

  @Test
  void giveTheOverlayThatTheValuesWrittenOutWouldGive() {
    String spec =
        APPS
            + """
            nodeSelector: {region: "{region}"}
            pools:
              red-eu: {labels: {pool: r, region: eu, hub: red, one/ns: one}}
              blue-eu: {labels: {pool: b, region: eu, hub: blue, two/ns: two}}
            rules:
              - name: own
                pools: ["{app}-{region}"]
                nodeSelector: {hub: "{app}"}
                tolerations: [{key: "for-{app}", value: "{namespace}.{app}"}]
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                      - matchExpressions: [{key: "{namespace}/ns", operator: In, values: ["{namespace}"]}]
            """;
    assertThat(project.region("eu", spec).compile().succeeds().out()).contains("Every workload");
    Map<String, String> blue = project.files("overlays/eu/blue");
    assertThat(project.read("overlays/eu/red/deployment-web.yaml")).contains("one.red");

    String written =
        spec.replace("{app}", "blue").replace("{namespace}", "two").replace("{region}", "eu");
    project.region("eu", written).compile().succeeds();

    assertThat(project.files("overlays/eu/blue")).isEqualTo(blue);
  }

  @Test
  void aNumberStaysText() {
    project
        .region("eu", "apps: {'010': {base: bases/web}}\nnodeSelector: {hub: '{app}'}")
        .compile()
        .succeeds();

    assertThat(project.read("overlays/eu/010/deployment-web.yaml")).contains("\"010\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          nodeSelector: {hub: {app}}                    | invalid-value | Quote it: `"{app}"`
          nodeSelector: {hub: "{ap}"}                   | invalid-value | unknown placeholder
          nodeSelector: {hub: "{app}-"}                 | invalid-value | becomes `red-`, which is not a label value
          nodeSelector: {hub: "{region}/{app}"}         | invalid-value | not a label value
          tolerations: [{key: "{app}/"}]                | invalid-value | not a label or taint key
          nodeSelector: {red: a, "{app}": b}            | invalid-value | two keys
          nodeSelector: {hub: "{namespace}"}            | invalid-value | Give the app a `namespace`
          pools: ["{namespace}"]                        | invalid-value | Give the app a `namespace`
          pools: ["{app}"]                              | unknown-pool  | the pool `red` through `{app}`
          """)
  void refusesAResultThatIsNoValueOrPool(String setting, String code, String message) {
    String pools = code.equals("unknown-pool") ? "pools: {all: {labels: {pool: all}}}\n" : "";
    project.region(
        "eu", "apps: {red: {base: bases/web}}\n" + pools + "rules: [{name: own, " + setting + "}]");

    project.compile().isRefused(code).says(message);
  }

  @Test
  void refusesAValueThatALongNameMakesTooLong() {
    project.region(
        "eu",
        "apps: {" + "a".repeat(62) + ": {base: bases/web}}\nnodeSelector: {hub: '{app}{region}'}");

    project.compile().isRefused("invalid-value").says("Deployment/web of app a", "up to 63");
  }

  @Test
  void oneOfSeveralPoolsHasToExistForSomeApp() {
    String spec =
        APPS
            + "pools: {red: {labels: {p: r}}, shared: {labels: {p: s}}}\n"
            + "rules: [{name: own, pools: ['%s', shared]}]";

    project.region("eu", spec.formatted("{app}")).compile().succeeds();
    project.region("eu", spec.formatted("{app}s")).compile().isRefused("unknown-pool");
  }
}
