/* Counts how this process got its stores. Any thread may call these, and none does I/O. */
#pragma once

#include <stdint.h>

#define AG_COUNTERS(X)                                                                                      \
    X(AG_COUNT_REPLAYS, "replays", "Replays of a log from its start.")                                      \
    X(AG_COUNT_FETCHES, "shared_store_fetches", "Stores fetched from the shared store.")                    \
    X(AG_COUNT_FETCHED_BYTES, "shared_store_fetched_bytes", "Bytes of the stores that were fetched.")       \
    X(AG_COUNT_FETCH_MISSES, "shared_store_misses", "Stores that the shared store did not have.")           \
    X(AG_COUNT_FETCH_FAILURES, "shared_store_fetch_failures", "Fetches that met damage or an outage.")      \
    X(AG_COUNT_PUBLISHES, "shared_store_publishes", "Stores published to the shared store.")                \
    X(AG_COUNT_PUBLISHED_BYTES, "shared_store_published_bytes", "Bytes of the stores that were published.") \
    X(AG_COUNT_PUBLISH_FAILURES, "shared_store_publish_failures", "Stores that could not be published.")

#define AG_AS_COUNTER(counter, name, help) counter,
typedef enum { AG_COUNTERS(AG_AS_COUNTER) AG_COUNTER_COUNT } ag_counter;

typedef struct {
    const char *name, *help;
} ag_counter_info;

extern const ag_counter_info ag_counters[AG_COUNTER_COUNT];

void ag_counter_add(ag_counter counter, int64_t amount);
int64_t ag_counter_value(ag_counter counter);
