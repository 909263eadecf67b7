package berth.forge;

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

  /** The arguments name the fields. */
  static Listed of(JsonNode pull, String number, String url, String body) {
    if (!pull.path(number).isIntegralNumber() || !pull.path(url).isTextual()) {
      throw malformed();
    }
    try {
      return new Listed(
          pull.path(number).asLong(),
          new URI(pull.path(url).asText()),
          pull.path("title").asText(""),
          pull.path(body).asText(""));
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
        "The forge described a pull request without a valid number and address.",
        Reply.CHECK_ADDRESS);
  }
}
