package berth.load;

import berth.diagnostic.Position;
import berth.yaml.Pointer;

/**
 * Values of a release that berth cannot read.
 *
 * @param sets the one value that they set, or the root if they may set any
 */
public record UnreadValues(String what, Pointer sets, Position position) {}
