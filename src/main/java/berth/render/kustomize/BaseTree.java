package berth.render.kustomize;

import berth.yaml.Node;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;

/**
 * The sources of a base.
 *
 * @param path from the project root, as the policy names it
 * @param folder the real path
 * @param folders the real path of each folder with a kustomization
 * @param files every local file that the build reads, from the project root
 * @param plainResources the manifest files, if the base does nothing but list them
 * @param selfContained whether a copy of {@code files} builds the same: nothing is remote, made by
 *     Helm or reached through a link
 */
public record BaseTree(
    String path,
    Path folder,
    Node kustomization,
    List<Path> folders,
    SortedSet<String> files,
    Optional<List<Path>> plainResources,
    boolean usesHelm,
    boolean selfContained) {}
