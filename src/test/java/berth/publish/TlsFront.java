package berth.publish;

import berth.testbed.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Serves a loopback port over TLS, with a certificate that nobody trusts by default. */
@SuppressWarnings("FutureReturnValueIgnored")
final class TlsFront implements AutoCloseable {
  private static final String PASSWORD = "password";

  final Path certificate;
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  TlsFront(Path folder, int backPort) throws IOException, GeneralSecurityException {
    this(folder, backPort, false);
  }

  /** Starts TLS only after a CONNECT, whatever host that names. */
  static TlsFront asProxy(Path folder, int backPort) throws IOException, GeneralSecurityException {
    return new TlsFront(folder, backPort, true);
  }

  private TlsFront(Path folder, int backPort, boolean tunnel)
      throws IOException, GeneralSecurityException {
    Path store = folder.resolve("tls.p12");
    keytool(store, "-genkeypair -keyalg EC -dname CN=test -ext SAN=ip:127.0.0.1");
    certificate = Files.writeString(folder.resolve("tls.pem"), keytool(store, "-exportcert -rfc"));
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    listener = new ServerSocket(0, 0, loopback);
    threads.submit(
        () -> {
          while (true) {
            Socket plain = listener.accept();
            if (tunnel) {
              acceptConnect(plain);
            }
            Socket front = tls.getSocketFactory().createSocket(plain, null, true);
            Socket back = new Socket(loopback, backPort);
            threads.submit(() -> relay(front, back));
            threads.submit(() -> relay(back, front));
          }
        });
  }

  private static void acceptConnect(Socket client) throws IOException {
    // The client sends nothing more until it has the answer, so no TLS is read ahead.
    BufferedReader request =
        new BufferedReader(new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8));
    String line;
    do {
      line = request.readLine();
    } while (line != null && !line.isEmpty());
    client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(StandardCharsets.UTF_8));
  }

  private static String keytool(Path store, String arguments) {
    Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
    List<Object> common = List.of(keytool, "-keystore", store, "-storepass", PASSWORD);
    return Programs.command(
            Stream.concat(common.stream(), Stream.of(arguments.split(" "))).toList())
        .output();
  }

  private static long relay(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      return from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  String address() {
    return "https://127.0.0.1:" + listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
