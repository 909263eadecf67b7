package berth.testbed;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A new key and a certificate for the loopback address, as PEM files. */
record SelfSigned(Path key, Path certificate) {
  static SelfSigned in(Scratch folder) {
    SelfSigned pair = new SelfSigned(folder.resolve("key.pem"), folder.resolve("certificate.pem"));
    Programs.command(
            "openssl",
            "req",
            "-x509",
            "-newkey=rsa:2048",
            "-nodes",
            "-keyout=" + pair.key,
            "-out=" + pair.certificate,
            "-subj=/CN=test",
            "-addext=subjectAltName=IP:" + Servers.LOOPBACK)
        .output();
    return pair;
  }

  /** For a client that trusts this certificate alone. */
  SSLContext trust() {
    try (InputStream in = Files.newInputStream(certificate)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      store.setCertificateEntry(
          "test", CertificateFactory.getInstance("X.509").generateCertificate(in));
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
