package io.lahar.tx.internal;

/**
 * The transactions that ended without committing and may have left cells behind.
 *
 * <p>The version grows with every change, so the list travels only when the other end lacks it. A
 * later version may always stand in for an earlier one.
 */
public record InvalidList(long version, IdSet ids) {
  /** What a process knows before it has heard from the host. */
  public static final InvalidList UNKNOWN = new InvalidList(0, IdSet.EMPTY);

  public boolean contains(long id) {
    return ids.contains(id);
  }

  public void writeTo(Encoder out) {
    ids.writeTo(out.number(version));
  }

  public static InvalidList readFrom(Decoder in) {
    return new InvalidList(in.number(), IdSet.readFrom(in));
  }
}
