package berth.verify;

import static org.assertj.core.api.Assertions.assertThat;

import berth.compile.check.Remedies;
import berth.compile.platform.Route;
import berth.testbed.Programs;
import berth.testing.Workspace;
import berth.testing.Workspace.Run;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A chart or a release from a pull request reads nothing else, calls no one, and shows no value.
 */
class StrangersChartIT {
  private static final String SPOT = "tolerations: [{key: spot, operator: Exists}]\n";

  private final Path outside;
  private final Workspace project;

  StrangersChartIT(@TempDir Path folder) {
    outside = folder;
    project = Installer.withHabits(folder.resolve("project"));
  }

  private Run compile(Installer installer, String values) {
    return project.region("eu", installer.install(project, "habits", values) + SPOT).compile();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "server: {password: CANARY}",
        "components: {x: CANARY}",
        "server: {nodeSelector: CANARY}",
        "workers: [{name: 'CANARY: [x'}]"
      })
  void helmsErrorsShowThePlaceAndNoValue(String values) {
    Run run =
        compile(Installer.HELM_UPGRADE, values).isRefused("helm-failed").says("habits/templates/");

    assertThat(run.err() + run.out()).doesNotContain("CANARY");
  }

  @Test
  void aMessageThatIsTheChartsOwnTextIsShown() {
    project.write(
        "vendor/habits/templates/need.yaml",
        "{{ required \"set a domain first\" .Values.domain }}");

    compile(Installer.FLUX, "agent: {}").isRefused("helm-failed").says("set a domain first");
  }

  @ParameterizedTest
  @ValueSource(strings = {"$ref", "\\u0024ref", "$schema"})
  void noSchemaIsFetched(String keyword) throws IOException {
    AtomicInteger requests = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.sendResponseHeaders(404, -1);
          exchange.close();
        });
    server.start();
    try {
      project.write(
          "vendor/habits/charts/store/values.schema.json",
          "{\"%s\": \"http://127.0.0.1:%d/schema.json\"}"
              .formatted(keyword, server.getAddress().getPort()));

      compile(Installer.FLUX, "agent: {}").succeeds();
      assertThat(requests).hasValue(0);

      Programs.command("helm", "template", "vendor/habits").in(project.root()).run();
      assertThat(requests).as("requests of a plain `helm template`").hasPositiveValue();
    } finally {
      server.stop(0);
    }
  }

  @Test
  void nothingOutsideTheProjectIsRead() throws IOException {
    Path secret = Files.writeString(outside.resolve("secret.yaml"), "a: b");
    String app = "apps: {demo: {chart: %s, values: [%s]}}";
    project
        .region("eu", app.formatted("vendor/habits", "../secret.yaml"))
        .compile()
        .isRefused("outside-project");
    project.region("eu", app.formatted("..", "")).compile().isRefused("outside-project");

    project.write(
        "wrapper/Chart.yaml",
        "{name: w, version: 1.0.0, dependencies: [{name: x, repository: 'file://../..'}]}");
    project.region("eu", app.formatted("wrapper", "")).compile().isRefused("outside-project");

    Files.createSymbolicLink(project.root().resolve("vendor/habits/files"), secret);
    compile(Installer.FLUX, "agent: {}").isRefused("outside-project");
  }

  @Test
  void aPostRendererCannotNameAFile() {
    String release =
        Route.helmRelease(
            "habits",
            "postRenderers: [{kustomize: {resources: [/absent], transformers: [/absent]}}]");

    project
        .base("demo", release)
        .region("eu", "vendoredCharts: vendor\n" + Route.APP)
        .compile()
        .succeeds();
  }

  @Test
  void aNameIsNeverTakenForAnOption() {
    String release =
        Route.helmRelease("habits", "releaseName: --output-dir=" + outside.resolve("o"));

    project
        .base("demo", release)
        .region("eu", "vendoredCharts: vendor\n" + Route.APP)
        .compile()
        .isRefused("helm-failed");

    assertThat(outside.resolve("o")).doesNotExist();
  }

  @Test
  void aTemplateThatNeverEndsIsStopped() {
    project.write(
        "vendor/habits/templates/loop.yaml",
        "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}");

    project.env("BERTH_HELM_TIMEOUT", "1");

    assertThat(compile(Installer.FLUX, "agent: {}").codes()).containsExactly("timed-out");
  }

  @Test
  void withoutHelmThePrintedWayOutLeavesItUnproved() {
    project.env("PATH", "");
    Run run = compile(Installer.FLUX, "agent: {}");
    assertThat(run.codes()).containsExactly("missing-program");

    String hint =
        "namespace: demo, releases: {demo: {" + Remedies.field(run, "render").strip() + "}}";
    project.region(
        "eu",
        "vendoredCharts: vendor\n"
            + Route.APP.replace("namespace: demo", hint)
            + "pools: {a: {labels: {a: b}}}");

    assertThat(project.compile().succeeds().out()).contains("Unproved: 1;");
  }
}
