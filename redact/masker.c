#include "redact/masker.h"

#include "redact/search.h"

/* This much of a secret is masked where Spark has cut the rest off. */
enum { MIN_CUT_SECRET = 8 };

typedef struct known_value {
    ag_str text;
    const struct known_value *prefix; /* This is the longest other value that it begins with, or NULL. */
    bool is_distinctive;              /* Any other might be part of an ordinary name, so it counts only as a word. */
} known_value;

struct ag_masker {
    ag_triggers triggers;
    known_value *values; /* They are sorted by their bytes. */
    size_t count;
    ag_arena arena;
};

typedef struct {
    size_t start, end;
} span;

typedef AG_VEC(span) span_list;

static int compare_bytes(ag_str a, ag_str b)
{
    int order = memcmp(a.ptr, b.ptr, AG_MIN(a.len, b.len));
    return order ? order : AG_COMPARE(a.len, b.len);
}

static int compare_values(const void *left, const void *right)
{
    return compare_bytes(((const known_value *)left)->text, ((const known_value *)right)->text);
}

static bool begins_with(ag_str text, const known_value *value)
{
    return ag_str_eq(ag_str_head(text, value->text.len), value->text);
}

ag_masker *ag_masker_new(ag_str_list values)
{
    enum { MIN_RANDOM = 8, MIN_PHRASE = 16 };
    if (!values.count)
        return NULL;
    ag_masker *masker = AG_NEW(ag_masker);
    masker->triggers = *ag_builtin_triggers();
    masker->values = AG_ARENA_NEW(&masker->arena, known_value, values.count);
    AG_EACH (value, values) {
        if (value->len < 3)
            continue;
        bool is_distinctive = value->len >= MIN_PHRASE || (value->len >= MIN_RANDOM && ag_looks_random(*value));
        masker->values[masker->count++] = (known_value){ag_arena_str(&masker->arena, *value), NULL, is_distinctive};
        ag_add_trigger(&masker->triggers, value->ptr, AG_VALUE_TRIGGER);
    }
    qsort(masker->values, masker->count, sizeof *masker->values, compare_values);
    for (size_t i = 1; i < masker->count; i++) {
        const known_value *prefix = &masker->values[i - 1];
        while (prefix && !begins_with(masker->values[i].text, prefix))
            prefix = prefix->prefix;
        masker->values[i].prefix = prefix;
    }
    return masker;
}

void ag_masker_free(ag_masker *masker)
{
    if (masker)
        ag_arena_free(&masker->arena);
    free(masker);
}

/* A password such as "spark" is not masked in org.apache.spark or /opt/spark, which would also give it away. */
static bool is_whole_word(ag_str text, size_t start, size_t end)
{
    bool is_in_path = ag_byte_at(text, start - 1) == '/' || ag_byte_at(text, end) == '/' ||
                      ag_str_starts(ag_str_from(text, end), "://");
    if (is_in_path && !ag_looks_random(ag_str_from(ag_str_head(text, end), start)))
        return false;
    end += ag_byte_at(text, end) == '.'; /* It may only end the sentence. */
    return !ag_is_in_name(ag_byte_at(text, start - 1)) && !ag_is_in_name(ag_byte_at(text, end));
}

/* How much of a value's start the text has before an ellipsis, or before its own end. */
static size_t cut_length(ag_str rest, const known_value *value)
{
    size_t length = 0;
    while (length < AG_MIN(rest.len, value->text.len) && rest.ptr[length] == value->text.ptr[length])
        length++;
    bool is_cut = length == rest.len || ag_str_starts(ag_str_from(rest, length), "...") ||
                  ag_str_starts(ag_str_from(rest, length), "[truncated");
    return is_cut && length >= MIN_CUT_SECRET && ag_looks_random(ag_str_head(rest, length)) ? length : 0;
}

/* The length of the longest known value at a place, or 0. */
static size_t known_length(const ag_masker *masker, ag_str text, size_t place, bool is_identifier)
{
    ag_str rest = ag_str_from(text, place);
    size_t low = 0, high = masker->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_bytes(masker->values[middle].text, rest) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    size_t length = AG_MAX(low ? cut_length(rest, &masker->values[low - 1]) : 0,
                           low < masker->count ? cut_length(rest, &masker->values[low]) : 0);
    for (const known_value *value = low ? &masker->values[low - 1] : NULL; value; value = value->prefix)
        if (begins_with(rest, value) &&
            (value->is_distinctive || (!is_identifier && is_whole_word(text, place, place + value->text.len))))
            return AG_MAX(length, value->text.len);
    return length;
}

