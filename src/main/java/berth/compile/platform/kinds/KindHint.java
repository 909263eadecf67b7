package berth.compile.platform.kinds;

import berth.render.Manifest;
import berth.yaml.JsonWriter;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Writes the layout that would place the pods which berth guesses to be in a kind. */
final class KindHint {
  private static final Set<String> FILLERS = Set.of("spec", "template", "podTemplate", "*");
  private static final String EACH_TEMPLATE = ".*.podTemplate.spec";
  private static final int LONGEST_NAME = 50;

  private KindHint() {}

  /** A whole document, for a kind that has none. */
  static String document(Manifest manifest, List<Pointer> podSpecs) {
    List<String> entries =
        entries(podSpecs, podSpecs.stream().map(KindHint::pattern).distinct().count() > 1);
    return String.join(
        "\n",
        "  apiVersion: berth/v1",
        "  kind: WorkloadKind",
        "  metadata: {name: " + manifest.kind().toLowerCase(Locale.ROOT) + "}",
        "  spec: {group: "
            + manifest.group()
            + ", kinds: ["
            + manifest.kind()
            + "], pods: ["
            + String.join(", ", entries)
            + "]}");
  }

  /** Further items for the {@code pods} of a kind's document. */
  static String items(List<Pointer> podSpecs) {
    return "  - " + String.join("\n  - ", entries(podSpecs, true));
  }

  private static List<String> entries(List<Pointer> podSpecs, boolean named) {
    List<String> entries = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (String path : podSpecs.stream().map(KindHint::pattern).distinct().sorted().toList()) {
      String name = named ? nameFor(path, taken) : "";
      // An item without a template of its own runs pods too.
      String place =
          path.endsWith(EACH_TEMPLATE)
              ? quoted(path.substring(0, path.lastIndexOf('*') + 1)) + ", podSpec: podTemplate.spec"
              : quoted(path);
      entries.add("{at: " + place + (name.isEmpty() ? "" : ", name: " + quoted(name)) + "}");
    }
    return entries;
  }

  /** The main pod needs none. */
  private static String nameFor(String path, Set<String> taken) {
    String words =
        Pointer.parse(path).segments().stream()
            .filter(key -> !FILLERS.contains(key))
            .map(key -> key.replaceAll("[^A-Za-z0-9]", ""))
            .filter(key -> !key.isEmpty())
            .reduce("", (outer, inner) -> inner);
    String stem = words.substring(0, Math.min(words.length(), LONGEST_NAME));
    String name = stem;
    for (int number = 2; !taken.add(name); number++) {
      name = (stem.isEmpty() ? "pod" : stem) + "-" + number;
    }
    return name;
  }

  /** As a layout gives the path, with any index made a {@code *}. */
  private static String pattern(Pointer path) {
    Pointer any =
        new Pointer(
            path.segments().stream().map(key -> key.matches("[0-9]+") ? "*" : key).toList());
    return Pointer.parse(any.dotted()).equals(any) ? any.dotted() : any.toString();
  }

  private static String quoted(String text) {
    return JsonWriter.write(text).strip();
  }
}
