package berth.compile.accept;

import berth.diagnostic.Diagnostic;
import berth.model.policy.Acceptance;

/** A finding that is not shown, and the entry of {@code spec.accept} that covers it. */
public record AcceptedFinding(Diagnostic finding, Acceptance entry) {}
