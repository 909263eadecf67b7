package berth.compile.platform.jupyterhub;

import berth.compile.platform.Survey;
import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.model.policy.Glob;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Applies a profile, and the choices of its options, to a spawner. */
record Choices(HubValues values, ChartVersion version, Survey survey) {
  /** Starts the origin of every value that a user chooses. */
  static final String PROFILE = "profile ";

  private static final int MOST_PER_PROFILE = 1024;
  private static final String OVERRIDE = "kubespawner_override";

  /** The choices so far, by option, and what they make of the spawner. */
  record Draft(Map<String, String> choices, Spawner spawner) {}

  /** Each draft with each choice of the option that matters, and then with any other choice. */
  List<Draft> branch(List<Draft> drafts, String slug, String option, Node definition) {
    Map<String, Node> choices = new LinkedHashMap<>(definition.get("choices").fields());
    if (version.hasUnlistedChoices() && definition.get("unlisted_choice", "enabled").isTrue()) {
      choices.put("unlisted_choice", definition.get("unlisted_choice"));
    }
    List<Draft> branched = new ArrayList<>();
    for (Draft draft : drafts) {
      boolean others = choices.isEmpty();
      for (Map.Entry<String, Node> choice : choices.entrySet()) {
        String name = slug + "/" + option + "=" + choice.getKey();
        Spawner chosen = apply(draft.spawner(), choice.getValue(), name);
        if (chosen.changesPlacement(choice.getValue().get(OVERRIDE)) || isNamed(name, slug)) {
          Map<String, String> more = new LinkedHashMap<>(draft.choices());
          more.put(option, choice.getKey());
          branched.add(new Draft(more, chosen));
        } else {
          others = true;
        }
      }
      if (others) {
        branched.add(draft);
      }
      if (branched.size() > MOST_PER_PROFILE) {
        throw new Failure(
            Code.LIMIT_EXCEEDED,
            values.holder(),
            "the options of profile "
                + slug
                + " give more than "
                + MOST_PER_PROFILE
                + " placements",
            "Split the profile.");
      }
    }
    return branched;
  }

  /** Whether some match tells this choice from the rest of its profile. */
  private boolean isNamed(String choice, String slug) {
    for (Glob glob : survey.profileGlobs()) {
      if (glob.matches(choice) && !glob.matches(slug)) {
        return true;
      }
    }
    return false;
  }

  Spawner apply(Spawner spawner, Node entry, String name) {
    IgnoredOverrides.warn(entry, OVERRIDE, PROFILE + name, values, survey);
    return spawner.with(entry.get(OVERRIDE), PROFILE + name);
  }
}
