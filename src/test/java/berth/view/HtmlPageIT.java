package berth.view;

import static berth.testing.CapacitySamples.asking;
import static berth.testing.CapacitySamples.pods;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Await;
import berth.testbed.Browser;
import berth.testbed.Programs;
import berth.testing.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page as a reader meets it, in Chromium. */
class HtmlPageIT {
  private static final String EU =
      """
      apps: {shop: {base: bases/shop}}
      pools:
        big:
          labels: {pool: big}
          allocatable: {cpu: 8, memory: 16Gi}
          maxNodes: 5
        gpu:
          labels: {pool: gpu}
          taints: [{key: gpu, effect: NoSchedule}]
      rules:
        - {name: fallback, match: {names: [web]}, nodeSelector: {pool: gpu}, priority: -1}
        - {name: web-on-big, match: {names: [web]}, pools: [big]}
      """;

  private static Browser browser;
  private final Workspace project;

  HtmlPageIT(@TempDir Path root) {
    String secret = "hostname: CANARY, ";
    project =
        new Workspace(root)
            .base(
                "shop",
                pods("Deployment", "web", secret + asking("requests: {cpu: 1, memory: 4Gi}")),
                pods(
                    "DaemonSet",
                    "logs",
                    "tolerations: [{operator: Exists}], " + asking("requests: {memory: 2Gi}")))
            .base(
                "odd",
                pods("Deployment", "lost", secret + "nodeSelector: {disk: tape}, " + asking("")))
            .region("eu", EU);
  }

  @BeforeAll
  static void start() {
    browser = new Browser();
  }

  @AfterAll
  static void stop() {
    browser.close();
  }

  @BeforeEach
  void useADesktop() {
    browser.emulate(1280, "light");
  }

  @AfterEach
  void nothingFailedAndNothingWasFetched() {
    assertThat(browser.complaints()).isEmpty();
    assertThat(browser.evaluate("performance.getEntriesByType('resource')")).isEmpty();
  }

  private void open(int status, String command) {
    Workspace.Run run = project.run((command + " --format html").split(" ", -1));
    assertThat(run.status()).as(run.err()).isEqualTo(status);
    assertThat(run.out()).doesNotContain("CANARY");
    browser.open(project.write("page.html", run.out()).root().resolve("page.html"));
  }

  private void addAStrandedWorkload() {
    project.region("us", "apps: {odd: {base: bases/odd}}\npools: {small: {labels: {disk: ssd}}}");
  }

  private void commit() {
    for (String command :
        List.of(
            "init -q", "add .", "-c user.name=T -c user.email=t@example.test commit -qm Start")) {
      Programs.command("git", (Object[]) command.split(" ", -1)).in(project.root()).output();
    }
  }

  @Test
  void itOpensOnTheProblemsAndTheRegionsThatHaveThem() {
    addAStrandedWorkload();
    open(1, "explain");
    assertThat(browser.texts("h2")).containsExactly("Problems", "Regions");
    assertThat(browser.texts("details[open]"))
        .singleElement()
        .asString()
        .contains("error", "Deployment/lost", "Fix");
    assertThat(browser.texts("tbody tr"))
        .containsExactly("us ✕ 1 error ✕ no pool: 1 1 1", "eu none ✓ has a pool: 2 1 2");
    browser.click("Deployment/lost");
    assertThat(browser.texts("h2")).startsWith("Problems").endsWith("Pools that refuse it");
  }

  @Test
  void policiesThatCannotBeReadStillGiveAPage() {
    project.write("policies/eu.yaml", "spec: [");
    open(1, "explain");
    assertThat(browser.texts("details[open]"))
        .singleElement()
        .asString()
        .contains("policies/eu.yaml:1");
    assertThat(browser.texts("main").get(0)).doesNotContain("no problems");
  }

  @Test
  void aRegionShowsHowFullEachWorkloadMakesANode() {
    open(0, "explain");
    browser.click("eu");
    assertThat(browser.texts("h3")).containsExactly("big", "gpu");
    assertThat(browser.texts("tbody tr").get(0))
        .isEqualTo(
            "Deployment/web app shop ✓ yes memory 25% 4Gi of 16Gi 3 a node 15 in the pool limited"
                + " by memory");
    assertThat(
            browser
                .evaluate(
                    "[...document.querySelector('.bar').children].map(one =>"
                        + " one.style.width).join()")
                .asText())
        .isEqualTo("12.5%,25%,50%");
    browser.click("By workload");
    assertThat(browser.texts("tbody tr"))
        .containsExactlyInAnyOrder(
            "Deployment/web ✓ has a pool big ×3", "DaemonSet/logs ✓ has a pool big gpu");
  }

