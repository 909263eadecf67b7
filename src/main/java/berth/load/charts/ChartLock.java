package berth.load.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A region's {@code charts.lock}: what each of its downloads resolved to. */
public record ChartLock(List<Pin> pins) {
  public static final String FILE = "charts.lock";
  public static final ChartLock EMPTY = new ChartLock(List.of());
  private static final String REWRITE =
      "Restore the file, or write it anew with `berth compile --update-charts`.";

  /**
   * One download. A Git repository has no name, and its version is a commit.
   *
   * @param wanted the version, range or revision that is asked for
   * @param digest of a chart's archive
   */
  public record Pin(String repository, String name, String wanted, String version, String digest) {
    Failure doesNotFit(Position at) {
      return new Failure(
          Code.INVALID_VALUE,
          at,
          "%s pins `%s` for %s, which `%s` does not allow"
              .formatted(FILE, version, (name + " " + repository).strip(), wanted),
          REWRITE);
    }

    private Map<String, Object> toValue() {
      Map<String, Object> fields =
          Nodes.map(
              "repository",
              repository,
              "name",
              name,
              "wanted",
              wanted,
              "version",
              version,
              "digest",
              digest);
      fields.values().removeIf(""::equals);
      return fields;
    }
  }

  public ChartLock {
    pins = pins.stream().distinct().sorted(Comparator.comparing(Pin::toString)).toList();
  }

  public static ChartLock read(Source source) {
    List<Pin> pins = new ArrayList<>();
    for (Node entry : YamlReader.document(source).get("charts").items()) {
      Pin pin =
          new Pin(
              entry.get("repository").text(),
              entry.get("name").text(),
              entry.get("wanted").text(),
              entry.get("version").text(),
              entry.get("digest").text());
      boolean valid =
          pin.name().isEmpty()
              ? pin.version().matches("[0-9a-f]{40,64}")
              : pin.digest().matches("sha256:[0-9a-f]{64}") && !pin.version().isEmpty();
      if (!valid) {
        throw new Failure(
            Code.INVALID_VALUE,
            entry.position(),
            "this entry of " + FILE + " lacks its version, commit or digest",
            REWRITE);
      }
      pins.add(pin);
    }
    return new ChartLock(pins);
  }

  /** With the other's pins for what this one does not pin. */
  public ChartLock over(ChartLock other) {
    List<Pin> all = new ArrayList<>(pins);
    other.pins.stream()
        .filter(pin -> find(pin.repository(), pin.name(), pin.wanted()).isEmpty())
        .forEach(all::add);
    return new ChartLock(all);
  }

  Optional<Pin> find(String repository, String name, String wanted) {
    return pins.stream()
        .filter(pin -> pin.repository().equals(repository) && pin.name().equals(name))
        .filter(pin -> pin.wanted().equals(wanted))
        .findFirst();
  }

  public Map<String, Object> toValue() {
    return Nodes.map("charts", pins.stream().map(Pin::toValue).toList());
  }
}
