/* Who sent a request, and the server's rules for callers. */
#pragma once

#include "schemas/schema.h"

/* A zeroed caller is anonymous. */
typedef struct {
    bool is_local; /* The caller is the command line, which has the files anyway and may do everything. */
    ag_str user;   /* Is absent for an anonymous caller, and empty for a valid token that names no user. */
    ag_str_list groups;
    bool has_own_groups; /* The groups came with the name, so the system's groups do not count. */
    ag_str problem;      /* Says why the request's credentials were rejected. */
    bool is_cross_site;  /* Another site's page may have made a browser send the request. */
    ag_str address;
} ag_caller;

/* With a zeroed policy, everybody may view everything and nobody may change anything. */
typedef struct {
    bool needs_identity; /* The server can identify callers, so it refuses anonymous ones. */
    bool has_acls;
    bool allows_actions;
    const char *admins, *admin_groups; /* comma-separated, with * for all; may be NULL */

    /* Looks up the groups of a user whose name came without any. It may wait. May be NULL. */
    ag_str_list (*groups_of)(ag_str user, ag_arena *arena);
} ag_policy;
