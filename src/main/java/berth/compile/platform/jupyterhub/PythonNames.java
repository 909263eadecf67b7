package berth.compile.platform.jupyterhub;

import berth.compile.platform.jupyterhub.PythonCode.Sort;
import berth.compile.platform.jupyterhub.PythonCode.Statement;
import berth.compile.platform.jupyterhub.PythonCode.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Where the names of a hub's Python config come from. All of it runs in one namespace. In doubt, a
 * statement is taken to define a name.
 */
final class PythonNames {
  /** The config object, which every statement sets something on. */
  static final String CONFIG = "c";

  private static final Set<String> KEYWORDS =
      Set.of(
          "if",
          "elif",
          "else",
          "for",
          "while",
          "try",
          "except",
          "finally",
          "with",
          "as",
          "return",
          "raise",
          "await",
          "async",
          "not",
          "and",
          "or",
          "is",
          "pass",
          "break",
          "continue",
          "del",
          "True",
          "False",
          "None",
          "print");

  private final Map<String, List<Statement>> definitions = new HashMap<>();
  private final Map<String, Set<String>> imports = new HashMap<>();

  PythonNames(List<Statement> statements) {
    for (Statement statement : statements) {
      definedBy(statement)
          .forEach(
              name -> definitions.computeIfAbsent(name, k -> new ArrayList<>()).add(statement));
      statement.lines().stream().filter(PythonNames::isImport).forEach(this::readImport);
    }
    definitions.remove(CONFIG);
  }

  static boolean isImport(List<Token> line) {
    return line.get(0).is("import") || line.get(0).is("from");
  }

  /**
   * A function or a class defines its name alone; a line such as {@code a.append(b)} adds to one.
   */
  private static Set<String> definedBy(Statement statement) {
    Set<String> names = new HashSet<>();
    for (List<Token> line : statement.lines()) {
      int keyword = line.get(0).is("async") && line.size() > 1 ? 1 : 0;
      if (line.get(keyword).is("def") || line.get(keyword).is("class")) {
        line.stream().skip(keyword + 1L).limit(1).forEach(name -> names.add(name.text()));
        if (isDefinition(statement)) {
          return names;
        }
      } else if (!isImport(line) && !line.get(0).is("@")) {
        line.stream()
            .takeWhile(token -> !token.is("=") && !token.is("(") && !token.is("in"))
            .filter(token -> token.sort() == Sort.NAME && !KEYWORDS.contains(token.text()))
            .forEach(name -> names.add(name.text()));
      }
    }
    return names;
  }

  private static boolean isDefinition(Statement statement) {
    return Stream.of("def", "class", "async", "@").anyMatch(statement.lines().get(0).get(0)::is);
  }

  /** Notes {@code import a.b as c, d} or {@code from a import (b as c, d)}. */
  private void readImport(List<Token> line) {
    String written = line.stream().map(Token::text).collect(Collectors.joining(" "));
    String clean = written.replace(" . ", ".").replace("(", "").replace(")", "");
    String from =
        StringUtils.defaultString(StringUtils.substringBetween(clean, "from ", " import "));
    for (String item :
        StringUtils.split(StringUtils.substringAfter(" " + clean, " import "), ',')) {
      String[] words = StringUtils.split(item);
      if (words.length > 0) {
        imports
            .computeIfAbsent(
                StringUtils.substringBefore(words[words.length - 1], '.'), k -> new HashSet<>())
            .add(from.isEmpty() ? words[0] : from + "." + words[0]);
      }
    }
  }

  /** The dotted names that a token may have been imported as; {@code *} is a name too. */
  Set<String> importsOf(String name) {
    return imports.getOrDefault(name, Set.of());
  }

  /** The lines of these statements, and of all that define a name which they use, and so on. */
  List<List<Token>> reachedFrom(List<Statement> roots) {
    List<List<Token>> lines = new ArrayList<>();
    Set<Statement> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<String> followed = new HashSet<>();
    Deque<Statement> waiting = new ArrayDeque<>(roots);
    while (!waiting.isEmpty()) {
      Statement statement = waiting.remove();
      if (seen.add(statement)) {
        lines.addAll(statement.lines());
        statement
            .tokens()
            .filter(token -> token.sort() == Sort.NAME && followed.add(token.text()))
            .forEach(name -> waiting.addAll(definitions.getOrDefault(name.text(), List.of())));
      }
    }
    lines.removeIf(PythonNames::isImport);
    return lines;
  }
}
