package berth.compile.patch;

import berth.compile.resolve.Placed;
import berth.load.Release;
import berth.model.policy.PodFields;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What the plan wants of one release: edits of its merged values, and of its rendered pods. */
public final class ReleaseEdits {
  /** A pod template of a rendered object, with its plan. */
  public record PodSite(Placed placed, Manifest manifest, PodFields fields) {}

  private final Release release;
  private final Patch values;
  private final Edits pods = new Edits();
  private final List<PodSite> sites = new ArrayList<>();
  private final List<Pointer> reserved = new ArrayList<>();
  private final Map<String, Predicate<Manifests>> expectations = new LinkedHashMap<>();

  ReleaseEdits(Release release) {
    this.release = release;
    this.values = new Patch(release.allValues());
  }

  public Release release() {
    return release;
  }

  public Patch values() {
    return values;
  }

  /** What the rendered objects should become. Values or a post-renderer have to get them there. */
  public Edits pods() {
    return pods;
  }

  public List<PodSite> sites() {
    return sites;
  }

  /** Leaves these values, and the pods that they reach, to the platform that knows them. */
  public void reserve(Pointer section) {
    reserved.add(section);
  }

  public boolean isReserved(Pointer value) {
    return reserved.stream().anyMatch(value::startsWith);
  }

  /** Asks that the last render show what a platform has written, if the release is rendered. */
  public void expect(String what, Predicate<Manifests> holds) {
    expectations.put(what, holds);
  }

  public Map<String, Predicate<Manifests>> expectations() {
    return expectations;
  }
}
