package berth.publish.forge;

import static berth.publish.forge.ForgeTest.failure;
import static org.assertj.core.api.Assertions.assertThat;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Addresses are only worked out here: nothing is sent. */
class SettingsTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          https://u:secret@GitHub.com:443/a/b.git/,,, https://api.github.com/repos/a/b/pulls
          https://acme.ghe.com/a/b,,, https://api.acme.ghe.com/repos/a/b/pulls
          https://github.example.test/a/b,,, https://github.example.test/api/v3/repos/a/b/pulls
          https://gitlab.com/a/b/c.git,,, https://gitlab.com/api/v4/projects/a%2Fb%2Fc/merge_requests
          https://x.test/lab/a/b, GITLAB, https://x.test/lab/api/v4/, https://x.test/lab/api/v4/projects/a%2Fb/merge_requests
          https://x.test/a/b, GITLAB, https://y.test/lab/api/v4, https://y.test/lab/api/v4/projects/a%2Fb/merge_requests
          https://codeberg.org/a/b,,, https://codeberg.org/api/v1/repos/a/b/pulls
          https://x.test:3000/git/a/b, GITEA,, https://x.test:3000/git/api/v1/repos/a/b/pulls
          """)
  void findsTheApi(URI repository, Forge.Product kind, URI api, String expected) {
    assertThat(
            Forge.dialect(repository, Optional.ofNullable(kind), Optional.ofNullable(api))
                .pullRequests())
        .hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          https://x.test/a/b,,, secret, does not tell which forge
          http://u:secret@gitea.example.test/a/b,,, secret, unencrypted
          http://127.0.0.1.example.test/a/b, GITEA,, secret, unencrypted
          https://x.test/a/b, GITEA, http://x.test/api/v1, secret, unencrypted
          ssh://u:secret@x.test/a/b, GITEA,, secret, not an http or https URL
          https://u:secret@x.test/a, GITEA,, secret, does not name a repository
          https://x.test/a/b, GITEA,, secret word, has a space
          https://x.test/a/b, GITEA,, '', is empty
          """)
  void refusesWithoutShowingCredentials(
      URI repository, Forge.Product kind, URI api, String token, String reason) {
    Diagnostic fault =
        failure(
            () ->
                Forge.of(
                    repository,
                    Optional.ofNullable(kind),
                    Optional.ofNullable(api),
                    token,
                    Duration.ofMinutes(1),
                    url -> HttpClient.newBuilder()));
    assertThat(fault.code()).isEqualTo(Code.FORGE_SETTINGS);
    assertThat(fault.toString()).contains(reason).doesNotContain("secret");
  }
}
