/* Why an application failed, and why it was slow. */
#pragma once

#include "insight/lens.h"
#include "schemas/diagnosis.h"

/* The caller's, because only it knows what is secret. Both give a text that lasts as long as the reader's arena. */
typedef struct {
    ag_str (*text)(void *context, ag_str text);
    ag_str (*setting)(void *context, ag_str key, ag_str value);
    void *context;
} ag_censor;

/* Leaves the application's ids, name, user and version to the caller. `outcome` is the listing's. */
ag_diagnosis ag_diagnose(const ag_lens *lens, const ag_censor *censor, ag_outcome outcome);
