package berth.cli;

import berth.diagnostic.Words;
import berth.publish.Published;
import berth.publish.forge.PullRequest;
import berth.view.Report;
import berth.view.Style;
import berth.yaml.Nodes;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** What {@code publish} prints. */
record PublishReport(Published published) implements Report {
  private static final int SHORT_COMMIT = 10;

  @Override
  public String text(Style style) {
    String place =
        Words.printable(published.branch())
            + published.repository().map(url -> " of " + url).orElse("");
    String commit = published.commit().map(id -> id.substring(0, SHORT_COMMIT)).orElse("");
    String subject = published.message().lines().findFirst().orElse("");
    String result =
        switch (published.outcome()) {
          case UNCHANGED, WITHDRAWN -> "Nothing to publish: " + place + " is up to date.\n";
          case PENDING ->
              "Would commit to "
                  + place
                  + ":\n\n"
                  + published.message().indent(2).replaceAll("(?m)^ +$", "")
                  + "\n"
                  + files();
          case COMMITTED ->
              "Committed " + commit + " to " + place + ": " + subject + "\n" + files();
          case PUSHED, PROPOSED ->
              "Pushed " + commit + " to " + place + ": " + subject + "\n" + files();
          case ALREADY_PROPOSED -> "Nothing to push: " + place + " has this change.\n";
        };
    return result + published.pullRequest().map(this::line).orElse("");
  }

  private String files() {
    int removed = published.removed().size();
    return Words.count(published.written().size(), "file")
        + " new or changed"
        + (removed == 0 ? "" : ", " + removed + " removed")
        + ".\n";
  }

  private String line(PullRequest request) {
    boolean closed = published.outcome() == Published.Ending.WITHDRAWN;
    String verb = closed ? "Closed pull" : request.created() ? "Opened pull" : "Pull";
    return verb + " request " + request.number() + ": " + request.url() + "\n";
  }

  @Override
  public Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("outcome", published.outcome().name().toLowerCase(Locale.ROOT).replace('_', '-'));
    published.repository().ifPresent(url -> json.put("repository", url));
    json.put("branch", published.branch());
    published.commit().ifPresent(id -> json.put("commit", id));
    published.source().ifPresent(id -> json.put("source", id));
    json.put("message", published.message());
    json.put("written", published.written());
    json.put("removed", published.removed());
    json.put("removedOverlays", published.removedOverlays());
    published
        .pullRequest()
        .ifPresent(
            request ->
                json.put(
                    "pullRequest",
                    Nodes.map(
                        "number",
                        request.number(),
                        "url",
                        request.url().toString(),
                        "created",
                        request.created())));
    return json;
  }
}
