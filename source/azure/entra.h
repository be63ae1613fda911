/* Gets a token for Azure Storage from Microsoft Entra ID: by a client secret, a workload identity or a managed one. */
#pragma once

#include "source/core/keyring.h"
#include "source/core/settings.h"

typedef enum { AG_NO_IDENTITY, AG_CLIENT_SECRET, AG_WORKLOAD_IDENTITY, AG_MANAGED_IDENTITY } ag_entra_kind;

typedef struct {
    ag_entra_kind kind;
    const char *origin; /* for messages */
    const char *url;
    const char *client_id;
    const char *secret; /* the client's, or that of a hosting service's own endpoint */
    const char *token_file;
} ag_entra_identity;

/* These two leave the zeroed identity without a kind if they find none. With `is_wanted`, the second takes the
 * machine's managed identity then. */
bool ag_entra_from_settings(ag_setting_finder *find, const void *context, ag_arena *arena, ag_entra_identity *identity,
                            ag_error *err);
bool ag_entra_from_variables(bool is_wanted, ag_arena *arena, ag_entra_identity *identity, ag_error *err);

ag_credential_finder ag_entra_token_find; /* Its context is the identity. */
