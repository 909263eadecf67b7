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
import java.util.Optional;

/** Applies a profile, and the choices of its options, to a spawner. */
record Choices(HubValues values, ChartVersion version, Survey survey) {
  /** Starts the origin of every value that a user chooses. */
  static final String PROFILE = "profile ";

  private static final int MOST_PER_PROFILE = 1024;
  private static final String OVERRIDE = "kubespawner_override";

  /**
   * The choices so far, by option, and what they make of the spawner.
   *
   * @param placing those of the choices that bear on placement, or that a rule names
   */
  record Draft(Map<String, String> choices, Map<String, String> placing, Spawner spawner) {
    static Draft of(Spawner spawner) {
      return new Draft(Map.of(), Map.of(), spawner);
    }
  }

  /** The sorts of pod that a profile gives; empty if resources make too many to check. */
  Optional<List<Draft>> bySize(Spawner spawner, String slug, Node profile) {
    return drafts(spawner, slug, profile, true);
  }

  /** The sorts of pod that a profile gives, where resources do not tell choices apart. */
  List<Draft> byPlacement(Spawner spawner, String slug, Node profile) {
    return drafts(spawner, slug, profile, false)
        .orElseThrow(
            () ->
                new Failure(
                    Code.LIMIT_EXCEEDED,
                    values.holder(),
                    "the options of profile "
                        + slug
                        + " give more than "
                        + MOST_PER_PROFILE
                        + " placements",
                    "Split the profile."));
  }

  private Optional<List<Draft>> drafts(Spawner spawner, String slug, Node profile, boolean sized) {
    List<Draft> drafts = List.of(Draft.of(apply(spawner, profile, slug)));
    for (Map.Entry<String, Node> option :
        values.asTheHubReads(profile.get("profile_options")).entrySet()) {
      List<Draft> branched = new ArrayList<>();
      for (Draft draft : drafts) {
        branched.addAll(branch(draft, slug, option.getKey(), option.getValue(), sized));
        if (branched.size() > MOST_PER_PROFILE) {
          return Optional.empty();
        }
      }
      drafts = branched;
    }
    return Optional.of(drafts);
  }

  /** The draft with each choice that places it, each that sizes it, and then any other choice. */
  private List<Draft> branch(
      Draft draft, String slug, String option, Node definition, boolean sized) {
    Map<String, Node> choices = new LinkedHashMap<>(definition.get("choices").fields());
    if (version.hasUnlistedChoices() && definition.get("unlisted_choice", "enabled").isTrue()) {
      choices.put("unlisted_choice", definition.get("unlisted_choice"));
    }
    List<Draft> branched = new ArrayList<>();
    List<Draft> sizes = new ArrayList<>();
    boolean others = choices.isEmpty();
    for (Map.Entry<String, Node> choice : choices.entrySet()) {
      String name = slug + "/" + option + "=" + choice.getKey();
      Spawner chosen = apply(draft.spawner(), choice.getValue(), name);
      Node override = choice.getValue().get(OVERRIDE);
      Map<String, String> more = with(draft.choices(), option, choice.getKey());
      if (chosen.changesPlacement(override) || isNamed(name, slug)) {
        branched.add(new Draft(more, with(draft.placing(), option, choice.getKey()), chosen));
      } else if (sized && Spawner.changesResources(override)) {
        sizes.add(new Draft(more, draft.placing(), chosen));
      } else {
        others = true;
      }
    }
    branched.addAll(sizes);
    if (others) {
      branched.add(draft);
    }
    return branched;
  }

  private static Map<String, String> with(
      Map<String, String> choices, String option, String choice) {
    Map<String, String> more = new LinkedHashMap<>(choices);
    more.put(option, choice);
    return more;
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

  private Spawner apply(Spawner spawner, Node entry, String name) {
    IgnoredOverrides.warn(entry, OVERRIDE, PROFILE + name, values, survey);
    Spawner next = spawner.with(entry.get(OVERRIDE), PROFILE + name);
    if (Spawner.changesResources(entry.get(OVERRIDE))) {
      survey.diagnostics().addAll(next.invalidAmounts());
    }
    return next;
  }
}
