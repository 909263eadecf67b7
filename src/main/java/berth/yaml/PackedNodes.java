package berth.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Position;
import berth.yaml.Node.Mapping;
import berth.yaml.Node.Scalar;
import berth.yaml.Node.Sequence;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Documents as bytes, without their positions. They are read back many times faster than YAML.
 *
 * <p>A node starts with a number: its form in the lowest two bits, and above them a length, or the
 * index of a scalar that came before.
 */
public final class PackedNodes {
  private static final int NEW_SCALAR = 0;
  private static final int KNOWN_SCALAR = 1;
  private static final int SEQUENCE = 2;
  private static final int MAPPING = 3;

  private PackedNodes() {}

  public static byte[] pack(List<Node> documents) {
    Packer packer = new Packer();
    packer.writeAll(documents);
    return packer.out.toByteArray();
  }

  /** Takes only what {@link #pack} has made. Every node gets the same position. */
  public static List<Node> unpack(byte[] packed, Position position) {
    return new Unpacker(packed, position).read().items();
  }

  private static final class Packer {
    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Map<String, Integer> plain = new HashMap<>();
    private final Map<String, Integer> quoted = new HashMap<>();

    void writeAll(List<Node> items) {
      writeHead(SEQUENCE, items.size());
      items.forEach(this::write);
    }

    private void write(Node node) {
      if (node instanceof Scalar scalar) {
        writeScalar(scalar);
      } else if (node instanceof Sequence) {
        writeAll(node.items());
      } else if (node instanceof Mapping) {
        writeHead(MAPPING, node.keys().size());
        for (Scalar key : node.keys()) {
          writeScalar(key);
          write(node.get(key.written()));
        }
      } else {
        throw new IllegalArgumentException("a document holds no missing value");
      }
    }

    private void writeScalar(Scalar scalar) {
      Integer index =
          (scalar.plain() ? plain : quoted)
              .putIfAbsent(scalar.written(), plain.size() + quoted.size());
      if (index != null) {
        writeHead(KNOWN_SCALAR, index);
        return;
      }
      byte[] text = scalar.written().getBytes(UTF_8);
      writeHead(NEW_SCALAR, text.length << 1 | (scalar.plain() ? 1 : 0));
      out.writeBytes(text);
    }

    /** Seven bits a byte, the lowest first. */
    private void writeHead(int form, int number) {
      int rest = number << 2 | form;
      for (; rest >>> 7 != 0; rest >>>= 7) {
        out.write(rest | 0x80);
      }
      out.write(rest);
    }
  }

  private static final class Unpacker {
    private final byte[] bytes;
    private final Position position;
    private final List<Scalar> scalars = new ArrayList<>();
    private int next;

    Unpacker(byte[] bytes, Position position) {
      this.bytes = bytes;
      this.position = position;
    }

    Node read() {
      int head = 0;
      for (int shift = 0, more = -1; more < 0; shift += 7) {
        more = bytes[next++];
        head |= (more & 0x7f) << shift;
      }
      int number = head >>> 2;
      return switch (head & 3) {
        case KNOWN_SCALAR -> scalars.get(number);
        case NEW_SCALAR -> scalar(number >> 1, (number & 1) == 1);
        case SEQUENCE -> sequence(number);
        default -> mapping(number);
      };
    }

    private Node scalar(int length, boolean plain) {
      Scalar scalar = new Scalar(new String(bytes, next, length, UTF_8), plain, position);
      next += length;
      scalars.add(scalar);
      return scalar;
    }

    private Node sequence(int size) {
      Node[] items = new Node[size];
      for (int i = 0; i < size; i++) {
        items[i] = read();
      }
      return new Sequence(List.of(items), position);
    }

    private Node mapping(int size) {
      Map<String, Node> fields = new LinkedHashMap<>(size + size / 2 + 1);
      Scalar[] keys = new Scalar[size];
      for (int i = 0; i < size; i++) {
        keys[i] = (Scalar) read();
        fields.put(keys[i].written(), read());
      }
      return new Mapping(fields, List.of(keys), position);
    }
  }
}
