package berth.load.sets;

import berth.yaml.Node;
import java.util.List;

/** The default language, which only puts a parameter in place of its name in double braces. */
final class FastTemplates implements Templates {
  @Override
  public void prepare(List<Use> uses) {}

  /** A name that is no parameter stays as it is. */
  @Override
  public String evaluate(Use use) {
    String text = use.text();
    StringBuilder filled = new StringBuilder();
    int done = 0;
    for (int open = text.indexOf("{{"); open >= 0; open = text.indexOf("{{", done)) {
      int close = text.indexOf("}}", open + 2);
      if (close < 0) {
        break;
      }
      Node parameter = use.parameters().values().get(text.substring(open + 2, close).strip());
      filled.append(text, done, open);
      filled.append(
          parameter.value() instanceof String value ? value : text.substring(open, close + 2));
      done = close + 2;
    }
    return filled.append(text, done, text.length()).toString();
  }

  @Override
  public boolean canFillEarly(Use use) {
    return true;
  }
}
