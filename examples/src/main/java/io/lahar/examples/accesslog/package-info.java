/**
 * Counts the visitors and page views of a web server's log, exactly once through failures. Start at
 * {@link io.lahar.examples.accesslog.AccessLogPipeline}.
 */
@NullMarked
package io.lahar.examples.accesslog;

import org.jspecify.annotations.NullMarked;
