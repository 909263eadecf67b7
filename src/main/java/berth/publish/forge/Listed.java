package berth.publish.forge;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pull request as the forge has it. */
record Listed(long number, URI url, String title, String body) {
  private static final Pattern DRAFT =
      Pattern.compile("(?i)(draft:|wip:|\\[(draft|wip)]|\\(draft\\)) ?");

  static Listed of(JsonNode pull, Dialect.Vocabulary names) {
    if (!pull.path(names.number()).isIntegralNumber() || !pull.path(names.url()).isTextual()) {
      throw malformed();
    }
    try {
      return new Listed(
          pull.path(names.number()).asLong(),
          new URI(pull.path(names.url()).asText()),
          pull.path("title").asText(""),
          pull.path(names.body()).asText(""));
    } catch (URISyntaxException e) {
      throw malformed();
    }
  }

  /** On GitLab and Gitea, a reviewer holds a pull request back by a prefix on its title. */
  String draftMark() {
    Matcher mark = DRAFT.matcher(title);
    return mark.lookingAt() ? mark.group() : "";
  }

  boolean says(String otherTitle, String otherBody) {
    return title.equals(otherTitle) && body.strip().equals(otherBody.strip());
  }

  private static Failure malformed() {
    return new Failure(
        Code.FORGE_FAILED,
        "the forge described a pull request without a valid number and address",
        ForgeReply.CHECK_ADDRESS);
  }
}
