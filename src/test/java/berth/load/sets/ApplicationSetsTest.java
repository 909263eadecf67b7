package berth.load.sets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.load.sets.ApplicationSets.Expansion;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the controller cannot judge: gaps and limits. */
class ApplicationSetsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {pullRequest: {github: {owner: a}}} | `pullRequest` generator | `apps`
          {matrix: {generators: [{clusters: {}}, {plugin: {}}]}} | `plugin` generator | `apps`
          {clusters: {selector: {matchLabels: {env: prod}}}} | selects clusters | `spec.cluster`
          {clusters: {values: {app: "{{metadata.labels.env}}"}}} | `metadata.labels.env` | `spec.cluster`
          {git: {repoURL: "https://me:token@elsewhere/a", files: [{path: a}]}} | of https://elsewhere/a, | `repositories`
          {git: {repoURL: here, files: [{path: ":(icase)a"}]}} | `:(icase)a` | wildcards
          """)
  void namesWhatItCannotExpandAndGoesOn(String generator, String reason, String remedy) {
    Expansion expansion =
        expand(
            "{name: '{{values.app}}', generators: [%s, {list: {elements: [{values: {app: a}}]}}]}"
                .formatted(generator));
    assertThat(names(expansion)).containsExactly("set.a");
    assertThat(expansion.gaps())
        .singleElement()
        .satisfies(
            gap -> assertThat(gap.reason()).contains(reason),
            gap -> assertThat(gap.remedy()).contains(remedy));
  }

  @ParameterizedTest
  @CsvSource({"now | date \"06\",now", "randAlpha 3,randAlpha", "keys . | first,keys"})
  void doesNotGuessWhatChangesFromRunToRun(String action, String function) {
    Expansion expansion =
        expand(
            "{goTemplate: true, name: '{{ %s }}', generators: [{clusters: {}}]}".formatted(action));
    assertThat(expansion.applications()).isEmpty();
    assertThat(expansion.gaps().get(0).reason()).contains("`" + function + "`");
  }

  @ParameterizedTest
  @CsvSource({"env", "expandenv", "getHostByName", "lookup", "tpl"})
  void refusesFunctionsThatReachOutside(String function) {
    assertThatThrownBy(
            () ->
                expand(
                    "{goTemplate: true, name: '{{ .name | %s }}', generators: [{clusters: {}}]}"
                        .formatted(function)))
        .hasMessageContaining("no function `" + function + "`");
  }

  @Test
  void listsTheLocalClusterWhenTheRegionNamesNone() {
    Expansion expansion = expand("{name: '{{name}}', generators: [{clusters: {}}]}");
    assertThat(names(expansion)).containsExactly("set.in-cluster");
    assertThat(expansion.applications().get(0).get("spec", "source").position().line())
        .isEqualTo(5);
  }

  /** As from Argo CD 3.5. */
  @Test
  void fillsTheSecondGeneratorsValuesFromTheFirst() {
    assertThat(
            names(
                expand(
                    """
                    name: "{{values.both}}"
                    generators:
                      - matrix:
                          generators:
                            - list: {elements: [{app: a}]}
                            - clusters: {values: {both: "{{app}}-{{name}}"}}
                    """)))
        .containsExactly("set.a-in-cluster");
  }

  @Test
  void refusesTooManyApplications() {
    String list = IntStream.range(0, 40).mapToObj(i -> "{KEY: n" + i + "}").toList().toString();
    assertThatThrownBy(
            () ->
                expand(
                    "{name: '{{a}}{{b}}', generators: [{matrix: {generators: [{list: {elements: %s}}, {list: {elements: %s}}]}}]}"
                        .formatted(list.replace("KEY", "a"), list.replace("KEY", "b"))))
        .hasMessageContaining("more than 1000 Applications");
  }

  private Expansion expand(String spec) {
    return Sets.expand(Sets.of("set", Sets.parse(spec)), Optional.empty(), folder);
  }

  private static List<String> names(Expansion expansion) {
    return expansion.applications().stream()
        .map(node -> node.get("metadata", "name").text())
        .toList();
  }
}
