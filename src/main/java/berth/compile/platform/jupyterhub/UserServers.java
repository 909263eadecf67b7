package berth.compile.platform.jupyterhub;

import berth.compile.platform.Survey;
import berth.compile.platform.jupyterhub.Choices.Draft;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Selection;
import berth.model.scheduling.SourcedSetting;
import berth.model.workload.PlatformRole;
import berth.model.workload.Profile;
import berth.model.workload.Workload;
import berth.model.workload.WorkloadId;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The sorts of pod that one hub spawns: the default, and each profile with each combination of the
 * choices that matter to placement or resources; and all those again for users whose groups change
 * either.
 */
final class UserServers {
  static final String KIND = "UserServer";

  /**
   * Some choices, by option, and the pod that they give. An option left out has another choice.
   *
   * @param placing the choices without those that change only resources
   */
  record Variant(Map<String, String> choices, Map<String, String> placing, Workload workload) {}

  /**
   * A profile. Its variants with more choices come first.
   *
   * @param displayName set when the hub must derive the slug itself
   */
  record Offer(String slug, String displayName, List<Variant> variants) {
    /** The fewest variants that tell apart the pods whose edits differ. */
    List<Variant> distinctBy(Function<Workload, Object> edit) {
      Map<Map<String, String>, Variant> merged = new LinkedHashMap<>();
      for (Variant one : variants) {
        Variant first =
            merged.putIfAbsent(
                one.placing(), new Variant(one.placing(), one.placing(), one.workload()));
        if (first != null && !edit.apply(first.workload()).equals(edit.apply(one.workload()))) {
          return variants;
        }
      }
      return List.copyOf(merged.values());
    }
  }

  /**
   * The pods of the users who get these entries of {@code group_overrides}.
   *
   * @param plain the pod without a profile
   */
  record Audience(List<String> overrides, Workload plain, List<Offer> offers) {}

  private final HubValues values;
  private final ChartVersion version;
  private final WorkloadId id;
  private final Map<String, String> labels;
  private final Survey survey;
  private final boolean fullySeen;
  private final boolean sizedByCode;
  private final boolean profilesMayChange;
  private final GroupOverrides groups;
  private final List<Audience> audiences = new ArrayList<>();
  private final List<Workload> workloads = new ArrayList<>();

  /** The names of the pods follow the hub's, and their labels its install's. */
  UserServers(
      HubValues values,
      ChartVersion version,
      WorkloadId hub,
      Map<String, String> hubLabels,
      Survey survey) {
    this.values = values;
    this.version = version;
    this.survey = survey;
    this.id =
        new WorkloadId(KIND, hub.namespace(), hub.name().replaceFirst("hub$|$", "singleuser"), "");
    this.labels = new TreeMap<>(hubLabels);
    labels.keySet().removeIf(key -> key.startsWith("hub.jupyter.org/"));
    labels.put(Component.LABEL, "singleuser-server");
    labels.put(Component.STANDARD_LABEL, "singleuser-server");
    labels.putAll(values.get("singleuser.extraLabels").textsByKey());
    Survey own = apart();
    HubCode code = new HubCode(values);
    UnseenConfig.check(values, code, own);
    Spawner spawner = Spawner.of(values, version);
    own.diagnostics().addAll(spawner.invalidAmounts());
    this.sizedByCode = code.maySizePods();
    this.profilesMayChange = UnseenConfig.mayChangeProfiles(values, code);
    this.groups = new GroupOverrides(values, version, spawner, own);
    addAudience(List.of(), spawner, own);
    for (List<String> overrides : groups.combinations()) {
      addAudience(overrides, groups.apply(spawner, overrides), apart());
    }
    List<Diagnostic> found = own.diagnostics().list();
    survey.diagnostics().addAll(found);
    this.fullySeen =
        version.isKnown() && found.stream().noneMatch(one -> one.code() == Code.UNSEEN_PLACEMENT);
  }

