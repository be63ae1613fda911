/* One try to hand an alert to a webhook, signed as the Standard Webhooks specification has it. */
#pragma once

#include "server/alerts/webhook.h"

typedef enum {
    AG_DELIVERED,
    AG_NOT_DELIVERED, /* Any other alert would fare no better now. */
    AG_ALERT_REFUSED, /* The receiver objects to this message. */
} ag_delivery;

/* Unless it is delivered, *err says why, and *retry_after is the pause in milliseconds that was asked for, or 0. */
ag_delivery ag_deliver(const ag_webhook *hook, const ag_alert *alert, int64_t *retry_after, ag_error *err);
