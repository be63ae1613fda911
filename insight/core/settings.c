#include "insight/core/settings.h"

#include "redact/records.h"
#include "schemas/environment.h"

ag_text_map ag_spark_settings(ag_reader *reader)
{
    ag_settings all;
    if (!ag_read_unmasked(reader, AG_SETTINGS, AG_KEY(0), &all, reader->arena))
        return (ag_text_map){0};
    ag_settings own = {.spark = all.spark};
    ag_mask_record(ag_reader_masker(reader), &ag_settings_type, &own, reader->arena);
    return own.spark;
}
