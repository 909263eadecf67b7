package berth.git.transport;

import java.io.IOException;
import org.eclipse.jgit.transport.Transport;

/** How to be let in by a remote. */
interface Access {
  void configure(Transport transport) throws IOException;

  /** What to check when the remote cannot be reached. */
  String remedy();

  /** Takes credentials out of a server's words. */
  default String redact(String text) {
    return text;
  }
}