  private void addAudience(List<String> overrides, Spawner spawner, Survey reporting) {
    Node configured = values.get("hub.config.KubeSpawner.profile_list");
    List<Node> profiles =
        Spawner.items(configured.isPresent() ? configured : values.get("singleuser.profileList"));
    Workload plain = workload(overrides, "", Draft.of(spawner), true);
    // Where there are profiles, a spawn that names none gets the default one.
    if (!profiles.isEmpty() && !profilesMayChange) {
      plain = plain.dormant();
    }
    workloads.add(plain);
    Map<String, Offer> offers = new LinkedHashMap<>();
    Choices chooser = new Choices(values, version, reporting);
    for (Node profile : profiles) {
      String displayName = profile.get("display_name").text();
      String derived = Slugs.of(displayName);
      String slug = profile.get("slug").textOr(derived.isEmpty() ? displayName : derived);
      if (!offers.containsKey(slug)) {
        Offer offer = offer(overrides, slug, profile, spawner, chooser);
        offers.put(slug, offer);
        offer.variants().forEach(variant -> workloads.add(variant.workload()));
      } else if (profile.get("default").isTrue()) {
        // A spawn that names the slug gets the first; only as the default can this one run.
        UnseenConfig.warnOfSharedSlug(slug, values.holder(), reporting);
      }
    }
    audiences.add(new Audience(overrides, plain, List.copyOf(offers.values())));
  }

  private Offer offer(
      List<String> overrides, String slug, Node profile, Spawner spawner, Choices chooser) {
    Optional<List<Draft>> sized = chooser.bySize(spawner, slug, profile);
    List<Draft> drafts = sized.orElseGet(() -> chooser.byPlacement(spawner, slug, profile));
    List<Variant> variants = new ArrayList<>();
    for (Draft draft : drafts) {
      variants.add(
          new Variant(
              draft.choices(),
              draft.placing(),
              workload(overrides, slug, draft, sized.isPresent())));
    }
    String displayName = profile.get("display_name").text();
    boolean certain = profile.get("slug").isPresent() || Slugs.isCertain(displayName);
    return new Offer(slug, certain ? "" : displayName, variants);
  }

  private static List<String> names(
      List<String> overrides, String slug, Map<String, String> choices, String choicePrefix) {
    List<String> names = new ArrayList<>();
    overrides.forEach(key -> names.add(GroupOverrides.NAME + key));
    if (!slug.isEmpty()) {
      names.add(slug);
    }
    choices.forEach((option, choice) -> names.add(choicePrefix + option + "=" + choice));
    return names;
  }

  private WorkloadId idOf(List<String> overrides, String slug, Map<String, String> choices) {
    return new WorkloadId(
        KIND, id.namespace(), id.name(), String.join("/", names(overrides, slug, choices, "")));
  }

  private Workload workload(List<String> overrides, String slug, Draft draft, boolean sized) {
    List<SourcedSetting> given = values.located(draft.spawner().given());
    Map<String, String> chosen = new TreeMap<>();
    for (SourcedSetting one : given) {
      if ((one.origin().startsWith(Choices.PROFILE)
              || one.origin().startsWith(GroupOverrides.ORIGIN))
          && one.setting() instanceof Selection selection
          && selection.value() != null) {
        chosen.put(selection.key(), selection.value());
      }
    }
    // No pool can be checked against text that the user has yet to type.
    boolean typedIn =
        draft.choices().containsValue("unlisted_choice")
            && given.stream().anyMatch(one -> one.setting().toString().contains("{value}"));
    List<String> placing = groups.placing(overrides);
    Workload workload =
        new Workload(
            idOf(overrides, slug, draft.choices()),
            labels,
            PlatformRole.USER_SERVER,
            new Profile(names(placing, slug, draft.placing(), slug + "/"), chosen),
            typedIn || draft.spawner().variesByUser()
                ? Optional.empty()
                : Optional.of(draft.spawner().pod(sized && !sizedByCode)),
            given,
            values.holder());
    // A rule that names a profile's pod means it in every size.
    WorkloadId anySize = idOf(placing, slug, draft.placing());
    return anySize.equals(workload.id())
        ? workload
        : workload.within(List.of(anySize), labels, given, values.holder());
  }

  /** The default comes first. */
  List<Workload> workloads() {
    return workloads;
  }

  /** The same workloads, in the same order, under values with other {@code singleuser} defaults. */
  List<Workload> respawn(HubValues other) {
    return new UserServers(other, version, id, labels, apart()).workloads;
  }

  /** With diagnostics of its own. */
  private Survey apart() {
    return survey.of(survey.objects(), survey.namespace());
  }

  /**
   * Users without overrides come first, and the rest in {@link GroupOverrides#combinations}' order.
   */
  List<Audience> audiences() {
    return audiences;
  }

  ChartVersion version() {
    return version;
  }

  /** Whether no warning says that the hub may spawn other pods than these. */
  boolean isFullySeen() {
    return fullySeen;
  }
}
