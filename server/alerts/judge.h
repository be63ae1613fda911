/* Decides what an item of the feed calls for. It never waits, so a large log holds up no other run's alert: it has the
 * summaries that it lacks made in the background, and is asked again. One thread at a time. */
#pragma once

#include "base/map.h"
#include "catalog/catalog.h"
#include "server/alerts/webhook.h"

typedef struct {
    ag_catalog *catalog;
    const ag_webhook *hook;
    ag_str server_url;
    ag_map replays; /* It has those that were asked for lately. The caller zeroes it. */
} ag_judge;

typedef enum {
    AG_NOT_JUDGED_YET,
    AG_NEVER_AN_ALERT,
    AG_NO_ALERT_SO_FAR, /* A scheduler may still report that the run failed. */
    AG_ALERT_IS_DUE,
} ag_judgement;

/* `waited` is for how many milliseconds it has been asked about this item. A run that was over before `horizon` is
 * history. The alert is masked, and in the arena. */
ag_judgement ag_judge_item(ag_judge *judge, const ag_feed_item *item, int64_t horizon, int64_t waited, ag_arena *arena,
                           ag_alert *alert);

bool ag_judge_has_exit_report(const ag_judge *judge, const ag_feed_item *item);

void ag_judge_forget_old_replays(ag_judge *judge);
void ag_judge_free(ag_judge *judge); /* The catalog must have stopped. */
