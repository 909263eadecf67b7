package berth.platform.jupyterhub;

import berth.diagnostic.Diagnostics;
import berth.platform.Survey;
import berth.platform.jupyterhub.Choices.Draft;
import berth.scheduling.Given;
import berth.scheduling.Selection;
import berth.workload.Duty;
import berth.workload.Profile;
import berth.workload.Workload;
import berth.workload.WorkloadId;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The sorts of pod that one hub spawns: the default, and each profile with each combination of the
 * choices that matter to placement.
 */
final class UserServers {
  static final String KIND = "UserServer";

  /** Some choices, by option, and the pod that they give. An option left out has another choice. */
  record Variant(Map<String, String> choices, Workload workload) {}

  /**
   * A profile. Its variants with more choices come first.
   *
   * @param displayName set when the hub must derive the slug itself
   */
  record Offer(String slug, String displayName, List<Variant> variants) {}

  private final HubValues values;
  private final WorkloadId id;
  private final Map<String, String> labels;
  private final Survey survey;
  private final List<Offer> offers = new ArrayList<>();
  private final List<Workload> workloads = new ArrayList<>();

  /** The names of the pods follow the hub's, and their labels its install's. */
  UserServers(HubValues values, WorkloadId hub, Map<String, String> hubLabels, Survey survey) {
    this.values = values;
    this.survey = survey;
    this.id =
        new WorkloadId(KIND, hub.namespace(), hub.name().replaceFirst("hub$|$", "singleuser"), "");
    this.labels = new TreeMap<>(hubLabels);
    labels.keySet().removeIf(key -> key.startsWith("hub.jupyter.org/"));
    labels.put(Component.LABEL, "singleuser-server");
    labels.put(Component.STANDARD_LABEL, "singleuser-server");
    labels.putAll(values.get("singleuser.extraLabels").textsByKey());
    UnseenConfig.check(values, survey);
    Spawner spawner = Spawner.of(values);
    addWorkload("", new Draft(Map.of(), spawner));
    Node configured = values.get("hub.config.KubeSpawner.profile_list");
    for (Node profile :
        (configured.isPresent() ? configured : values.get("singleuser.profileList")).items()) {
      addProfile(profile, spawner);
    }
  }

  private void addProfile(Node profile, Spawner spawner) {
    String displayName = profile.get("display_name").text();
    String derived = Slugs.of(displayName);
    String slug = profile.get("slug").textOr(derived.isEmpty() ? displayName : derived);
    if (offers.stream().anyMatch(earlier -> earlier.slug().equals(slug))) {
      return;
    }
    Choices chooser = new Choices(values, survey);
    List<Draft> drafts = List.of(new Draft(Map.of(), chooser.apply(spawner, profile, slug)));
    for (Map.Entry<String, Node> option :
        values.asTheHubReads(profile.get("profile_options")).entrySet()) {
      drafts = chooser.branch(drafts, slug, option.getKey(), option.getValue());
    }
    List<Variant> variants = new ArrayList<>();
    for (Draft draft : drafts) {
      variants.add(new Variant(draft.choices(), addWorkload(slug, draft)));
    }
    boolean certain = profile.get("slug").isPresent() || Slugs.isCertain(displayName);
    offers.add(new Offer(slug, certain ? "" : displayName, variants));
  }

  private Workload addWorkload(String slug, Draft draft) {
    List<String> names = new ArrayList<>(slug.isEmpty() ? List.of() : List.of(slug));
    StringBuilder part = new StringBuilder(slug);
    draft
        .choices()
        .forEach(
            (option, choice) -> {
              names.add(slug + "/" + option + "=" + choice);
              part.append('/').append(option).append('=').append(choice);
            });
    List<Given> given = values.located(draft.spawner().given());
    Map<String, String> chosen = new TreeMap<>();
    for (Given one : given) {
      if (one.giver().startsWith(Choices.PROFILE)
          && one.setting() instanceof Selection selection
          && selection.value() != null) {
        chosen.put(selection.key(), selection.value());
      }
    }
    // No pool can be checked against text that the user has yet to type.
    boolean typedIn =
        draft.choices().containsValue("unlisted_choice")
            && chosen.values().stream().anyMatch(value -> value.contains("{value}"));
    Workload workload =
        new Workload(
            new WorkloadId(KIND, id.namespace(), id.name(), part.toString()),
            labels,
            Duty.USER_SERVER,
            new Profile(names, chosen),
            typedIn ? Optional.empty() : Optional.of(draft.spawner().pod()),
            given,
            values.holder());
    workloads.add(workload);
    return workload;
  }

  /** The default comes first. */
  List<Workload> workloads() {
    return workloads;
  }

  /** The same workloads, in the same order, under values with other {@code singleuser} defaults. */
  List<Workload> respawn(HubValues other) {
    Survey silent =
        new Survey(
            survey.base(),
            survey.namespace(),
            survey.profileGlobs(),
            survey.onyxiaRoles(),
            new Diagnostics());
    return new UserServers(other, id, labels, silent).workloads;
  }

  List<Offer> offers() {
    return offers;
  }
}