static void add_span(span_list *spans, ag_str text, ag_str secret)
{
    if (!secret.len)
        return;
    size_t start = (size_t)(secret.ptr - text.ptr), end = start + secret.len;
    span *last = spans->count ? &spans->items[spans->count - 1] : NULL;
    if (last && start >= last->start && start <= last->end)
        last->end = AG_MAX(last->end, end);
    else
        AG_PUSH(*spans, (span){start, end});
}

static int compare_spans(const void *left, const void *right)
{
    return AG_COMPARE(((const span *)left)->start, ((const span *)right)->start);
}

/* Secrets that overlap or touch get one mask. */
static ag_str replace_spans(ag_str text, span_list spans, ag_arena *arena)
{
    AG_SORT(spans, compare_spans);
    ag_buf masked = {0};
    size_t done = 0;
    AG_EACH (secret, spans) {
        if (secret == spans.items || secret->start > done) {
            ag_buf_add(&masked, text.ptr + done, secret->start - done);
            ag_buf_add_str(&masked, AG_STR(AG_REDACTED));
        }
        done = AG_MAX(done, secret->end);
    }
    ag_buf_add_str(&masked, ag_str_from(text, done));
    ag_str kept = ag_arena_str(arena, ag_buf_str(&masked));
    ag_buf_free(&masked);
    return kept;
}

static ag_str mask(const ag_masker *masker, ag_str text, bool is_identifier, ag_arena *arena)
{
    const ag_triggers *triggers = masker ? &masker->triggers : ag_builtin_triggers();
    span_list spans = {0};
    ag_search search = {0};
    unsigned kinds;
    for (size_t place = 0; (place = ag_next_trigger(triggers, text, place, &kinds)) < text.len; place++) {
        if (masker && (kinds & AG_VALUE_TRIGGER))
            add_span(&spans, text, (ag_str){text.ptr + place, known_length(masker, text, place, is_identifier)});
        add_span(&spans, text, ag_secret_at(&search, text, place, kinds));
    }
    for (ag_str match = ag_next_pattern_match(text, 0); match.len;
         match = ag_next_pattern_match(text, (size_t)(match.ptr - text.ptr) + match.len))
        add_span(&spans, text, match);
    if (AG_LIKELY(!spans.count))
        return text;
    text = replace_spans(text, spans, arena);
    free(spans.items);
    return text;
}

ag_str ag_mask_text(const ag_masker *masker, ag_str text, ag_arena *arena)
{
    return mask(masker, text, false, arena);
}

ag_str ag_mask_message(ag_str text, ag_arena *arena)
{
    return mask(NULL, text, false, arena);
}

ag_str ag_mask_identifier(const ag_masker *masker, ag_str text, ag_arena *arena)
{
    return mask(masker, text, true, arena);
}

static bool names_secret(ag_str key, ag_str value, bool is_setting)
{
    bool is_path = key.len && memchr(key.ptr, '/', key.len); /* The keys of a class path are. */
    return !is_path && ag_may_hold_secret_name(key) &&
           ag_is_secret_value(value, ag_name_secrecy(key, is_setting), AG_ASSIGNED);
}

ag_str ag_mask_entry(const ag_masker *masker, ag_str key, ag_str value, ag_arena *arena)
{
    return names_secret(key, value, false) ? AG_STR(AG_REDACTED) : ag_mask_text(masker, value, arena);
}

static bool matches_sparks_pattern(ag_str text)
{
    return ag_may_hold_secret_name(text) && ag_matches_name_pattern(text);
}

ag_str ag_mask_setting(const ag_masker *masker, ag_str key, ag_str value, ag_arena *arena)
{
    bool is_secret = matches_sparks_pattern(key) || matches_sparks_pattern(value) || names_secret(key, value, true);
    return is_secret ? AG_STR(AG_REDACTED) : ag_mask_text(masker, value, arena);
}
