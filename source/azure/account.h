/* Where a container is and what opens it, from Hadoop's settings and Azure's variables. */
#pragma once

#include "source/azure/entra.h"

typedef struct {
    const char *account, *container;
    const char *origin;         /* scheme and host of the Blob service */
    const char *path;           /* This is the container's percent-encoded path. */
    ag_str key;                 /* decoded; absent without one */
    const char *sas;            /* a query, without its "?"; NULL without one */
    const char *source;         /* the setting or variable that gave either; NULL if neither is given */
    ag_entra_identity identity; /* It serves if it has a kind, and then there is neither a key nor a SAS token. */
    ag_keyring *keyring;        /* It has that identity's token. */
    ag_client_request defaults; /* Each request starts as a copy of this, with its limits. */
    ag_arena arena;
} ag_azure_container;

/* The authority is CONTAINER@ACCOUNT.dfs.core.windows.net or the like. NULL, with AG_BAD_REQUEST, on failure. */
ag_azure_container *ag_azure_container_new(const char *authority, ag_error *err);
