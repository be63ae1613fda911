/* Tells a program that runs to its end from one that waits for its users. */
#pragma once

#include "insight/core/app_reader.h"

typedef enum {
    AG_MODE_BATCH,       /* A program runs until it is done, or dies of an error. */
    AG_MODE_INTERACTIVE, /* A shell or a notebook waits for one user, and outlives errors. */
    AG_MODE_SERVER,      /* A server runs its clients' work, and outlives their errors. */
} ag_app_mode;

ag_app_mode ag_app_mode_of(const ag_app_reader *app);
