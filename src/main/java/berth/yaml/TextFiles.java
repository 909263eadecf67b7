package berth.yaml;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads users' files as YAML defines text: UTF-8, or UTF-16 behind a byte order mark. */
public final class TextFiles {
  public static final int MOST_BYTES = 32 << 20;

  private TextFiles() {}

  /** The file's text, under the name that diagnostics will show. */
  public static Source read(Path file, String name) {
    return Source.file(name, decode(bytes(file, name), name));
  }

  public static byte[] bytes(Path file, String name) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new Failure(
            Code.LIMIT_EXCEEDED,
            Source.derivedFrom(name, "").start(),
            name + " is larger than " + (MOST_BYTES >> 20) + " MiB",
            "Split it.");
      }
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String decode(byte[] bytes, String name) {
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      StringWriter text = new StringWriter(bytes.length);
      reader.transferTo(text);
      return text.toString();
    } catch (IOException e) {
      throw new Failure(
          Code.NOT_TEXT,
          Source.derivedFrom(name, "").start(),
          name + " is not UTF-8 text, nor UTF-16 with a byte order mark",
          "Save it with the encoding UTF-8. If Git stores it encrypted, unlock the checkout"
              + " first.");
    }
  }

  /**
   * The text without what SnakeYAML refuses although YAML allows it: tabs after a line's first
   * word, and in JSON any tab and the escape for a slash. Only for files in which no value holds a
   * tab.
   */
  public static Source withoutTabsOrEscapedSlashes(Source source) {
    String text = source.text();
    if (text.indexOf('\t') < 0 && !text.contains("\\/")) {
      return source;
    }
    String opening = text.stripLeading();
    boolean json = opening.startsWith("{") || opening.startsWith("[");
    if (json) {
      text = text.replaceAll("(\\\\\\\\)|\\\\(/)", "$1$2");
    }
    StringBuilder spaced = new StringBuilder(text.length());
    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      String line = text.substring(start, end);
      String content = line.stripLeading();
      boolean mayIndent = json || content.isEmpty() || content.startsWith("#");
      int indentation = mayIndent ? 0 : line.length() - content.length();
      spaced.append(line, 0, indentation).append(line.substring(indentation).replace('\t', ' '));
      spaced.append('\n');
    }
    return source.withText(spaced.toString());
  }
}
