#include "catalog/core/counters.h"

#include <stdatomic.h>

#define AS_INFO(counter, name, help) [counter] = {name, help},
const ag_counter_info ag_counters[AG_COUNTER_COUNT] = {AG_COUNTERS(AS_INFO)};

static _Atomic int64_t values[AG_COUNTER_COUNT];

void ag_counter_add(ag_counter counter, int64_t amount)
{
    values[counter] += amount;
}

int64_t ag_counter_value(ag_counter counter)
{
    return values[counter];
}
