package berth.model.policy;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Joins a region's own document with the policies that cover it. */
final class RegionMerger {
  private static final Comparator<Rule> BY_RANK =
      (a, b) ->
          a.priority() == b.priority()
              ? a.title().compareTo(b.title())
              : Long.compare(b.priority(), a.priority());

  private final Section own;
  private final List<Section> shared;
  private final Diagnostics diagnostics;

  private RegionMerger(Section own, List<Section> shared, Diagnostics diagnostics) {
    this.own = own;
    this.shared = shared;
    this.diagnostics = diagnostics;
  }

  static Region merge(Section own, List<Section> shared, Diagnostics diagnostics) {
    return new RegionMerger(own, shared, diagnostics).merge();
  }

  private Region merge() {
    List<Section> all = new ArrayList<>(shared);
    all.add(own);
    List<Rule> rules = new ArrayList<>();
    List<PrePuller> prePullers = new ArrayList<>();
    List<Match> recreate = new ArrayList<>();
    List<Acceptance> accept = new ArrayList<>();
    Map<String, Pool> pools = new TreeMap<>();
    for (Section section : all) {
      rules.addAll(section.rules());
      accept.addAll(section.accept());
      section.prePuller().ifPresent(prePullers::add);
      section.recreate().ifPresent(recreate::add);
      for (Pool pool : section.pools()) {
        if (deciding("pools", pool.name()).title().equals(section.title())) {
          pools.put(pool.name(), pool);
        }
      }
    }
    rules.sort(BY_RANK);
    List<App> apps = new ArrayList<>();
    for (Map.Entry<String, Node> app : new TreeMap<>(own.spec().get("apps").fields()).entrySet()) {
      apps.add(App.read(app.getKey(), app.getValue()));
    }
    Node onyxia = deciding("onyxia").spec();
    Node sync = deciding("sync").spec();
    return new Region(
        own.name().text(),
        apps,
        Entry.read(own.spec()),
        rules,
        List.copyOf(pools.values()),
        PoolSources.read(
            deciding("poolsFrom").spec().get("poolsFrom"),
            deciding("ignorePools").spec().get("ignorePools")),
        prePullers,
        deciding("prePuller", "gate").prePuller().flatMap(PrePuller::gate),
        deciding("extendedResourceToleration").spec().get("extendedResourceToleration").isTrue(),
        recreate,
        OnyxiaForms.read(onyxia.get("onyxia"), onyxia.positionOf("onyxia")),
        sync.get("sync").isNull()
            ? Optional.empty()
            : Optional.of(Sync.read(sync.get("sync"), sync.positionOf("sync"))),
        ChartSettings.read(field -> deciding(field).spec().get(field)),
        own.name().position(),
        accept,
        Set.of());
  }

  /**
   * The document that has the say on something that a region has only one of: the region's own if
   * it speaks, or else any policy's, which must then all agree.
   */
  private Section deciding(String... path) {
    Pointer field = Pointer.of(path);
    Section first = own;
    if (own.spec().at(field).isPresent()) {
      return own;
    }
    for (Section section : shared) {
      Node value = section.spec().at(field);
      Node earlier = first.spec().at(field);
      if (value.isPresent() && earlier.isNull()) {
        first = section;
      } else if (value.isPresent() && !Objects.equals(value.value(), earlier.value())) {
        reportConflict(field, section, first, earlier.position());
      }
    }
    return first;
  }

  private void reportConflict(Pointer field, Section second, Section first, Position firstPlace) {
    Diagnostic conflict =
        Diagnostic.of(
                Code.RULE_CONFLICT,
                second.spec().at(field).position(),
                first.title() + " and " + second.title() + " disagree on `" + field.dotted() + "`",
                "Make them agree, narrow a `regionSelector`, or set it in the region itself.")
            .note(first.title() + " sets it here", firstPlace);
    diagnostics.addAll(List.of(conflict), own.name().text());
  }
}
