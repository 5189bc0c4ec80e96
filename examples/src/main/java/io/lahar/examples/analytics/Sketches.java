package io.lahar.examples.analytics;

import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.datasketches.common.ArrayOfStringsSerDe;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.FrequentItemsSketch;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.kll.KllLongsSketch;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** Sums up any number of page views in a bounded size, and is stored as one row. */
final class Sketches {
  private static final byte[] VISITORS = Bytes.toBytes("visitors");
  private static final byte[] PAGES = Bytes.toBytes("pages");
  private static final byte[] RESPONSE_MILLIS = Bytes.toBytes("responseMillis");
  private static final ArrayOfStringsSerDe STRINGS = new ArrayOfStringsSerDe();
  private static final int LOG_VISITOR_BUCKETS = 14;
  private static final int PAGE_SLOTS = 1_024;

  private final HllUnion visitors = new HllUnion(LOG_VISITOR_BUCKETS);
  private final FrequentItemsSketch<String> pages = new FrequentItemsSketch<>(PAGE_SLOTS);
  private final KllLongsSketch responseMillis = KllLongsSketch.newHeapInstance();

  void add(PageView view) {
    visitors.update(view.visitor());
    pages.update(view.page());
    responseMillis.update(view.responseMillis());
  }

  void merge(Result row) {
    if (!row.isEmpty()) {
      visitors.update(HllSketch.heapify(cell(row, VISITORS)));
      pages.merge(FrequentItemsSketch.getInstance(cell(row, PAGES), STRINGS));
      responseMillis.merge(KllLongsSketch.heapify(cell(row, RESPONSE_MILLIS)));
    }
  }

  Put toPut(byte[] row) {
    return new Put(row)
        .addColumn(WebAnalytics.FAMILY, VISITORS, visitors.getResult().toCompactByteArray())
        .addColumn(WebAnalytics.FAMILY, PAGES, pages.toByteArray(STRINGS))
        .addColumn(WebAnalytics.FAMILY, RESPONSE_MILLIS, responseMillis.toByteArray());
  }

  Summary summary(int topPages) {
    return new Summary(
        responseMillis.getN(),
        Math.round(visitors.getEstimate()),
        Stream.of(pages.getFrequentItems(ErrorType.NO_FALSE_POSITIVES))
            .limit(topPages)
            .map(page ->
                new Summary.Page(page.getItem(), page.getLowerBound(), page.getUpperBound()))
            .toList(),
        responseMillis.isEmpty()
            ? OptionalLong.empty()
            : OptionalLong.of(responseMillis.getQuantile(0.5)));
  }

  private static MemorySegment cell(Result row, byte[] qualifier) {
    return MemorySegment.ofArray(row.getValue(WebAnalytics.FAMILY, qualifier));
  }
}
