/* Java's own format for key stores, JKS. */
#pragma once

#include "base/str.h"
#include "server/http/key_store.h"

bool ag_is_jks(ag_str content);

/* Adds the first key with its chain, or to a store that `is_for_trust` each certificate that Java would trust. */
bool ag_jks_parse(ag_key_store *store, ag_str content, const char *path, const char *password, ag_error *err);
