package berth.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Source;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** SnakeYAML's own reader is the judge. */
class TextCursorTest {
  private static final String[] PIECES =
      ("a~é~😀~k😀: ~b: ~- ~ ~  ~\t~\n"
              + "~\n"
              + "  ~\r\n"
              + "~\r"
              + "~\u0085~\u2028~\uFEFF~\"~'~\"x😀\\n"
              + "\"~\\~[~]~{~}~, ~ # 😀~|\n"
              + "  ~>-\n"
              + "  ~&x ~*x~!!str ~\n"
              + "---\n"
              + "~\n"
              + "...\n"
              + "~? ")
          .split("~", -1);

  @Test
  void givesTheSameEventsAndErrorsAtTheSamePlaces() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder pieces = new StringBuilder();
      random.ints(1 + round % 12, 0, PIECES.length).forEach(i -> pieces.append(PIECES[i]));
      String text = pieces.toString();

      assertThat(events(new TextCursor(text))).as(text).isEqualTo(events(new StreamReader(text)));
    }
  }

  /** One that a new SnakeYAML adds would answer for an empty text. */
  @Test
  void overridesEveryMethod() {
    assertThat(methods(TextCursor.class)).isEqualTo(methods(StreamReader.class));
  }

  @Test
  void readsAWordOfThirtyMegabytes() {
    Node document = YamlReader.document(Source.file("f", "a: " + "x".repeat(30 << 20)));

    assertThat(document.get("a").text().length()).isEqualTo(30 << 20);
  }

  private static List<String> methods(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .filter(method -> method.getModifiers() == Modifier.PUBLIC)
        .map(method -> method.getName() + Arrays.toString(method.getParameterTypes()))
        .sorted()
        .toList();
  }

  private static List<String> events(StreamReader reader) {
    List<String> events = new ArrayList<>();
    try {
      Parser parser = new ParserImpl(reader, new LoaderOptions());
      while (!parser.checkEvent(Event.ID.StreamEnd)) {
        Event event = parser.getEvent();
        events.add(event + place(event.getStartMark()));
      }
    } catch (MarkedYAMLException e) {
      events.add(e.getContext() + place(e.getProblemMark()));
    }
    return events;
  }

  private static String place(Mark mark) {
    return " at " + mark.getLine() + ":" + mark.getColumn();
  }
}
