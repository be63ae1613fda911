#include "insight/core/text_query.h"

#include "insight/core/app_reader.h"

static uint32_t kinds_called(ag_str word)
{
    static const struct {
        const char *word;
        ag_match_kind kind;
    } labels[] = {{"task", AG_MATCH_TASK},        {"tid", AG_MATCH_TASK},  {"stage", AG_MATCH_STAGE},
                  {"job", AG_MATCH_JOB},          {"query", AG_MATCH_SQL}, {"sql", AG_MATCH_SQL},
                  {"executor", AG_MATCH_EXECUTOR}};
    for (size_t i = 0; i < AG_COUNT(labels); i++)
        if (ag_str_is_nocase(word, labels[i].word))
            return 1U << labels[i].kind;
    return 0;
}

ag_text_query ag_text_query_of(ag_str text)
{
    ag_text_query query = {ag_str_trim(text), .id = ag_str_trim(text), .id_kinds = UINT32_MAX};
    ag_str rest = query.text;
    for (ag_str word; ag_str_split(&rest, ' ', &word) && query.count <= AG_MAX_WORDS;)
        if (word.len && query.count++ < AG_MAX_WORDS)
            query.words[query.count - 1] = word;
    bool is_labelled = query.count == 2 && kinds_called(query.words[0]) && ag_parse_id(query.words[1]) != AG_NONE;
    if (is_labelled) {
        query.id = query.words[1];
        query.id_kinds = kinds_called(query.words[0]);
    }
    if (is_labelled || query.count > AG_MAX_WORDS) { /* A long text has been pasted, and is sought whole. */
        query.words[0] = query.text;
        query.count = 1;
    }
    query.number = ag_parse_id(query.id);
    return query;
}

static const ag_text_entry *field_with(ag_text_map texts, ag_str word)
{
    AG_EACH (entry, texts)
        if (ag_str_is(entry->key, "host") ? ag_is_in_host(entry->value, word)
                                          : ag_str_contains_nocase(entry->value, word))
            return entry;
    return NULL;
}

const ag_text_entry *ag_find_text(ag_text_map texts, const ag_text_query *query)
{
    const ag_text_entry *found = field_with(texts, query->text);
    if (found || query->count < 2)
        return found;
    for (size_t i = query->count; i-- > 0;)
        if (!(found = field_with(texts, query->words[i])))
            return NULL;
    return found;
}

static ag_str without_port(ag_str address)
{
    const char *colon = address.len ? memrchr(address.ptr, ':', address.len) : NULL;
    size_t length = colon ? (size_t)(colon - address.ptr) : 0;
    return length && ag_parse_id(ag_str_from(address, length + 1)) != AG_NONE ? ag_str_head(address, length) : address;
}

bool ag_is_in_host(ag_str address, ag_str word)
{
    if (without_port(address).len == address.len)
        word = without_port(word);
    if (!word.len || ag_parse_id(word) != AG_NONE)
        return !word.len;
    for (ag_str rest = address; rest.len;) {
        const char *at = ag_str_find_nocase(rest, word), *end = at ? at + word.len : NULL;
        if (!at)
            break;
        bool splits_start = at > address.ptr && ag_is_digit(at[-1]) && ag_is_digit(at[0]);
        bool splits_end = end < address.ptr + address.len && ag_is_digit(end[-1]) && ag_is_digit(end[0]);
        if (!splits_start && !splits_end)
            return true;
        rest = ag_str_from(rest, (size_t)(at - rest.ptr) + 1);
    }
    return false;
}
