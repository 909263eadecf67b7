package berth.git.transport;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.diagnostic.Words;
import berth.git.Checkout;
import berth.git.GitConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.transport.UrlConfig;

/** The remote that the checkout's policies come from, by its name in Git's config. */
public record Upstream(String name, RemoteUrl address) {
  /** The remote that was named, or the one that {@code git push} would use. */
  public static Optional<Upstream> of(Checkout checkout, GitConfig settings, Optional<String> named)
      throws IOException {
    Config config = settings.values();
    List<String> remotes =
        config.getSubsections("remote").stream()
            .filter(name -> config.getString("remote", name, "url") != null)
            .toList();
    if (named.isPresent() && !remotes.contains(named.get())) {
      // What was given is not shown, in case it is a URL with a password.
      throw new Failure(
          Code.USAGE,
          "--remote names no remote of this repository",
          remotes.isEmpty()
              ? "Add one with `git remote add`, or pass a URL to --repo."
              : Suggestions.didYouMean(named.get(), remotes));
    }
    Optional<String> branch = checkout.branch();
    Optional<String> name =
        named
            .or(() -> branch.map(b -> config.getString("branch", b, "pushRemote")))
            .or(() -> settings.get("remote", "pushDefault"))
            .or(() -> branch.map(b -> config.getString("branch", b, "remote")))
            .filter(remotes::contains)
            .or(() -> Optional.of(Constants.DEFAULT_REMOTE_NAME).filter(remotes::contains))
            .or(() -> remotes.stream().findFirst().filter(only -> remotes.size() == 1));
    if (name.isEmpty() && !remotes.isEmpty()) {
      throw new Failure(
          Code.USAGE,
          "any of these remotes may have the policies: " + Words.printable(Words.some(remotes, 5)),
          "Name one with --remote.");
    }
    return name.map(remote -> new Upstream(remote, addressOf(checkout, settings, remote)));
  }

  private static RemoteUrl addressOf(Checkout checkout, GitConfig settings, String remote) {
    Config config = settings.values();
    String[] pushUrls = config.getStringList("remote", remote, "pushurl");
    Path top = checkout.workTree();
    return pushUrls.length > 0
        ? RemoteUrl.of(new UrlConfig(config).replace(pushUrls[0]), top)
        : rewritten(settings, config.getStringList("remote", remote, "url")[0], top);
  }

  /** A URL after {@code pushInsteadOf} or {@code insteadOf}. */
  public static RemoteUrl rewritten(GitConfig settings, String url, Path folder) {
    UrlConfig rules = new UrlConfig(settings.values());
    String forPush = rules.replacePush(url);
    return RemoteUrl.of(forPush.equals(url) ? rules.replace(url) : forPush, folder);
  }

  /** Pushing to {@code origin/main} would make a new branch of that name, which nothing syncs. */
  public void refuseOwnPrefix(String branch) {
    if (branch.startsWith(name + "/")) {
      throw new Failure(
          Code.USAGE,
          "`" + Words.printable(branch) + "` begins with the remote's name",
          "Write `" + Words.printable(branch.substring(name.length() + 1)) + "`.");
    }
  }

  public String trackingRef(String branch) {
    return Constants.R_REMOTES + name + "/" + branch;
  }
}
