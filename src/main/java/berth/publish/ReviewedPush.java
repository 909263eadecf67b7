package berth.publish;

import static berth.publish.Published.Ending.ALREADY_PROPOSED;
import static berth.publish.Published.Ending.PENDING;
import static berth.publish.Published.Ending.PROPOSED;
import static berth.publish.Published.Ending.UNCHANGED;
import static berth.publish.Published.Ending.WITHDRAWN;
import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.NewObjects;
import berth.git.transport.HttpAccess;
import berth.git.transport.Network;
import berth.git.transport.RemoteUrl;
import berth.publish.forge.Forge;
import berth.publish.forge.Proposal;
import berth.publish.forge.PullRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** Keeps one commit on a branch of berth's own, and one pull request from it to the target. */
final class ReviewedPush {
  /** Usually enough to see past the merges that a forge's "update branch" button adds. */
  private static final int DEPTH = 20;

  private final Publication publication;
  private final PushRoute route;
  private final Review review;

  ReviewedPush(Publication publication, PushRoute route, Review review) {
    this.publication = publication;
    this.route = route;
    this.review = review;
  }

  Published run(PushLimits limits) throws IOException {
    // A dry run needs no token for the forge; any other checks its settings before it pushes.
    Optional<Forge> forge =
        publication.dryRun() ? Optional.empty() : Optional.of(forge(limits.silence()));
    String head = review.headBranch().orElseGet(this::defaultHead);
    if (head.equals(route.branch) || route.isSourceBranch(head)) {
      throw new Failure(
          Code.USAGE,
          "berth rewrites the pull request's branch, so that cannot be " + Words.printable(head),
          "Pass --pull-request-branch another name.");
    }
    Rejections rejections = new Rejections(route, limits.attempts());
    while (true) {
      // Read before the policies, for the reason that PushRoute.plan gives.
      ObjectId proposed = route.fetch(head, DEPTH);
      if (!route.inPlace) {
        // The last publish, which the text starts from, may lie behind merges.
        route.fetch(route.branch, DEPTH);
      }
      Changeset change = route.plan().proposedOn(head);
      if (change.isEmpty() && (proposed == null || change.parent == null)) {
        return report(change, UNCHANGED, route.branch, null, Optional.empty());
      }
      ProposalBranch branch =
          new ProposalBranch(route, head, proposed, requireBase(change), publication.out());
      Optional<ObjectId> proposedFrom = branch.own().flatMap(CommitText::sourceOf);
      if (change.isEmpty()) {

        // The pull request stays open for a reviewer's work, or for newer policies.
        boolean staysOpen = branch.hasOthersWork() || route.isOlder(change.source, proposedFrom);
        return withdraw(forge.filter(api -> !staysOpen), change, head, proposed);
      }
      branch.requireReplaceable();
      if (branch.proposes(change)) {
        return propose(forge, change, head, ALREADY_PROPOSED, proposed);
      }
      route.requireNoOlder(change.source, proposedFrom, head);
      if (publication.dryRun()) {
        return propose(forge, change, head, PENDING, null);
      }
      ObjectId commit = change.commit();
      change.edit.objects().writeTo(route.target.store);
      Optional<String> rejection = route.target.replace(head, proposed, commit);
      if (rejection.isEmpty()) {
        return propose(forge, change, head, PROPOSED, commit);
      }
      rejections.endure(head, proposed, rejection.get());
    }
  }

  private Forge forge(Duration timeout) {
    URI page = route.target.address.webUrl();
    String token =
        publication
            .config()
            .variable(HttpAccess.TOKEN)
            .or(
                () ->
                    route.target.access instanceof HttpAccess http
                        ? http.token()
                        : Optional.empty())
            .orElseThrow(
                () ->
                    new Failure(
                        Code.USAGE,
                        "a pull request needs a token for the forge",
                        "Set " + HttpAccess.TOKEN + " to one that may open pull requests."));
    return Forge.of(
        page, review.forge(), review.api(), token, timeout, api -> clientFor(api, page));
  }

  /** Git's settings for the repository also hold for an API on the same server. */
  private HttpClient.Builder clientFor(URI apiUrl, URI page) {
    Path folder = publication.checkout().root();
    RemoteUrl api = RemoteUrl.of(apiUrl.toString(), folder);
    RemoteUrl repository = RemoteUrl.of(page.toString(), folder);
    return new Network(api.hasOriginOf(repository) ? repository : api, publication.config())
        .client();
  }

  /** Jobs that publish different folders or regions each get a branch. */
  private String defaultHead() {
    Set<String> regions = new TreeSet<>(publication.project().onDisk().regions());
    String scope = publication.out() + (regions.isEmpty() ? "" : "/" + String.join("/", regions));
    String readable = scope.replace('/', '_');
    if (scope.matches("[A-Za-z0-9][A-Za-z0-9/-]{0,80}")) {
      return "berth/" + route.branch + "/" + readable;
    }
    ObjectId hash = new NewObjects().idOf(Constants.OBJ_BLOB, scope.getBytes(UTF_8));
    return "berth/" + route.branch + "/" + hash.abbreviate(12).name();
  }

  private ObjectId requireBase(Changeset change) {
    if (change.parent == null) {
      throw new Failure(
          Code.UNKNOWN_REVISION,
          route.target.address
              + " has no branch "
              + Words.printable(route.branch)
              + " to merge into",
          "Create it, or publish once without --pull-request.");
    }
    return change.parent;
  }

  private Published propose(
      Optional<Forge> forge,
      Changeset change,
      String head,
      Published.Ending outcome,
      @Nullable ObjectId commit) {
    String title = change.text().message().subject();
    Optional<PullRequest> request =
        forge.map(
            api ->
                api.openOrUpdate(
                    new Proposal(
                        head,
                        route.branch,
                        title,
                        new ProposalText(publication, route, change).markdown())));
    return report(change, outcome, head, commit, request);
  }

  private Published withdraw(
      Optional<Forge> forge, Changeset change, String head, @Nullable ObjectId proposed)
      throws IOException {
    // A branch that has moved since holds a newer job's proposal.
    boolean outdated = proposed != null && proposed.equals(route.fetch(head, DEPTH));
    Optional<PullRequest> closed =
        forge.filter(api -> outdated).flatMap(api -> api.closeIfOpen(head, route.branch));
    return report(change, closed.isPresent() ? WITHDRAWN : UNCHANGED, route.branch, null, closed);
  }

  private Published report(
      Changeset change,
      Published.Ending outcome,
      String branch,
      @Nullable ObjectId commit,
      Optional<PullRequest> request) {
    Published published =
        change.report(outcome, branch, commit).in(route.target.address.toString());
    return request.map(published::through).orElse(published);
  }
}
