package berth.yaml;

import berth.diagnostic.Position;
import berth.diagnostic.Source;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;

/**
 * Gives the source lines that diagnostics may show: any line of a policy, and from other files a
 * line that holds placement and nothing else, not even a comment.
 */
public final class Excerpts {
  private static final String PUNCTUATION = " \t-:,[]{}";
  private static final Set<String> SELECTORS = Set.of("nodeSelector", "node_selector");
  private static final Set<String> STRUCTURES =
      Set.of("tolerations", "extraTolerations", "affinity", "nodeAffinity", "extraNodeAffinity");

  /** The fields of tolerations and of node affinity. Any other may have slipped under them. */
  private static final Set<String> INNER_FIELDS =
      Set.of(
          "key",
          "operator",
          "value",
          "values",
          "effect",
          "tolerationSeconds",
          "weight",
          "preference",
          "required",
          "preferred",
          "nodeSelectorTerms",
          "matchExpressions",
          "matchFields",
          "requiredDuringSchedulingIgnoredDuringExecution",
          "preferredDuringSchedulingIgnoredDuringExecution");

  /** What a value is part of. */
  private enum Part {
    OTHER,
    SELECTOR,
    STRUCTURE,
    /** A label's value, or a field of a toleration or of an affinity. */
    SETTING
  }

  private final Map<Source, BitSet> placementBySource = new HashMap<>();

  /** The line at this position, if it may be shown. */
  public Optional<String> at(Position position) {
    Source source = position.source();
    if (!source.isFile()) {
      return Optional.empty();
    }
    Line line = Line.of(position);
    return source.isQuotable() || isPlacement(line) ? Optional.of(line.text()) : Optional.empty();
  }

  private boolean isPlacement(Line line) {
    BitSet placement = placementBySource.computeIfAbsent(line.source(), Excerpts::placementIn);
    boolean any = false;
    for (int at = line.start(); at < line.end(); at++) {
      if (placement.get(at)) {
        any = true;
      } else if (PUNCTUATION.indexOf(line.source().text().charAt(at)) < 0) {
        return false;
      }
    }
    return any;
  }

  /** The offsets of the keys and values of placement. A text that cannot be read has none. */
  private static BitSet placementIn(Source source) {
    BitSet placement = new BitSet();
    try {
      Parser parser = YamlReader.parser(source);
      while (!parser.checkEvent(Event.ID.StreamEnd)) {
        if (parser.getEvent().is(Event.ID.DocumentStart)) {
          mark(parser, Part.OTHER, 1, placement);
        }
      }
      return placement;
    } catch (YAMLException unreadable) {
      return new BitSet();
    }
  }

  private static void mark(Parser parser, Part part, int depth, BitSet placement) {
    if (depth > YamlReader.DEEPEST) {
      throw new YAMLException("too deep");
    }
    Event event = parser.getEvent();
    if (!(event instanceof CollectionStartEvent)) {
      if (part == Part.SETTING) {
        markScalar(event, placement);
      }
      return;
    }
    while (!(parser.peekEvent() instanceof CollectionEndEvent)) {
      Part inner = part == Part.SELECTOR ? Part.OTHER : part;
      if (event.is(Event.ID.MappingStart)) {
        inner =
            parser.peekEvent() instanceof ScalarEvent key
                ? under(key.getValue(), part)
                : Part.OTHER;
        mark(parser, inner == Part.OTHER ? Part.OTHER : Part.SETTING, depth + 1, placement);
      }
      mark(parser, inner, depth + 1, placement);
    }
    parser.getEvent();
  }

  private static Part under(String key, Part parent) {
    if (SELECTORS.contains(key)) {
      return Part.SELECTOR;
    }
    if (STRUCTURES.contains(key)) {
      return Part.STRUCTURE;
    }
    return parent == Part.SELECTOR || (parent != Part.OTHER && INNER_FIELDS.contains(key))
        ? Part.SETTING
        : Part.OTHER;
  }

  /** A value of several lines may have swallowed the fields below it. */
  private static void markScalar(Event event, BitSet placement) {
    if (event.getStartMark().getLine() == event.getEndMark().getLine()) {
      placement.set(event.getStartMark().getIndex(), event.getEndMark().getIndex());
    }
  }
}
