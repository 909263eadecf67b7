package berth.git.transport;

import java.util.Arrays;
import org.eclipse.jgit.transport.CredentialItem;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.URIish;

/** Unlocks a private key. It answers no question, so it never agrees to trust a host. */
public final class Passphrase extends CredentialsProvider {
  private final String secret;

  public Passphrase(String secret) {
    this.secret = secret;
  }

  @Override
  public boolean isInteractive() {
    return false;
  }

  @Override
  public boolean supports(CredentialItem... items) {
    return Arrays.stream(items)
        .allMatch(
            item ->
                item instanceof CredentialItem.CharArrayType
                    || item instanceof CredentialItem.InformationalMessage);
  }

  @Override
  public boolean get(URIish uri, CredentialItem... items) {
    for (CredentialItem item : items) {
      if (item instanceof CredentialItem.CharArrayType password) {
        password.setValue(secret.toCharArray());
      }
    }
    return supports(items) && !secret.isEmpty();
  }
}
