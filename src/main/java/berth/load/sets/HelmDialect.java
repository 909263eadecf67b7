package berth.load.sets;

import berth.diagnostic.Failure;
import berth.load.sets.Templates.Use;
import berth.yaml.Node;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Rewords one of Argo CD's Go templates so that Helm gives the same result. The two differ in a few
 * functions, and Helm always runs with {@code missingkey=zero}.
 */
final class HelmDialect {
  private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|'(?:[^'\\\\]|\\\\.)*'";
  private static final String COMMENT = "/\\*.*?\\*/";
  private static final Pattern ACTION =
      Pattern.compile("(?s)\\{\\{(?:" + QUOTED + "|" + COMMENT + "|[^\"`'])*?\\}\\}");

  /** Text, numbers and the fields of a call's result are matched only to be passed over. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)"
              + QUOTED
              + "|"
              + COMMENT
              + "|\\d[\\w.]*|\\)(?:\\.\\w+)+"
              + "|(?P<index>index\\s+)?(?P<base>\\$\\w*)?(?P<fields>(?:\\.[\\pL_][\\pL\\w]*)+)"
              + "|\\$\\w*"
              + "|slugify\\b(?:\\s+(?P<length>\\d{1,3})(?:\\s+(?P<smart>true|false))?\\b)?"
              + "|\\w+");

  private static final Pattern NOT_IN_ARGO_CD =
      Pattern.compile(
          "env|expandenv|getHostByName|lookup|include|tpl|required|(to|from|mustTo)Toml"
              + "|toYamlPretty|mustToYaml|fromJsonArray");

  /** These read the clock, the time zone or a random source, or share names between templates. */
  private static final Pattern NOT_REPRODUCIBLE =
      Pattern.compile(
          "now|ago|date|date_?[iI]n_?[zZ]one|htmlDate\\w*|(must)?[tT]oDate|durationRound|rand[A-Z]\\w*"
              + "|uuidv4|shuffle|gen[A-Z]\\w*|bcrypt|htpasswd|encryptAES|define|block|template");

  private static final Set<String> BRANCHING = Set.of("if", "with", "range", "and", "or");

  private static final String DEFINITIONS =
      """
      {{- define "normalize" }}
        {{- regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}
      {{- end }}
      {{- define "slug" }}{{ regexReplaceAll "[-.]+" . "-" | trimAll "-" }}{{ end }}
      {{- define "require" }}
        {{- $value := first . }}
        {{- range rest . }}
          {{- if kindIs "map" $value }}
            {{- if not (hasKey $value .) }}
              {{- fail (printf "missing parameter <%s>" (join "." (rest $))) }}
            {{- end }}
            {{- $value = get $value . }}
          {{- end }}
        {{- end }}
      {{- end }}
      """;
  private static final String SLUG_AT_A_WORD =
      """
      {{- define "%s" }}
        {{- $slug := include "normalize" . | include "slug" }}
        {{- $length := %d }}
        {{- if and $length (gt (len $slug) $length) }}
          {{- regexReplaceAll "-[^-]*$" (trunc (add1 $length | int) $slug) "" | trunc $length }}
        {{- else }}{{ $slug }}{{ end }}
      {{- end }}
      """;
  private static final String SLUG_ANYWHERE =
      """
      {{- define "%s" }}{{ include "normalize" . | trunc %d | include "slug" }}{{ end }}
      """;

  private final SetSpec set;
  private final String missingKey;
  private final Set<String> definitions = new LinkedHashSet<>(List.of(DEFINITIONS));

  HelmDialect(SetSpec set) {
    this.set = set;
    String last = "default";
    for (String option : set.get("goTemplateOptions").texts()) {
      if (!option.matches("missingkey=(default|invalid|zero|error)")) {
        throw set.refusal("`" + option + "` is no option of Go templates");
      }
      last = StringUtils.substringAfter(option, '=');
    }
    this.missingKey = last;
  }

  /** The named templates that the translations so far include. */
  String definitions() {
    return String.join("", definitions);
  }

  String translate(String template, Set<String> stringMaps) {
    return replace(
        ACTION,
        template,
        action ->
            replace(
                TOKEN,
                action.group(),
                token ->
                    token.group("fields") == null
                        ? word(token, action.group())
                        : fields(token, stringMaps)));
  }

  Failure noSuchFunction(String name) {
    return set.refusal("its templates have no function `" + name + "`");
  }

  private String word(Matcher token, String action) {
    String word = token.group();
    if (NOT_IN_ARGO_CD.matches(word)) {
      throw noSuchFunction(word);
    }
    boolean unordered = word.matches("keys|values") && !action.contains("sortAlpha");
    if (unordered || NOT_REPRODUCIBLE.matches(word)) {
      throw new Unexpandable(
          "a Go template uses `" + word + "`, whose result in Argo CD berth cannot reproduce");
    }
    if (word.matches("(?s)slugify\\b.*")) {
      int length = NumberUtils.toInt(token.group("length"), 50);
      boolean smart = !"false".equals(token.group("smart"));
      String name = "slugify-" + length + "-" + smart;
      definitions.add((smart ? SLUG_AT_A_WORD : SLUG_ANYWHERE).formatted(name, length));
      return "include \"" + name + "\"";
    }
    return switch (word) {
      case "normalize" -> "include \"normalize\"";
      // Helm's own reads only maps.
      case "fromJson" -> "mustFromJson";
      default -> word;
    };
  }

  private String fields(Matcher token, Set<String> stringMaps) {
    String base = Objects.toString(token.group("base"), "");
    String path = token.group("fields");
    List<String> keys = List.of(StringUtils.split(path, '.'));
    String call = token.group("index") == null ? "" : stringMaps.contains(path) ? "get " : "index ";
    if (missingKey.equals("error")) {
      return "%s(or (include \"require\" (list %s \"%s\")) %s)"
          .formatted(call, base.isEmpty() ? "." : base, String.join("\" \"", keys), base + path);
    }
    if (missingKey.equals("zero")) {
      String parent = StringUtils.substringBeforeLast(path, ".");
      return stringMaps.contains(parent)
          ? "%s(get %s \"%s\")".formatted(call, base + parent, keys.get(keys.size() - 1))
          : call + base + path;
    }
    // In parentheses, a field of what is missing is missing too, and no error.
    return call + "(".repeat(keys.size()) + base + "." + String.join(").", keys) + ")";
  }

  /** Whether every field that the template reads is among the parameters. */
  static boolean readsOnlyWhatIsGiven(Use use) {
    boolean given = true;
    boolean branches = false;
    for (Matcher action = ACTION.matcher(use.text()); action.find(); ) {
      for (Matcher token = TOKEN.matcher(action.group()); token.find(); ) {
        branches |= BRANCHING.contains(token.group());
        Node value = use.parameters().values();
        for (String key : StringUtils.split(Objects.toString(token.group("fields"), ""), '.')) {
          value = value.get(key);
        }
        given &= !(value instanceof Node.Missing);
      }
    }
    if (branches && !given) {
      throw new Unexpandable(
          "berth cannot tell which generator of a matrix fills a template under `values`");
    }
    return given;
  }

  private static String replace(Pattern pattern, String text, Function<Matcher, String> change) {
    StringBuilder changed = new StringBuilder();
    int done = 0;
    for (Matcher found = pattern.matcher(text); found.find(); done = found.end()) {
      changed.append(text, done, found.start()).append(change.apply(found));
    }
    return changed.append(text, done, text.length()).toString();
  }
}
