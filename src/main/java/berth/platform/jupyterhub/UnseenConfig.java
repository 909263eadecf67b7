package berth.platform.jupyterhub;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.platform.Survey;
import java.util.List;
import java.util.stream.Stream;

/** Warns of configuration that can place user pods in ways that the plan does not show. */
final class UnseenConfig {
  private static final List<String> TRAITS =
      Stream.concat(Spawner.PLACEMENT_TRAITS.stream(), Stream.of("profile_list")).toList();

  private UnseenConfig() {}

  static void check(HubValues values, Survey survey) {
    if (!values.get("hub.existingSecret").text().isEmpty()) {
      warn("`hub.existingSecret` can hold more values", values.holder(), survey);
    }
    for (String code : List.of("hub.extraConfig", "hub.extraFiles")) {
      String text = String.valueOf(values.get(code).value());
      // The code may be a Secret's, so the message has only berth's own words.
      TRAITS.stream()
          .filter(text::contains)
          .findFirst()
          .ifPresent(
              trait -> warn("`" + code + "` mentions `" + trait + "`", values.holder(), survey));
    }
  }

  static void warn(String reason, Position position, Survey survey) {
    survey
        .diagnostics()
        .add(
            Diagnostic.of(
                Code.UNSEEN_PLACEMENT,
                position,
                reason
                    + ", so the user servers may have profiles and placement that are not checked",
                "Keep `singleuser`'s placement and profiles in the chart's own values. The policies"
                    + " reach every user pod all the same."));
  }
}
