/* Gives jobs, stage attempts and SQL executions one interface, so that one piece of code lists, counts or searches any.
 */
#pragma once

#include "insight/core/app_reader.h"
#include "insight/core/text_query.h"

typedef struct {
    int64_t id, attempt;
    unsigned status;
    ag_str title;
    ag_span span;
    ag_work work; /* A job has only the task counts, and an execution has none of it. */
} ag_item;

typedef struct {
    ag_table table;
    ag_match_kind match;
    const ag_type *summary;
    ag_item (*item_of)(const ag_app_reader *app, const void *record);
    ag_text_map (*texts_of)(const ag_app_reader *app, const void *record); /* Gives the searchable fields. */
    void (*summarise)(const ag_app_reader *app, const void *record, size_t max_length, void *summary);
} ag_item_kind;

extern const ag_item_kind ag_job_items, ag_stage_items, ag_sql_items;

typedef union {
    ag_job job;
    ag_stage stage;
    ag_execution execution;
} ag_item_record;

/* These two give a stage attempt as it ran, where Spark has overwritten it. Only a stage has an `attempt`. */
bool ag_item_read(const ag_app_reader *app, const ag_item_kind *kind, int64_t id, int64_t attempt,
                  ag_item_record *record);

/* Visits in key order. The record, and whatever the visitor puts into the reader's arena, last only for the call.
 * Masking takes time, so a visitor that only counts or hashes should ask for AG_NUMBERS_ONLY. */
typedef enum { AG_NUMBERS_ONLY, AG_MASKED_TEXTS } ag_visit_need;
typedef void ag_item_visitor(const ag_item_record *record, const ag_item *item, void *context);
void ag_items_visit(const ag_app_reader *app, const ag_item_kind *kind, ag_visit_need need, ag_item_visitor *visit,
                    void *context);

/* Visits, with masked texts, at least the items that have the text in a searchable field or as their id. */
void ag_items_search(const ag_app_reader *app, const ag_item_kind *kind, const ag_text_query *query,
                     ag_item_visitor *visit, void *context);
