package berth.publish;

import berth.publish.forge.Forge;
import java.net.URI;
import java.util.Optional;

/** Where to open a pull request. What is empty is found from the repository's address. */
public record Review(
    Optional<Forge.Product> forge, Optional<URI> api, Optional<String> headBranch) {}
