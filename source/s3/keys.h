/* Finds the credentials for a bucket, in the first place that has any. docs/guides/s3.md lists the places. */
#pragma once

#include "source/core/keyring.h"

ag_credential_finder ag_s3_keys_find; /* Its context is the bucket's ag_s3_settings. */
