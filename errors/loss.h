/* Parses the reason that Spark, YARN or Kubernetes gives for an executor's removal. */
#pragma once

#include "base/str.h"

/* These texts point into the reason. Any but the first three may be absent. */
typedef struct {
    ag_str whole;
    ag_str line;         /* This is the line that tells most. */
    ag_str statement;    /* This is what the cluster manager says, without the two parts below. */
    ag_str own_status;   /* This is Kubernetes' status of the executor's own container. */
    ag_str quoted_log;   /* This is the end of the executor's log, which YARN quotes. */
    ag_str container;    /* If `line` is from one container's status, this is that container's name. */
    int64_t exit_code;   /* It is AG_NONE if the reason has none for the executor. */
    bool blames_sidecar; /* Another container of the pod has ended, and the executor's has not. */
} ag_loss_text;

ag_loss_text ag_parse_loss(ag_str reason);
