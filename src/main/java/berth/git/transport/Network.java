package berth.git.transport;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.GitConfig;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.JDKHttpConnectionFactory;
import org.eclipse.jgit.util.HttpSupport;
import org.jspecify.annotations.Nullable;

/** The proxy and the certificate authorities that Git would use for an HTTPS address. */
public final class Network {
  /** curl's, and so Git's. */
  private static final int USUAL_PROXY_PORT = 1080;

  private final RemoteUrl address;
  private final GitConfig config;
  private final Optional<String> configuredProxy;
  private final Optional<Path> authorities;
  private final boolean verifies;

  public Network(RemoteUrl address, GitConfig config) {
    this.address = address;
    this.config = config;
    this.configuredProxy = setting("proxy", "path");
    this.authorities =
        config
            .variable("GIT_SSL_CAINFO")
            .or(() -> setting("sslCAInfo", "path"))
            .filter(file -> !file.isBlank() && isHttps())
            .map(Path::of);
    this.verifies = !setting("sslVerify", "bool").equals(Optional.of("false"));
  }

  /** A connection for Git's traffic. {@code javasProxy} is what Java's own settings ask for. */
  HttpConnection connect(URL url, @Nullable Proxy javasProxy) throws IOException {
    Proxy proxy = proxy().map(at -> new Proxy(Proxy.Type.HTTP, at)).orElse(javasProxy);
    HttpConnection connection = new JDKHttpConnectionFactory().create(url, proxy);

    if (!verifies) {
      HttpSupport.disableSslVerify(connection);
    } else if (authorities.isPresent()) {
      try {
        connection.configure(null, trustOnly(authorities.get()), null);
      } catch (GeneralSecurityException e) {
        throw unusable(authorities.get());
      }
    }
    return connection;
  }

  /** A client for a forge's API, which always checks the server's certificate. */
  public HttpClient.Builder client() {
    HttpClient.Builder client = HttpClient.newBuilder();
    proxy().ifPresent(at -> client.proxy(ProxySelector.of(at)));

    if (authorities.isPresent()) {
      try {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trustOnly(authorities.get()), null);
        client.sslContext(tls);
      } catch (GeneralSecurityException e) {
        throw unusable(authorities.get());
      }
    }
    return client;
  }

  /** None for plain HTTP, where the proxy would read the token. */
  Optional<InetSocketAddress> proxy() {
    return configuredProxy
        .or(() -> variableInEitherCase("https_proxy"))
        .filter(url -> !url.isBlank() && isHttps() && !isExempt())
        .map(Network::proxyAt);
  }

  private boolean isExempt() {
    String host = "." + address.host();
    return Stream.of(variableInEitherCase("no_proxy").orElse("").split("[,\\s]+"))
        .map(name -> name.toLowerCase(Locale.ROOT).replaceFirst("^\\.", ""))
        .anyMatch(name -> name.equals("*") || host.endsWith("." + name));
  }

  private static InetSocketAddress proxyAt(String text) {
    try {
      URI url = new URI(text.contains("://") ? text : "http://" + text);
      if (!"http".equals(url.getScheme()) || url.getUserInfo() != null) {
        throw unusableProxy();
      }
      int port = url.getPort() < 0 ? USUAL_PROXY_PORT : url.getPort();
      return new InetSocketAddress(url.getHost(), port);
    } catch (URISyntaxException | IllegalArgumentException e) {
      throw unusableProxy();
    }
  }

  /** Its URL is not shown, because it may hold a password. */
  private static Failure unusableProxy() {
    return new Failure(
        Code.REMOTE_FAILED,
        "the proxy in http.proxy or https_proxy is not of the form http://HOST:PORT",
        "Use an HTTP proxy that needs no login, or list the repository's host in no_proxy.");
  }

  private Optional<String> variableInEitherCase(String name) {
    return config.variable(name).or(() -> config.variable(name.toUpperCase(Locale.ROOT)));
  }

  private Optional<String> setting(String name, String type) {
    return isHttps() ? config.http(name, type, address.uri.toASCIIString()) : Optional.empty();
  }

  private boolean isHttps() {
    return "https".equals(address.uri.getScheme());
  }

  private static TrustManager[] trustOnly(Path file) throws GeneralSecurityException {
    try (InputStream in = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("authority-" + store.size(), one);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      return trust.getTrustManagers();
    } catch (IOException e) {
      throw unusable(file);
    }
  }

  private static Failure unusable(Path authorities) {
    return new Failure(
        Code.REMOTE_FAILED,
        "cannot read certificates from " + Words.printable(authorities.toString()),
        "Give http.sslCAInfo or GIT_SSL_CAINFO a file in PEM.");
  }
}
