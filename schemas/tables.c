#include "schemas/tables.h"

#include "base/map.h"
#include "schemas/environment.h"
#include "schemas/job.h"
#include "schemas/replay.h"
#include "schemas/series.h"
#include "schemas/session.h"
#include "schemas/sql.h"
#include "schemas/stage.h"
#include "schemas/storage.h"
#include "schemas/streaming.h"
#include "schemas/work.h"

#define AS_ROW(table, T, keys) {&#table[3], &ag_##T##_type, keys},
const ag_table_info ag_tables[AG_TABLE_COUNT] = {AG_TABLES(AS_ROW)};

uint64_t ag_tables_fingerprint(void)
{
    static _Atomic uint64_t known; /* Each store that is made or opened asks for it. */
    uint64_t hash = known;
    if (hash)
        return hash;
    for (const ag_table_info *table = ag_tables; table < ag_tables + AG_TABLE_COUNT; table++) {
        hash = ag_stable_hash(ag_str_of(table->keys), ag_stable_hash(ag_str_of(table->name), hash));
        hash = ag_type_fingerprint(table->type, hash);
    }
    known = hash;
    return hash;
}
