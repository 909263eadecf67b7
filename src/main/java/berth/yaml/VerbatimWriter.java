package berth.yaml;

import berth.yaml.Node.Scalar;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;

/**
 * Writes someone else's YAML back with each key and scalar plain or quoted as it was, so that
 * whatever reads it gives them the types it gave them before.
 */
public final class VerbatimWriter {
  private VerbatimWriter() {}

  public static String write(Node document) {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    StringWriter text = new StringWriter();
    Emitter out = new Emitter(text, options);
    try {
      out.emit(new StreamStartEvent(null, null));
      out.emit(new DocumentStartEvent(null, null, false, null, null));
      emit(out, document);
      out.emit(new DocumentEndEvent(null, null, false));
      out.emit(new StreamEndEvent(null, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void emit(Emitter out, Node node) throws IOException {
    if (node instanceof Scalar scalar) {
      ScalarStyle quoted =
          scalar.written().contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED;
      ScalarStyle style = scalar.plain() ? ScalarStyle.PLAIN : quoted;
      ImplicitTuple untagged = new ImplicitTuple(true, true);
      // The emitter quotes digits with a leading zero, which would make text of 0644.
      boolean octal = scalar.plain() && scalar.written().matches("0[0-9_]+");
      String written = octal ? String.valueOf(scalar.value()) : scalar.written();
      out.emit(new ScalarEvent(null, null, untagged, written, null, null, style));
    } else if (node instanceof Node.Sequence) {
      out.emit(new SequenceStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
      for (Node item : node.items()) {
        emit(out, item);
      }
      out.emit(new SequenceEndEvent(null, null));
    } else {
      out.emit(new MappingStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
      for (Scalar key : node.keys()) {
        emit(out, key);
        emit(out, node.get(key.written()));
      }
      out.emit(new MappingEndEvent(null, null));
    }
  }
}
