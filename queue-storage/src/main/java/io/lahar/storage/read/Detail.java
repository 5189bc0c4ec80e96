package io.lahar.storage.read;

import io.lahar.storage.pack.StoredEvent;

/** How much of each event a read wants. The order is part of the format of a query. */
public enum Detail {
  WHOLE,
  METADATA,
  IDS;

  StoredEvent of(StoredEvent event) {
    return switch (this) {
      case WHOLE -> event;
      case METADATA -> event.withoutPayload();
      case IDS -> event.idOnly();
    };
  }
}
