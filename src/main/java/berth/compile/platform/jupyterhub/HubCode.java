package berth.compile.platform.jupyterhub;

import berth.compile.platform.jupyterhub.PythonCode.Sort;
import berth.compile.platform.jupyterhub.PythonCode.Statement;
import berth.compile.platform.jupyterhub.PythonCode.Token;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The operator's own Python in a hub's values, and whether it can change where user pods run.
 *
 * <p>Most hubs have a spawner subclass, a pod hook or a filter on their profiles, and few of those
 * touch placement. To do so, code has to name a field of placement, or else to rely on code or data
 * that is out of sight. The code may be a Secret's, so answers hold only berth's own words.
 */
final class HubCode {
  static final String PROFILES = "profile_list";
  static final String SPAWNER_CLASS = "spawner_class";

  /** As traits, as attributes of a pod and as keys of its manifest. */
  private static final List<String> PLACEMENT =
      words(
          "tolerations node_selector nodeSelector node_affinity_required node_affinity_preferred"
              + " pod_affinity_required pod_anti_affinity_required affinity extra_pod_config"
              + " node_name nodeName runtime_class_name runtimeClassName mem_guarantee"
              + " cpu_guarantee extra_resource_guarantees extra_resource_limits"
              + " extra_container_config mem_limit cpu_limit");

  /** In a spawner's code these make or size a pod, or set a field without naming it. */
  private static final List<String> POD_MAKING =
      words("resources make_pod V1Pod V1PodSpec setattr set_trait");

  private static final List<String> RUNNING_TEXT =
      words("exec eval load_subconfig import_module import_item __import__ run_path");

  /** Traits whose value can set any other trait. */
  private static final List<String> OVERRIDES = List.of(PROFILES, GroupOverrides.TRAIT);

  /** Traits whose value gets the spawner or its pod, or adds to the pod. */
  private static final List<String> HOOKS =
      words(
          SPAWNER_CLASS
              + " modify_pod_hook pre_spawn_hook auth_state_hook apply_user_options"
              + " extra_containers init_containers");

  /** Modules that place no pod, and bring in no data. */
  private static final List<String> INERT =
      words(
          "asyncio base64 collections contextlib copy dataclasses datetime enum escapism functools"
              + " hashlib hmac inspect itertools logging math operator random re secrets shlex"
              + " string sys textwrap time typing urllib.parse uuid warnings jupyterhub"
              + " jupyterhub_fancy_profiles kubespawner kubernetes.client.models"
              + " kubernetes_asyncio.client.models oauthenticator tornado.gen tornado.log"
              + " tornado.web traitlets z2jh");

  /** Modules that place no pod, but can bring in a profile that does. */
  private static final List<String> READING =
      words(
          "aiohttp http httpx json jwt kubernetes kubernetes_asyncio os pathlib requests ruamel"
              + " tornado urllib yaml");

  private final HubValues values;
  private final Map<String, List<Statement>> byValue = new LinkedHashMap<>();
  private final Map<String, List<Statement>> byWord = new HashMap<>();
  private final List<Statement> statements = new ArrayList<>();
  private final List<String> mountedModules = new ArrayList<>();
  private final PythonNames names;
  private boolean encoded;

  HubCode(HubValues values) {
    this.values = values;
    Node config = values.get("hub.extraConfig");
    read("hub.extraConfig", config.text());
    config.fields().values().forEach(code -> read("hub.extraConfig", code.text()));
    values.get("hub.extraFiles").fields().forEach(this::readFile);
    this.names = new PythonNames(statements);
  }

  private static List<String> words(String text) {
    return List.of(StringUtils.split(text));
  }

