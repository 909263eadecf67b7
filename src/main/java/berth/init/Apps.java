package berth.init;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Suggestions;
import berth.inventory.found.Names;
import berth.inventory.input.ImportedFiles;
import berth.pipeline.Project;
import berth.render.kustomize.Base;
import berth.render.kustomize.BaseReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns base folders into named apps. */
final class Apps {
  private final Project project;
  private final BaseReader reader;

  Apps(Project project, BaseReader reader) {
    this.project = project;
    this.reader = reader;
  }

  List<AppDraft> given(Request request) {
    List<AppDraft> apps = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (String argument : request.bases()) {
      AppDraft app = fromArgument(argument);
      if (!app.name().isEmpty() && !taken.add(app.name())) {
        throw new Failure(
            Code.USAGE, "two apps are named `" + app.name() + "`", "Give each a name of its own.");
      }
      if (apps.stream()
          .noneMatch(one -> one.name().equals(app.name()) && one.path().equals(app.path()))) {
        apps.add(app);
      }
    }
    return finished(apps, taken, request);
  }

  /** Of the bases under the root, those of this cluster. */
  List<AppDraft> found(
      List<String> bases, Request request, Skipped skipped, Diagnostics diagnostics) {
    Variants variants = new Variants(project.regions(), skipped);
    List<AppDraft> candidates =
        variants.withoutOtherClusters(bases).stream().map(path -> load("", path)).toList();
    return finished(
        new ArrayList<>(variants.oneOfEach(candidates, diagnostics)), new HashSet<>(), request);
  }

  private List<AppDraft> finished(List<AppDraft> apps, Set<String> taken, Request request) {
    apps.replaceAll(app -> app.name().isEmpty() ? named(app, taken) : app);
    request.namespaces().forEach(argument -> setNamespace(apps, argument));
    apps.sort(Comparator.comparing(AppDraft::name));
    return apps;
  }

  private AppDraft fromArgument(String argument) {
    int equals = Files.isDirectory(project.root().resolve(argument)) ? -1 : argument.indexOf('=');
    String name = equals < 0 ? "" : Names.checked(argument.substring(0, equals), "an app");
    Path folder = project.root().resolve(argument.substring(equals + 1)).normalize();
    String path = project.files().name(folder);
    try {
      if (project.out().startsWith(folder) && folder.startsWith(project.root())) {
        throw new Failure(
            Code.USAGE,
            "`" + argument + "` would hold its own overlay, which Kustomize takes for a cycle",
            "Run `berth init` from the folder above, or move the base into a folder of its own.");
      }
      reader.tree(path, ImportedFiles.at(path, 1, 1));
    } catch (Failure failure) {
      Diagnostic fault = failure.diagnostics().get(0);
      // A fault with a place of its own is in the base; the others are in the argument.
      if (fault.position() == null || fault.position().file().equals(path)) {
        throw new Failure(fault.code(), fault.message(), fault.remedy());
      }
    }
    return load(name, path);
  }

  private AppDraft load(String name, String path) {
    project.progress().accept("reading " + path);
    try {
      Base base = reader.read(path, ImportedFiles.at(path, 1, 1));
      return new AppDraft(name, path, Namespaces.of(base), Optional.of(base));
    } catch (Failure reportedByTheCheck) {
      return new AppDraft(name, path, "", Optional.empty());
    }
  }

  private AppDraft named(AppDraft app, Set<String> taken) {
    List<String> folders = new ArrayList<>(Layout.folders(app.path()));
    String last = folders.get(folders.size() - 1);
    folders.removeIf(folder -> Layout.namesNoApp(folder) || project.regions().contains(folder));
    String name = Names.from(folders.isEmpty() ? last : folders.get(folders.size() - 1), "app");
    if (taken.contains(name) && !name.equals(Names.from(last, "app"))) {
      name = Names.from(name + "-" + last, "app");
    }
    return new AppDraft(Names.claim(name, taken), app.path(), app.namespace(), app.base());
  }

  private static void setNamespace(List<AppDraft> apps, String argument) {
    List<String> names = apps.stream().map(AppDraft::name).toList();
    int equals = argument.indexOf('=');
    if (equals < 0 && apps.size() != 1) {
      throw new Failure(
          Code.USAGE, "`--namespace` does not say for which app", "Write `--namespace APP=NAME`.");
    }
    String app = equals < 0 ? names.get(0) : argument.substring(0, equals);
    if (!names.contains(app)) {
      throw new Failure(
          Code.USAGE, "there is no app `" + app + "`", Suggestions.didYouMean(app, names));
    }
    String namespace = Names.checked(argument.substring(equals + 1), "a namespace");
    apps.set(names.indexOf(app), apps.get(names.indexOf(app)).inNamespace(namespace));
  }
}
