/* What a reader types to find something. Case never matters. */
#pragma once

#include "schemas/overview.h"

enum { AG_MAX_WORDS = 8 };

/* "task 13" and "TID 13" have an id of one kind, and are one word. A number alone is an id of any kind. */
typedef struct {
    ag_str text; /* It is trimmed. */
    ag_str words[AG_MAX_WORDS];
    size_t count;
    ag_str id;
    int64_t number;    /* This is the id, or AG_NONE. */
    uint32_t id_kinds; /* This has a bit for each ag_match_kind that the id may be of. */
} ag_text_query;

ag_text_query ag_text_query_of(ag_str text);

static inline int64_t ag_wanted_id(const ag_text_query *query, ag_match_kind kind)
{
    return query->id_kinds >> kind & 1 ? query->number : AG_NONE;
}

/* Every word must be in some field. Gives the field with the whole text, or else with the first word, or else NULL. */
const ag_text_entry *ag_find_text(ag_text_map texts, const ag_text_query *query);

/* 10.0.0.1 is not in 10.0.0.12, and a number alone is in no host. A port is compared only if both have one. */
bool ag_is_in_host(ag_str address, ag_str word);
