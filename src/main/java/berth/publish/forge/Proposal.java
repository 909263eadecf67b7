package berth.publish.forge;

/** What a pull request should say, and the two branches of one repository that it joins. */
public record Proposal(String headBranch, String baseBranch, String title, String markdownBody) {}
