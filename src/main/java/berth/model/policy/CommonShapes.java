package berth.model.policy;

import berth.yaml.shape.Shape;
import berth.yaml.shape.Shape.Text;

/** Scalars that several parts of the policy language use. */
final class CommonShapes {
  static final Shape FLAG = new Shape.Flag();
  static final Text LINE =
      Text.of(
          "one line of text",
          "[^\\x00-\\x1f\\x7f-\\x9f\\u2028\\u2029]+",
          1000,
          "Use up to 1000 characters, on one line.");

  static final Shape GLOBS = new Shape.ListOf(LINE, false);
  static final Text PATH =
      Text.of(
          "a path into an object",
          "(?:[^./\\s]+(?:\\.[^.\\s]+)*|/.+)",
          300,
          "Write `spec.template.spec`, or `/a/b.c` where a key has a dot.");

  private CommonShapes() {}
}