  @Test
  void aWorkloadShowsItsValuesAndWhyPoolsRefuseIt() {
    open(0, "explain eu shop web");
    String refusal = project.explain("eu", "shop", "web").at("/reasons/gpu").asText();
    assertThat(browser.texts("h1")).containsExactly("Deployment/web");
    assertThat(browser.texts("tbody tr"))
        .contains("gpu " + refusal.replace("; ", " "))
        .anySatisfy(
            row ->
                assertThat(row)
                    .contains("pool=big", "in effect", "rule web-on-big", "policies/eu.yaml:16"))
        .anySatisfy(
            row -> assertThat(row).contains("pool=gpu", "set aside a higher priority wins"));
  }

  @Test
  void theKeyboardReachesEverything() {
    open(0, "explain");
    browser.press(Browser.TAB + Browser.ENTER);
    browser.press("j" + Browser.ENTER);
    assertThat(browser.texts("h1")).containsExactly("eu");
    browser.press("/WEB-on-big shop");
    assertThat(browser.texts("tbody th")).containsExactly("Deployment/web app shop");
    browser.press(Browser.ESCAPE);
    assertThat(browser.texts("h1")).containsExactly("eu");
    browser.press("/logs" + Browser.DOWN + Browser.ENTER);
    assertThat(browser.texts("h1")).containsExactly("DaemonSet/logs");
    browser.evaluate("history.back()");
    assertThat(browser.texts("h1")).containsExactly("1 result for “logs”");
  }

  @Test
  void longListsAreShownInSteps() {
    project
        .base(
            "many",
            IntStream.range(0, 130)
                .mapToObj(i -> pods("Deployment", "job-" + i, asking("")))
                .toArray(String[]::new))
        .region("us", "apps: {many: {base: bases/many}}");
    open(0, "explain");
    browser.click("us");
    browser.click("Show more (30 left)");
    assertThat(browser.texts("tbody tr")).hasSize(130).doesNotHaveDuplicates();
  }

  @Test
  void theThemeFollowsTheSystemAndTheButton() {
    String background = "getComputedStyle(document.body).backgroundColor";
    open(0, "explain");
    String light = browser.evaluate(background).asText();
    browser.emulate(1280, "dark");
    Await.until(
        "the dark theme",
        () -> browser.evaluate(background).asText(),
        colour -> !colour.equals(light));
    browser.click("Light theme");
    assertThat(browser.evaluate(background).asText()).isEqualTo(light);
  }

  @Test
  void noViewIsWiderThanAPhone() {
    addAStrandedWorkload();
    browser.emulate(360, "dark");
    open(1, "explain");
    for (String view :
        List.of(
            "fleet",
            "region=eu",
            "region=eu&by=workload",
            "region=eu&app=shop&workload=Deployment/web",
            "search=e")) {
      browser.evaluate("location.hash = '" + view + "'");
      assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
          .as(view)
          .isLessThanOrEqualTo(360);
    }
  }

  @Test
  void usersTextStaysText() {
    String name = "</script><b id=made>&amp; ${data} #?%";
    commit();
    project.base(
        "shop",
        pods("Deployment", "web", asking("")),
        pods("Deployment", "\"" + name + "\\u202e\"", asking("")));
    for (String command : List.of("explain", "diff --from HEAD")) {
      open(0, command);
      browser.press("/made");
      assertThat(browser.evaluate("document.getElementById('made')").isNull()).isTrue();
      browser.press(Browser.ENTER);
      assertThat(browser.texts("h1")).containsExactly("Deployment/" + name + "\\u202e");
    }
  }

  @Test
  void aDiffShowsItsAlertsFirst() {
    project.region("us", "apps: {odd: {base: bases/odd}, shop: {base: bases/shop}}");
    commit();
    project.region("us", "apps: {shop: {base: bases/shop}}\nnodeSelector: {zone: a}");
    open(0, "diff --from HEAD");
    assertThat(browser.texts("h2"))
        .containsExactly("Problems", "Before you merge", "Changes", "Regions after the change");
    List<String> changes = browser.texts("article");
    assertThat(changes.get(0)).contains("alert overlay odd (removed)", "In us");
    assertThat(changes.get(1)).contains("+ gains nodeSelector zone=a", "rolls");
    browser.click("eu");
    assertThat(browser.texts("article")).isEmpty();
  }

  @Test
  void aDiffWithErrorsShowsThemAndTheFleet() {
    commit();
    addAStrandedWorkload();
    open(1, "diff --from HEAD");
    assertThat(browser.texts(".lead"))
        .containsExactly("Nothing was compared, because of the errors.");
    assertThat(browser.texts("h2")).containsExactly("Problems", "Regions");
  }
}
