package berth.publish.forge;

import java.net.URI;

/**
 * A pull request, or in GitLab's words a merge request.
 *
 * @param url its page
 * @param created whether this run opened it
 */
public record PullRequest(long number, URI url, boolean created) {}