  private void readFile(String key, Node file) {
    String path = file.get("mountPath").textOr(key);
    if (path.endsWith(".py")) {
      read("hub.extraFiles", file.get("stringData").text());
      mountedModules.add(path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf('.')));
      encoded |= file.get("binaryData").isPresent();
    }
  }

  private void read(String value, String code) {
    List<Statement> more = PythonCode.statements(code);
    byValue.computeIfAbsent(value, key -> new ArrayList<>()).addAll(more);
    statements.addAll(more);
    for (Statement statement : more) {
      statement
          .tokens()
          .flatMap(token -> token.words().stream())
          .distinct()
          .forEach(word -> byWord.computeIfAbsent(word, key -> new ArrayList<>()).add(statement));
    }
  }

  boolean mentions(String word) {
    return !mentioning(word).isEmpty();
  }

  /** Whether it may give user pods other requests than the values do, lower ones included. */
  boolean maySizePods() {
    if (statements.isEmpty()) {
      return false;
    }
    return SpawnedSpec.AMOUNTS.stream().anyMatch(this::mentions)
        || Stream.of(Spawner.LIMITS, Spawner.GUARANTEES, Spawner.CONTAINER_CONFIG)
            .anyMatch(this::mentions)
        || (mentions("resources")
            && HOOKS.stream()
                .flatMap(hook -> names.reachedFrom(mentioning(hook)).stream())
                .anyMatch(line -> firstOf(List.of("resources"), line.stream()).isPresent()));
  }

  /** Why the user servers may differ from the plan, if they may. */
  Optional<String> doubt() {
    if (statements.isEmpty() && !encoded) {
      return Optional.empty();
    }
    for (Map.Entry<String, List<Statement>> value : byValue.entrySet()) {
      Optional<String> field =
          firstOf(PLACEMENT, value.getValue().stream().flatMap(Statement::tokens));
      if (field.isPresent()) {
        return Optional.of("`" + value.getKey() + "` mentions `" + field.get() + "`");
      }
    }
    if (encoded || runsOtherCode()) {
      return Optional.of("the hub's Python config runs code that berth cannot read");
    }
    return Stream.concat(OVERRIDES.stream(), HOOKS.stream())
        .flatMap(trait -> doubtAbout(trait).map(why -> "the hub's `" + trait + "` " + why).stream())
        .findFirst();
  }

  /** Whether the code picks a spawner that it does not derive from KubeSpawner in plain sight. */
  boolean picksUnknownSpawner() {
    List<List<Token>> lines = names.reachedFrom(mentioning(SPAWNER_CLASS));
    return !lines.isEmpty()
        && lines.stream()
            .flatMap(List::stream)
            .noneMatch(
                token ->
                    (token.is("KubeSpawner") && token.sort() == Sort.NAME)
                        || isKubeSpawner(token.text())
                        || names.importsOf(token.text()).stream().anyMatch(HubCode::isKubeSpawner));
  }

  /** For a class as {@code spawner_class} or an import names it. */
  static boolean isKubeSpawner(String name) {
    return Set.of("kubespawner", "kubespawner.KubeSpawner", "kubespawner.spawner.KubeSpawner")
        .contains(name);
  }

  private boolean runsOtherCode() {
    return names.importsOf("*").stream().anyMatch(this::isUnknown)
        || statements.stream()
            .flatMap(Statement::tokens)
            .anyMatch(token -> RUNNING_TEXT.stream().anyMatch(token::is))
        || statements.stream()
            .flatMap(statement -> statement.lines().stream())
            .anyMatch(line -> passesConfig(line) && uses(List.of(line), this::isUnknown));
  }

  /** As in {@code setup(c)}. */
  private static boolean passesConfig(List<Token> line) {
    for (int i = 1; i + 1 < line.size(); i++) {
      if (line.get(i).is(PythonNames.CONFIG)
          && (line.get(i + 1).is(")") || line.get(i + 1).is(","))) {
        return true;
      }
    }
    return false;
  }

  private Optional<String> doubtAbout(String trait) {
    List<List<Token>> lines = names.reachedFrom(mentioning(trait));
    if (uses(lines, this::isUnknown)) {
      return Optional.of("uses a module that berth cannot see into");
    } else if (OVERRIDES.contains(trait) && readsOverrides(lines)) {
      return Optional.of("is made from data that berth does not follow");
    }
    return firstOf(POD_MAKING, lines.stream().flatMap(List::stream))
        .map(word -> "has code that mentions `" + word + "`");
  }

  private boolean readsOverrides(List<List<Token>> lines) {
    return uses(lines, module -> !isAmong(INERT, module) && isAmong(READING, module))
        || lines.stream().flatMap(List::stream).anyMatch(token -> token.is("open"))
        || lines.stream().anyMatch(this::readsPlacementFromValues);
  }

  /** The chart's {@code get_config} reads any of its values, mostly under {@code custom}. */
  private boolean readsPlacementFromValues(List<Token> line) {
    for (int i = 0; i + 2 < line.size(); i++) {
      if (line.get(i).is("get_config")) {
        Token key = line.get(i + 2);
        boolean literal = key.sort() == Sort.STRING && key.text().matches("\\w[-\\w.]*\\w");
        String path = literal ? key.text() : "custom";
        Token read = new Token(Sort.STRING, String.valueOf(values.get(path).value()));
        if (!path.equals("singleuser.profileList")
            && firstOf(PLACEMENT, Stream.of(read)).isPresent()) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean uses(List<List<Token>> lines, Predicate<String> module) {
    return lines.stream()
        .flatMap(List::stream)
        .filter(token -> token.sort() == Sort.NAME)
        .anyMatch(name -> names.importsOf(name.text()).stream().anyMatch(module));
  }

  private boolean isUnknown(String module) {
    return !isAmong(INERT, module) && !isAmong(READING, module) && !isAmong(mountedModules, module);
  }

  private static boolean isAmong(List<String> packages, String module) {
    return packages.stream().anyMatch(one -> (module + ".").startsWith(one + "."));
  }

  private List<Statement> mentioning(String word) {
    return byWord.getOrDefault(word, List.of());
  }

  private static Optional<String> firstOf(List<String> words, Stream<Token> tokens) {
    return tokens.flatMap(token -> token.words().stream()).filter(words::contains).findFirst();
  }
}
