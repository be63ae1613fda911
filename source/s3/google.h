/* Gets an OAuth 2 token for Google Cloud Storage: by a file of credentials, or from the metadata server. */
#pragma once

#include "source/s3/settings.h"

/* As ag_credential_finder. */
bool ag_google_token_find(const ag_s3_settings *settings, const ag_credential_search *search, ag_credentials *found,
                          ag_error *err);
