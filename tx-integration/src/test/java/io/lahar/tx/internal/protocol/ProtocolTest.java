package io.lahar.tx.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lahar.tx.FormatException;
import io.lahar.tx.Outcome;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.Test;

public class ProtocolTest {
  private static final Snapshot SNAPSHOT =
      new Snapshot(1_800_000_000_000_000_009L, IdSet.of(1_800_000_000_000_000_002L));
  private static final Call CALL =
      new Call(
          5,
          List.of(
              new Request.Begin(-1, 30_000, true),
              new Request.Pin(7),
              new Request.Unpin(IdSet.of(7)),
              new Request.GetPrunable(),
              new Request.Prune(IdSet.of(7)),
              new Request.Renew(7, 100),
              new Request.Commit(7, IdSet.of(Long.MIN_VALUE, 0, Long.MAX_VALUE), IdSet.of(3), true),
              new Request.Abort(8),
              new Request.Invalidate(9),
              new Request.GetOutcome(10),
              new Request.GetState(),
              new Request.GetActivity(IdSet.of(1, 2))));
  private static final Answer ANSWER =
      new Answer(
          new InvalidList(3, IdSet.of(4, 5)),
          List.of(
              new Reply.Begun(7, SNAPSHOT, 2),
              new Reply.Status(Outcome.COMMITTED),
              new Reply.Conflict(),
              new Reply.Ids(IdSet.of(7)),
              new Reply.OverLimit("too many"),
              new Reply.State(SNAPSHOT, 1),
              new Reply.Activity(2, List.of(6L, 5L))));

  @Test
  public void everyMessageReadsBack() {
    assertThat(Call.decode(CALL.encode())).isEqualTo(CALL);
    assertThat(Answer.decode(ANSWER.encode())).isEqualTo(ANSWER);
  }

  @Test
  public void anUnknownVersionIsRefusedWithBothVersions() {
    assertThatThrownBy(() -> Call.decode(new byte[] {99}))
        .isInstanceOf(FormatException.class)
        .hasMessageContainingAll("version 99", "version 1");
  }

  @Test
  public void damageGivesAFormatErrorOrAnotherMessage() {
    assertSurvivesDamage(CALL.encode(), Call::decode);
    assertSurvivesDamage(ANSWER.encode(), Answer::decode);
  }

  private static void assertSurvivesDamage(byte[] sound, Consumer<byte[]> decoder) {
    Random random = new Random(2);
    for (int i = 0; i < 5_000; i++) {
      byte[] damaged =
          Arrays.copyOf(
              sound, random.nextBoolean() ? sound.length : 1 + random.nextInt(sound.length));
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      assertThat(catchThrowable(() -> decoder.accept(damaged)))
          .matches(error -> error == null || error instanceof FormatException);
    }
  }
}
