/* Who asks, as far as whatever carried the request could tell. Zeroed, it is nobody. */
#pragma once

#include "schemas/schema.h"

typedef struct {
    bool is_local; /* the command line, which has the files anyway and may do everything */
    ag_str user;   /* absent for nobody; empty for a valid token that names none */
    ag_str_list groups;
    bool has_own_groups; /* they came with the name, so the system's do not count */
    ag_str problem;      /* why credentials that came with the request were not believed */
    bool is_cross_site;  /* another site's page may have made a browser send it */
    ag_str address;      /* for the log */
} ag_caller;
