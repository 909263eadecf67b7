package berth.model.policy;

import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Diagnostics;
import berth.diagnostic.Source;
import berth.testing.Workspace;
import berth.testing.Yaml;
import berth.yaml.YamlReader;
import berth.yaml.shape.Place;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The JSON Schema, under an independent validator, against berth's own reader. */
class SchemaTest {
  private static final Workspace REPOSITORY = new Workspace(Path.of("").toAbsolutePath());
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
          .getSchema(Yaml.tree(PolicyShapes.jsonSchema()));

  /** The fields that the repository's own policies lack. */
  private static final String MORE =
      """
      apiVersion: berth/v1
      kind: Policy
      metadata: {name: more, annotations: {note: any text}}
      spec:
        regionSelector: {matchExpressions: [{key: tier, operator: In, values: [prod]}]}
        extendedResourceToleration: true
        recreate: {kinds: [Job]}
        onyxia: {mode: choice, roles: {vip: {mode: locked}}}
        sync: {argocd: {repoURL: "https://git.example/x", destination: {name: eu}, prune: true}}
        tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 5, preference: {matchExpressions: [{key: a, operator: Exists}]}}
        prePuller: {gate: {taintEffect: NoExecute}, alsoTolerated: [{names: [cni], keys: [a]}]}
      """;

  private static List<JsonNode> policies() {
    return Stream.concat(REPOSITORY.files("policies").values().stream(), Stream.of(MORE))
        .flatMap(text -> Yaml.documents(text).stream())
        .toList();
  }

  @Test
  void theCommittedCopyIsFresh() {
    assertThat(REPOSITORY.read("docs/policy.schema.json"))
        .withFailMessage("Run: bin/berth schema >docs/policy.schema.json")
        .isEqualTo(REPOSITORY.run("schema").succeeds().out());
  }

  @Test
  void bothAcceptTheRepositorysPolicies() {
    assertThat(policies())
        .hasSizeGreaterThan(3)
        .allSatisfy(
            policy -> {
              assertThat(SCHEMA.validate(policy)).isEmpty();
              assertThat(readerAccepts(policy, policy)).isTrue();
            });
  }

  @Test
  void anEditorNeverMarksWhatTheReaderAccepts() {
    List<String> marked = new ArrayList<>();
    for (JsonNode policy : policies()) {
      for (JsonNode changed :
          changes(
              policy,
              "[null, '', word, 'on', 'true', '7', 7, -1, 1.5, false, [], {}, [word], {a: b}]",
              true)) {
        if (readerAccepts(policy, changed) && !SCHEMA.validate(changed).isEmpty()) {
          marked.add(SCHEMA.validate(changed).toString());
        }
      }
    }
    assertThat(marked).isEmpty();
  }

  /** Conditions between fields, and a pattern on an unquoted number, are the reader's alone. */
  @Test
  void bothFindTheSameFaultsInSingleValues() {
    int faults = 0;
    List<String> missed = new ArrayList<>();
    for (JsonNode policy : policies()) {
      for (JsonNode changed :
          changes(policy, "['Not a name!', \"a\\nb\", [[]], [null], {unknown field: x}]", false)) {
        boolean accepted = readerAccepts(policy, changed);
        faults += accepted ? 0 : 1;
        if (accepted != SCHEMA.validate(changed).isEmpty()) {
          missed.add(changed.toString());
        }
      }
    }
    assertThat(missed).isEmpty();
    assertThat(faults).isGreaterThan(500);
  }

  private static boolean readerAccepts(JsonNode original, JsonNode policy) {
    Diagnostics found = new Diagnostics();
    PolicyShapes.document(original.get("kind").asText())
        .check(
            YamlReader.document(Source.file("policy", policy.toString())), Place.document(found));
    return !found.hasErrors();
  }

  /**
   * The policy with each value in turn replaced by each of these, or removed; and with stray keys.
   */
  private static List<JsonNode> changes(JsonNode policy, String replacements, boolean removing) {
    List<JsonNode> changed = new ArrayList<>();
    visit(
        policy,
        JsonPointer.empty(),
        place -> {
          for (JsonNode value : Yaml.parse(replacements)) {
            JsonNode copy = policy.deepCopy();
            if (copy.at(place.head()) instanceof ObjectNode map) {
              map.set(place.last().getMatchingProperty(), value);
            } else {
              ((ArrayNode) copy.at(place.head())).set(place.last().getMatchingIndex(), value);
            }
            changed.add(copy);
          }
          JsonNode copy = policy.deepCopy();
          if (copy.at(place.head()) instanceof ObjectNode map) {
            if (removing) {
              map.remove(place.last().getMatchingProperty());
            } else {
              map.put("stray", "x");
            }
            changed.add(copy);
          }
        });
    return changed;
  }

  private static void visit(JsonNode node, JsonPointer at, Consumer<JsonPointer> visitor) {
    if (!at.matches()) {
      visitor.accept(at);
    }
    node.properties()
        .forEach(field -> visit(field.getValue(), at.appendProperty(field.getKey()), visitor));
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      visit(node.get(i), at.appendIndex(i), visitor);
    }
  }
}
