package berth.testbed;

import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Runs a test method in a second JVM, in a new network namespace that has only loopback. That is
 * for servers that cannot be told where to listen. The method takes one {@code @TempDir Path}, and
 * sets up everything else itself.
 */
public final class OwnNetwork implements InvocationInterceptor {
  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
    List<Object> command = new ArrayList<>(List.of("unshare", "--net"));
    if (!Programs.isRoot()) {
      command.addAll(List.of("--user", "--map-current-user", "--keep-caps"));
    }
    command.addAll(
        List.of("sh", "-c", "\"$0\" link set lo up && exec \"$@\"", Programs.find("ip")));
    Programs.Result trial = Programs.command(command).run();
    if (trial.status() != 0) {
      throw new AssertionError(
          "This test needs a network namespace, which takes root or unprivileged user namespaces: "
              + trial.stderr());
    }
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-Dberth.corpus=" + System.getProperty("berth.corpus", ""),
            OwnNetwork.class.getName(),
            call.getTargetClass().getName(),
            call.getExecutable().getName(),
            call.getArguments().get(0)));
    Programs.command(command)
        .env("CLASSPATH", System.getProperty("java.class.path"))
        .limit(Duration.ofMinutes(15))
        .output();
  }

  /** Takes the test's class, its method and its folder. */
  public static void main(String[] arguments) throws ReflectiveOperationException {
    Class<?> type = Class.forName(arguments[0]);
    Constructor<?> constructor = type.getDeclaredConstructor();
    Method method = type.getDeclaredMethod(arguments[1], Path.class);
    constructor.setAccessible(true);
    method.setAccessible(true);
    method.invoke(constructor.newInstance(), Path.of(arguments[2]));
  }

  /** Fails if a server that listens on every address could be reached from outside. */
  static void require() {
    try {
      // This lists the interfaces that have an address.
      for (NetworkInterface device : NetworkInterface.networkInterfaces().toList()) {
        if (!device.isLoopback()) {
          throw new AssertionError(
              "A server would listen on "
                  + device.getName()
                  + ". Give the test @ExtendWith(OwnNetwork.class).");
        }
      }
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }
}
