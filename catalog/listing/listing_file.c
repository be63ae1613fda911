#include "catalog/listing/listing_file.h"

#include <stdio.h>

#include "source/source.h"

ag_journal *ag_listing_file_open(const char *store_directory, const char *name,
                                 bool (*on_record)(void *context, size_t number, ag_str record), void *context)
{
    char heading[128] = {0}, format[sizeof heading];
    char *directory = ag_format("%s/listings", store_directory), *path = ag_format("%s/%s", directory, name);
    ag_error err;
    ag_journal *journal = NULL;
    ag_source_file *file = ag_source_open(path, &err);
    if (file && ag_source_read(file, 0, heading, sizeof heading - 1, &err) > 0 && strchr(heading, '\n') &&
        sscanf(heading, "afterglow %100[^\n]", format) == 1)
        journal = ag_journal_new(directory, name,
                                 (ag_journal_options){format, .never_waits = true, .on_record = on_record, context});
    ag_source_close(file);
    free(directory);
    free(path);
    return journal;
}
