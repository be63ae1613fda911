/* The certificate authorities of Hadoop's clients: the JKS or PKCS #12 file that ssl-client.xml names. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Gives them as PEM, in the arena. It leaves *pem absent if no file is named. */
bool ag_hadoop_trust_store_read(ag_arena *arena, ag_str *pem, ag_error *err);
