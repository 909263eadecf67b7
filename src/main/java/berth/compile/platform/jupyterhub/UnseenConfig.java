package berth.compile.platform.jupyterhub;

import berth.compile.platform.Survey;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Position;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Warns of configuration that can place user pods in ways that the plan does not show. */
final class UnseenConfig {
  private static final List<String> TRAITS =
      Stream.concat(
              Spawner.PLACEMENT_TRAITS.stream(),
              Stream.of(HubCode.PROFILES, GroupOverrides.TRAIT, "modify_pod_hook"))
          .toList();

  private UnseenConfig() {}

  static void check(HubValues values, HubCode code, Survey survey) {
    if (values.areUnread()) {
      warn("the hub's Secret is not readable in the base", values.holder(), survey);
    }
    if (hasExistingSecret(values)) {
      warn("`hub.existingSecret` can hold more values", values.holder(), survey);
    }

    String spawner = values.get("hub.config.JupyterHub." + HubCode.SPAWNER_CLASS).text();
    if (code.picksUnknownSpawner() || !(spawner.isEmpty() || HubCode.isKubeSpawner(spawner))) {
      warn(
          "berth cannot see into the hub's `spawner_class`, so its user servers may differ from the"
              + " plan",
          "The policies reach them only if it derives from KubeSpawner and calls its `start`. If it"
              + " does, and places no pod itself, list `unseen-placement` for this app under"
              + " `spec.accept`.",
          values.holder(),
          survey);
    } else {
      code.doubt().ifPresent(reason -> warn(reason, values.holder(), survey));
    }
    traitsOfOtherClasses(values).stream()
        .filter(TRAITS::contains)
        .findFirst()
        .ifPresent(
            trait ->
                warn(
                    "`hub.config`, for a class other than KubeSpawner, mentions `" + trait + "`",
                    values.holder(),
                    survey));
  }

  /** Whether the hub may offer other profiles than those in its values, or none. */
  static boolean mayChangeProfiles(HubValues values, HubCode code) {
    return hasExistingSecret(values)
        || traitsOfOtherClasses(values).contains(HubCode.PROFILES)
        || code.mentions(HubCode.PROFILES);
  }

  private static boolean hasExistingSecret(HubValues values) {
    return !values.get("hub.existingSecret").text().isEmpty();
  }

  private static List<String> traitsOfOtherClasses(HubValues values) {
    List<String> traits = new ArrayList<>();
    for (Map.Entry<String, Node> section : values.get("hub.config").fields().entrySet()) {
      String name = section.getKey();
      if (name.contains("Spawner") && !name.equals("KubeSpawner")) {
        section.getValue().fields().keySet().stream()
            .filter(trait -> !(name.equals("Spawner") && trait.equals(GroupOverrides.TRAIT)))
            .forEach(traits::add);
      }
    }
    return traits;
  }

  private static void warn(String reason, Position position, Survey survey) {
    warn(
        reason + ", so the user servers may have profiles and placement that are not checked",
        "Keep `singleuser`'s placement and profiles in the chart's own values. The policies reach"
            + " every user pod all the same.",
        position,
        survey);
  }

  static void warnOfCombinations(int most, Position position, Survey survey) {
    warn(
        "`group_overrides` combine in more than "
            + most
            + " ways, so the servers of users in several groups are not checked",
        "Have the entries set the same keys, so that a later one replaces an earlier one.",
        position,
        survey);
  }

  static void warnOfSharedSlug(String slug, Position position, Survey survey) {
    warn(
        "the default profile has the slug " + slug + " of an earlier one, so it is not checked",
        "Give each profile a `slug` of its own.",
        position,
        survey);
  }

  private static void warn(String message, String remedy, Position position, Survey survey) {
    survey.diagnostics().add(Diagnostic.of(Code.UNSEEN_PLACEMENT, position, message, remedy));
  }
}
