/* Spark's spark.ui.filters. They are Java classes, so afterglow does the work of those that it knows. */
#pragma once

#include "cli/options/option.h"
#include "server/auth/identity.h"

#define AG_IDENTITY_OPTIONS "--oidc-issuer, --jwt-keys, --jwt-secret-file or --user-header"

/* The settings as they were given. A filter's `params` has those of its parameters that have no setting of their own.
 */
typedef struct {
    ag_words names;
    struct {
        const char *params, *secret;
    } jws;
    struct {
        const char *params, *type, *principal, *keytab, *name_rules, *rule_mechanism, *validity;
    } hadoop;
} ag_filter_options;

extern const ag_option ag_filter_option_rows[];

/* Adds the filters' sources of identity to those that `identity` has. */
bool ag_filters_resolve(const ag_filter_options *given, ag_arena *arena, ag_identity_options *identity, ag_error *err);
