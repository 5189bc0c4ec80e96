package io.lahar.it.support;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.tephra.Transaction;
import org.apache.tephra.TransactionAware;

/** A {@link TransactionAware} that changes one key, and notes what it is told. */
public final class ForeignStore implements TransactionAware {
  private final List<String> calls = new ArrayList<>();
  private final boolean works;

  private ForeignStore(boolean works) {
    this.works = works;
  }

  public static ForeignStore sound() {
    return new ForeignStore(true);
  }

  /** Fails to write, which leaves its transaction in doubt and so makes it invalid. */
  public static ForeignStore broken() {
    return new ForeignStore(false);
  }

  public List<String> calls() {
    return calls;
  }

  @Override
  public void startTx(Transaction tx) {
    calls.add("start");
  }

  @Override
  public void updateTx(Transaction tx) {
    calls.add("update");
  }

  @Override
  public Collection<byte[]> getTxChanges() {
    return List.of(Bytes.toBytes("key"));
  }

  @Override
  public boolean commitTx() {
    calls.add("persist");
    return works;
  }

  @Override
  public void postTxCommit() {
    calls.add("committed");
  }

  @Override
  public boolean rollbackTx() {
    calls.add("rollback");
    return true;
  }

  @Override
  public String getTransactionAwareName() {
    return "store";
  }
}
