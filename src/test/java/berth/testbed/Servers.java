package berth.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;

/** Background programs that share a folder, and stop together in the reverse of their order. */
final class Servers implements AutoCloseable {
  static final String LOOPBACK = "127.0.0.1";
  private static final Set<Integer> PORTS_GIVEN = ConcurrentHashMap.newKeySet();
  private static final int LOG_TAIL = 4000;

  private final Scratch folder;
  private final Deque<Process> running = new ConcurrentLinkedDeque<>();
  private final Thread onExit = new Thread(this::stop);

  Servers(String name) {
    folder = new Scratch("berth-" + name);
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  Scratch folder() {
    return folder;
  }

  static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return PORTS_GIVEN.add(socket.getLocalPort()) ? socket.getLocalPort() : freePort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  /** Starts a program and waits until it is ready. If it ends first, fails with its log. */
  void start(String name, Programs program, BooleanSupplier ready) {
    Process process;
    try {
      process =
          program
              .in(folder.root())
              .builder()
              .redirectErrorStream(true)
              .redirectOutput(logFile(name).toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    running.push(process);
    Await.until(
        name + " to start", () -> log(name), log -> !process.isAlive() || ready.getAsBoolean());
    if (!process.isAlive()) {
      throw new AssertionError(name + " exited with " + process.exitValue() + "\n" + log(name));
    }
  }

  /** The end of a program's output. */
  String log(String name) {
    String log = Programs.text(logFile(name));
    return log.substring(Math.max(0, log.length() - LOG_TAIL));
  }

  /** Runs the steps that set the servers up, and leaves nothing behind if one fails. */
  void setUp(Runnable steps) {
    try {
      steps.run();
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onExit);
    stop();
  }

  private Path logFile(String name) {
    return folder.resolve(name + ".log");
  }

  private void stop() {
    for (Process process : running) {
      process.destroy();
      if (!Programs.endsWithin(process, Duration.ofSeconds(3))) {
        Programs.kill(process);
      }
    }
    folder.close();
  }
}
