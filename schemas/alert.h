/* What a webhook is told of a run. */
#pragma once

#include "schemas/fleet.h"

/* Receivers depend on these fields. One may be added, but any other change needs a new version. */
enum { AG_ALERT_VERSION = 1 };

#define AG_ALERT_EVENT_VALUES(X)       \
    X(AG_ALERT_FAILED, "failed")       \
    X(AG_ALERT_ABANDONED, "abandoned") \
    X(AG_ALERT_REGRESSED, "regressed")
AG_DECLARE_ENUM(alert_event, AG_ALERT_EVENT_VALUES);

/* `id` is the run's offset in the feed, and is the same whenever the alert is sent again. `found` is when the run
 * entered the feed. `summary` has no text from the log. */
#define AG_ALERT_FIELDS(X)                    \
    X(version, "version", i64, 0)             \
    X(id, "id", str, AG_UNMASKED)             \
    X(event, "event", alert_event, 0)         \
    X(found, "found", date, 0)                \
    X(summary, "summary", str, 0)             \
    X(url, "url", str, AG_IDENTIFIER)         \
    X(run, "run", run, 0)                     \
    X(currency, "currency", str, AG_OPTIONAL) \
    X(regression, "regression", regression_ref, AG_OPTIONAL)
AG_DECLARE(alert, AG_ALERT_FIELDS);
