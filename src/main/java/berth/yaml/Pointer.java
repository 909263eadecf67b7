package berth.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A path into a document. Prints as a JSON pointer. */
public record Pointer(List<String> segments) {
  public static final Pointer ROOT = new Pointer(List.of());

  public static Pointer of(String... segments) {
    return new Pointer(List.of(segments));
  }

  /** From {@code a.b.c}, or from a JSON pointer where keys hold dots. */
  public static Pointer parse(String path) {
    if (path.isEmpty()) {
      return ROOT;
    }
    if (!path.startsWith("/")) {
      return of(path.split("\\.", -1));
    }
    List<String> segments = new ArrayList<>();
    for (String segment : path.substring(1).split("/", -1)) {
      segments.add(segment.replace("~1", "/").replace("~0", "~"));
    }
    return new Pointer(segments);
  }

  public Pointer then(String... more) {
    return then(of(more));
  }

  public Pointer then(Pointer more) {
    List<String> joined = new ArrayList<>(segments.size() + more.segments.size());
    joined.addAll(segments);
    joined.addAll(more.segments);
    return new Pointer(joined);
  }

  public Pointer first(int length) {
    return new Pointer(segments.subList(0, length));
  }

  public int length() {
    return segments.size();
  }

  public boolean startsWith(Pointer prefix) {
    return prefix.length() <= length() && first(prefix.length()).segments.equals(prefix.segments);
  }

  /** As Helm users write it. */
  public String dotted() {
    return String.join(".", segments);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (String segment : segments) {
      text.append('/').append(segment.replace("~", "~0").replace("/", "~1"));
    }
    return text.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Pointer that && Objects.equals(segments, that.segments);
  }

  @Override
  public int hashCode() {
    return Objects.hash(segments);
  }
}
