package berth.model.scheduling;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A row of the table of machine types, with nominal figures. {@link Machine#UNKNOWN} is a figure
 * that the table lacks.
 *
 * @param name in lower case
 * @param maker of the GPUs
 * @param pods on AWS, as many as its network interfaces have addresses for
 */
public record InstanceType(
    String cloud,
    String name,
    long cores,
    long mib,
    String gpus,
    String maker,
    String arch,
    String pods) {
  public static final String AWS = "aws";

  /** Read at the first lookup, and searched as text: most runs need a few of its 3,300 rows. */
  private static final class Table {
    static final String TEXT = read();

    /** Whether a run has needed all of AWS's rows, so that it may look them up by the hundred. */
    static volatile boolean indexed;

    private static String read() {
      try (InputStream in =
          Objects.requireNonNull(InstanceType.class.getResourceAsStream("instance-types.tsv"))) {
        return new String(in.readAllBytes(), StandardCharsets.UTF_8).toLowerCase(Locale.ROOT);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class Aws {
    static final SortedMap<String, InstanceType> TYPES = new TreeMap<>();

    static {
      for (int start = rowOf(AWS + "\t", 0); start > 0; start = rowOf(AWS + "\t", start)) {
        InstanceType type = at(start);
        TYPES.put(type.name(), type);
      }
    }
  }

  public static Optional<InstanceType> find(String name) {
    if (Table.indexed && Aws.TYPES.containsKey(name)) {
      return Optional.of(Aws.TYPES.get(name));
    }
    for (String cloud : List.of(AWS, "gcp", "azure")) {
      int start = rowOf(cloud + "\t" + name.toLowerCase(Locale.ROOT) + "\t", 0);
      if (start > 0) {
        return Optional.of(at(start));
      }
    }
    return Optional.empty();
  }

  /** By name. */
  public static SortedMap<String, InstanceType> ofAws() {
    Table.indexed = true;
    return Collections.unmodifiableSortedMap(Aws.TYPES);
  }

  private static int rowOf(String beginning, int from) {
    return Table.TEXT.indexOf("\n" + beginning, from) + 1;
  }

  private static InstanceType at(int start) {
    String[] cells = Table.TEXT.substring(start, Table.TEXT.indexOf('\n', start)).split("\t", -1);
    return new InstanceType(
        cells[0],
        cells[1],
        Long.parseLong(cells[2]),
        Long.parseLong(cells[3]),
        cells[4],
        cells[5],
        cells[6],
        cells[7]);
  }
}
