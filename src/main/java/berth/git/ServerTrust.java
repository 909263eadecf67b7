package berth.git;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Comparator;
import java.util.Optional;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.util.HttpSupport;

/** Which HTTPS servers to believe: Java's authorities, or those that Git's config names. */
record ServerTrust(Address address, GitConfig config, boolean verify) {
  void apply(HttpConnection connection) throws IOException {
    if (!"https".equals(address.uri.getScheme())) {
      return;
    }
    Optional<String> authorities = authorities();
    if (!verify) {
      HttpSupport.disableSslVerify(connection);
    } else if (authorities.isPresent()) {
      trustOnly(config.expand(authorities.get(), Path.of("")), connection);
    }
  }

  private Optional<String> authorities() {
    String url = address.uri + "/";
    return config
        .variable("GIT_SSL_CAINFO")
        .or(
            () ->
                config.values().getSubsections("http").stream()
                    .filter(prefix -> url.startsWith(prefix.endsWith("/") ? prefix : prefix + "/"))
                    .filter(
                        prefix -> config.values().getString("http", prefix, "sslCAInfo") != null)
                    .max(Comparator.comparing(String::length))
                    .map(prefix -> config.values().getString("http", prefix, "sslCAInfo")))
        .or(() -> config.get("http", "sslCAInfo"));
  }

  private static void trustOnly(Path file, HttpConnection connection) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("authority-" + store.size(), one);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      connection.configure(null, trust.getTrustManagers(), null);
    } catch (GeneralSecurityException e) {
      throw new IOException(file + " holds no certificates in PEM", e);
    }
  }
}
