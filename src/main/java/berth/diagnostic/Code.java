package berth.diagnostic;

import static berth.diagnostic.Exit.BUG;
import static berth.diagnostic.Exit.DONE;
import static berth.diagnostic.Exit.ENVIRONMENT;
import static berth.diagnostic.Exit.REFUSED;
import static berth.diagnostic.Exit.STALE;

import java.util.Locale;

/** Every kind of diagnostic. The names are public and stable; docs/diagnostics.md has each. */
public enum Code {
  // Reading
  YAML_SYNTAX(REFUSED),
  NOT_TEXT(REFUSED),
  LIMIT_EXCEEDED(REFUSED),
  OUTSIDE_PROJECT(REFUSED),

  // Policies
  UNKNOWN_FIELD(REFUSED),
  MISSING_FIELD(REFUSED),
  INVALID_VALUE(REFUSED),
  DUPLICATE_NAME(REFUSED),
  NO_REGION(REFUSED),
  UNUSED_POLICY(DONE),

  // Bases
  MISSING_BASE(REFUSED),
  INVALID_BASE(REFUSED),
  UNSAFE_BASE(REFUSED),
  KUSTOMIZE_FAILED(REFUSED),

  // Rules
  UNMATCHED_RULE(REFUSED),
  UNMATCHED_NAME(DONE),
  RULE_CONFLICT(REFUSED),
  BASE_CONFLICT(REFUSED),
  NARROWED_AGENT(DONE),

  // Pools and the gate
  UNKNOWN_POOL(REFUSED),
  NO_POOL(REFUSED),
  UNREACHABLE_POOL(DONE),
  ASSUMED_POOL(DONE),
  NOT_EXCLUSIVE(REFUSED),
  NO_PULLER(REFUSED),
  WRONG_GATE_KEY(REFUSED),
  INVALID_GATE(REFUSED),
  UNUSED_GATE(DONE),
  GATE_NEVER_OPENS(REFUSED),
  INSTALL_DEADLOCK(REFUSED),
  POOL_NOT_PREPULLED(DONE),

  // Platforms
  CANNOT_PLACE(REFUSED),
  UNKNOWN_KIND(REFUSED),
  HIDDEN_VALUES(REFUSED),
  UNSEEN_PLACEMENT(DONE),
  IGNORED_OVERRIDE(DONE),
  NEEDS_RECREATION(DONE),

  // Overlays
  INEXACT_PATCH(REFUSED),
  INVALID_SYNC(REFUSED),
  NOT_OWNED(REFUSED),
  OVERLAY_REMOVED(DONE),
  STALE_OVERLAY(STALE),

  // Git
  NO_REPOSITORY(ENVIRONMENT),
  UNKNOWN_REVISION(ENVIRONMENT),
  UNFINISHED_MERGE(REFUSED),
  NEEDS_PRUNE(REFUSED),
  FROM_UNCOMMITTED(DONE),
  UNCOMMITTED_SOURCE(REFUSED),
  UNPUSHED_SOURCE(REFUSED),
  STALE_SOURCE(REFUSED),
  PLAINTEXT_SECRET(REFUSED),
  INSECURE_REMOTE(REFUSED),
  CHECKOUT_BEHIND(DONE),
  REPOSITORY_BUSY(ENVIRONMENT),
  SIGNING_FAILED(ENVIRONMENT),
  REMOTE_FAILED(ENVIRONMENT),
  PUSH_REJECTED(ENVIRONMENT),
  GIT_FAILED(ENVIRONMENT),

  // Forges
  FORGE_SETTINGS(Exit.USAGE),
  FORGE_DENIED(ENVIRONMENT),
  FORGE_RATE_LIMITED(ENVIRONMENT),
  FORGE_FAILED(ENVIRONMENT),

  // Starting a project

  // The run itself
  USAGE(Exit.USAGE),
  MISSING_PROGRAM(ENVIRONMENT),
  TIMED_OUT(ENVIRONMENT),
  IO_FAILED(ENVIRONMENT),
  OUT_OF_MEMORY(ENVIRONMENT),
  INTERNAL_ERROR(BUG);

  private final Exit exit;

  Code(Exit exit) {
    this.exit = exit;
  }

  public Exit exit() {
    return exit;
  }

  /** Whether the run fails. The other codes are warnings. */
  public boolean isError() {
    return exit != DONE;
  }

  /** The name that users see, such as {@code unknown-field}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
