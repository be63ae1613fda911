/* The operator's webhooks. Their file is the only source of an address that alerts are sent to. */
#pragma once

#include "base/error.h"
#include "schemas/alert.h"

typedef struct {
    const char *name; /* It is safe in a path and in a metric's label. */
    const char *url;  /* It may be a secret, so no message shows it. */
    ag_str key;       /* It signs the messages. Only a hook in Slack's form may lack one. */
    bool is_slack;
    unsigned events;         /* Bit n stands for the ag_alert_event n. */
    ag_str_list jobs, teams; /* These are patterns, as in a shell. An empty list lets every run pass. */
} ag_webhook;

typedef struct {
    ag_webhook *items;
    size_t count;
} ag_webhooks;

/* Reads a file of properties, each of the form NAME.KEY, into the arena. */
bool ag_webhooks_read(const char *path, ag_arena *arena, ag_webhooks *hooks, ag_error *err);

/* Either text may be absent. */
bool ag_webhook_covers(const ag_webhook *hook, ag_str job, ag_str team);

static inline bool ag_webhook_wants(const ag_webhook *hook, ag_alert_event event)
{
    return hook->events >> event & 1;
}
