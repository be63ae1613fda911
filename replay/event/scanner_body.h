/* The scanner, compiled once for each instruction set: define AG_SCANNER as its name, then include this.
 * It walks an event's table and its text together. See base/json_scan.h for what the functions return. */
#include "base/json_scan.h"
#include "base/map.h"
#include "replay/event/scanner.h"

#define NO_INLINE __attribute__((noinline)) /* It keeps scan_value a bare jump table. */

typedef struct {
    ag_arena *arena;
    size_t item_bytes;
    int event_keys; /* "Event" at the top; with two, the name that we went by may be the wrong one */
} scan;

static const char *scan_value(scan *s, const char *at, const ag_type *type, void *value, int depth);

/* After an opening bracket or an item: the next item, or with *is_done the place after the closing bracket. */
AG_INLINE const char *first_item(const char *at, char closer, bool *is_done)
{
    at = ag_scan_space(at + 1);
    *is_done = *at == closer;
    return at + *is_done;
}

AG_INLINE const char *next_item(const char *at, char closer, bool *is_done)
{
    if (AG_UNLIKELY(!at))
        return NULL;
    if (AG_LIKELY(*at == ',') || *(at = ag_scan_space(at)) == ',')
        return ag_scan_space(at + 1);
    *is_done = true;
    return *at == closer ? at + 1 : NULL;
}

/* A key and its colon. The key may point into the line. */
AG_INLINE const char *scan_key(const char *at, ag_arena *arena, ag_str *key)
{
    if (AG_UNLIKELY(*at != '"'))
        return NULL;
    const char *stop = ag_scan_plain(at + 1);
    *key = (ag_str){at + 1, (size_t)(stop - at - 1)};
    if (AG_LIKELY(AG_AT(stop, "\":")))
        return ag_scan_space(stop + 2);
    at = ag_scan_string(at, arena, key);
    return at && !memchr(key->ptr, '\0', key->len) ? ag_scan_colon(at) : NULL; /* json-c cuts keys at a NUL */
}

AG_INLINE const ag_field *find_field(const ag_field *fields, const ag_field *end, ag_str key)
{
    for (const ag_field *field = fields; field < end; field++)
        if (AG_UNLIKELY(field->name_length == key.len) && field->quoted[key.len] == key.ptr[key.len - 1] &&
            !memcmp(field->quoted + 1, key.ptr, key.len))
            return field;
    return NULL;
}

/* Takes `"key":integer,` for as long as the keys come in the table's order, which is most of a task's text. */
AG_INLINE const char *scan_integer_run(const char *at, const ag_field **next, const ag_field *end, char *record)
{
    const ag_field *field = *next;
    for (; field < end && field->type == &ag_i64_type && ag_same_bytes(at, field->quoted, field->name_length + 3U);
         field++) {
        const char *after = at + field->name_length + 3;
        int64_t value;
        if (AG_AT(after, "0,")) /* The record began as zeros. */
            at = after + 2;
        else if ((after = ag_scan_integer(after, &value)) && *after == ',') {
            *(int64_t *)(record + field->offset) = value;
            at = after + 1;
        } else
            break;
    }
    *next = field;
    return at;
}

AG_INLINE const char *scan_bool(const char *at, bool *value)
{
    *value = *at == 't';
    return AG_AT(at, "false") ? at + 5 : AG_AT(at, "true") ? at + 4 : NULL;
}

static NO_INLINE const char *scan_struct(scan *s, const char *at, const ag_type *type, char *record, int depth)
{
    const ag_field *fields = type->fields(), *end = fields + type->count, *expected = fields;
    uint64_t seen = 0, null = 0, bit = 1; /* a bit a field; `bit` is the expected one's */
    bool is_done;
    for (at = first_item(at, '}', &is_done); at && !is_done; at = next_item(at, '}', &is_done)) {
        const ag_field *field = expected;
        at = scan_integer_run(at, &field, end, record);
        if (field != expected) {
            uint64_t run = (bit << (field - expected)) - bit;
            if (AG_UNLIKELY(seen & run))
                return NULL;
            seen |= run;
            bit += run;
            expected = field;
        }
        if (AG_LIKELY(field < end && ag_same_bytes(at, field->quoted, field->name_length + 3U)))
            at = ag_scan_space(at + field->name_length + 3);
        else {
            ag_str key;
            if (!(at = scan_key(ag_scan_space(at), s->arena, &key)))
                return NULL;
            if (!(field = find_field(fields, end, key))) {
                s->event_keys += depth == AG_MAX_DEPTH && ag_str_eq(key, AG_STR("Event"));
                at = *at == '{' || *at == '[' ? ag_skip_value(at, depth - 2) : ag_skip_scalar(at);
                continue;
            }
            bit = 1ULL << (field - fields);
        }
        if (AG_UNLIKELY(seen & bit))
            return NULL;
        seen |= bit;
        ag_kind kind = field->type->kind;
        void *member = record + field->offset;
        if (*at == '"' && (kind == AG_KIND_STR || kind == AG_KIND_TEXT))
            at = ag_scan_string(at, s->arena, member);
        else if (AG_UNLIKELY(*at == 'n')) {
            null |= bit;
            at = ag_skip_scalar(at);
        } else if (kind == AG_KIND_I64)
            at = ag_scan_integer(at, member);
        else if (kind == AG_KIND_BOOL)
            at = scan_bool(at, member);
        else
            at = scan_value(s, at, field->type, member, depth - 1);
        expected = field + 1;
        bit <<= 1;
    }
    uint64_t present = seen & ~null;
    return at && present + 1 != 1ULL << type->count && ag_fill_absent(type, record, present) ? NULL : at;
}

AG_INLINE char *add_item(ag_arena *arena, ag_any_list *list, size_t size)
{
    list->items = ag_arena_grow_list(arena, list->items, list->count, size);
    return memset(list->items + size * list->count++, 0, size);
}

AG_INLINE bool has_room(scan *s, size_t item_size)
{
    return AG_LIKELY((s->item_bytes += item_size) <= (size_t)AG_MAX_LIST_MIB << 20);
}

static NO_INLINE const char *scan_list(scan *s, const char *at, const ag_type *type, ag_any_list *list, int depth)
{
    bool is_done;
    for (at = first_item(at, ']', &is_done); at && !is_done; at = next_item(at, ']', &is_done)) {
        if (!has_room(s, type->item->size))
            return NULL;
        at = scan_value(s, at, type->item, add_item(s->arena, list, type->item->size), depth - 1);
    }
    return at;
}

/* The small maps of each job and stage are checked fastest in pairs, and the environment's by hashing. */
static bool repeats_a_key(const ag_any_list *map, size_t size)
{
    enum { MAX_PAIRWISE = 64 };
    ag_map keys = {0};
    bool repeats = false;
    for (size_t i = 0; i < map->count && !repeats; i++) {
        ag_str key = *(ag_str *)(map->items + i * size);
        if (map->count > MAX_PAIRWISE) {
            ag_map_put(&keys, key);
            repeats = keys.count <= i;
        } else
            for (size_t j = 0; j < i; j++)
                repeats |= ag_str_eq(*(ag_str *)(map->items + j * size), key);
    }
    ag_map_free(&keys);
    return repeats;
}

static NO_INLINE const char *scan_map(scan *s, const char *at, const ag_type *type, ag_any_list *map, int depth)
{
    size_t size = ag_item_size(type);
    bool is_done;
    map->items = ag_arena_take(s->arena, 0); /* Empty is not absent. */
    for (at = first_item(at, '}', &is_done); at && !is_done; at = next_item(at, '}', &is_done)) {
        ag_str key;
        if (map->count == AG_MAX_TREE_VALUES || !has_room(s, size) || !(at = scan_key(at, s->arena, &key)))
            return NULL;
        char *entry = add_item(s->arena, map, size);
        *(ag_str *)entry = ag_arena_str(s->arena, key);
        at = scan_value(s, at, type->item, entry + sizeof(ag_str), depth - 1);
    }
    return at && !repeats_a_key(map, size) ? at : NULL;
}

AG_INLINE const char *skip_count(const char *at)
{
    if (*at == '0')
        return at + 1;
    unsigned count = ag_digit_count(at);
    if (AG_UNLIKELY(count == AG_DIGIT_STEP))
        return ag_skip_digits(at);
    return count ? at + count : NULL;
}

#define TAKE(at, literal) (AG_AT(at, literal) && ((at) += sizeof(literal) - 1))
#define FLAGS ",\"Internal\":true,\"Count Failed Values\":true"

/* Spark's own two forms of an accumulable, whose fixed text is matched whole. NULL only means some other form. */
AG_INLINE const char *scan_usual_accumulable(const char *at, ag_accumulables *all, ag_arena *arena)
{
    if (!TAKE(at, "{\"ID\":"))
        return NULL;
    const char *id_digits = at;
    if (!(at = skip_count(at)))
        return NULL;
    if (TAKE(at, ",\"Name\":\"" AG_OWN_ACCUMULATOR)) {
        at = ag_scan_plain(at);
        bool is_usual = TAKE(at, "\",\"Update\":") && (at = skip_count(at)) && TAKE(at, ",\"Value\":") &&
                        (at = skip_count(at)) && TAKE(at, FLAGS "}");
        return is_usual ? at : NULL;
    }
    int64_t id, update;
    if (!ag_scan_integer(id_digits, &id) || !TAKE(at, ",\"Name\":\""))
        return NULL;
    at = ag_scan_plain(at);
    if (!TAKE(at, "\",\"Update\":\"") || !(at = ag_scan_integer(at, &update)) || !TAKE(at, "\",\"Value\":\""))
        return NULL;
    at = ag_scan_plain(at);
    if (!TAKE(at, "\"" FLAGS ",\"Metadata\":\"sql\"}"))
        return NULL;
    AG_APPEND(arena, all->updates, (ag_metric_update){id, update});
    return at;
}

static NO_INLINE const char *scan_accumulables(scan *s, const char *at, ag_accumulables *all, int depth)
{
    bool is_done;
    for (at = first_item(at, ']', &is_done); at && !is_done; at = next_item(at, ']', &is_done)) {
        const char *after = scan_usual_accumulable(at, all, s->arena);
        if (AG_UNLIKELY(!after)) {
            ag_accumulable one = {0};
            if (!has_room(s, sizeof one))
                return NULL;
            if ((after = scan_value(s, at, &ag_accumulable_type, &one, depth - 1)))
                ag_accumulables_add(all, &one, s->arena);
        }
        at = after;
    }
    return at;
}

/* A value of another type where text is due reads as its own text; a container reads as "". */
static NO_INLINE const char *scan_as_text(scan *s, const char *at, ag_str *text, int depth)
{
    if (*at == '"')
        return ag_scan_string(at, s->arena, text);
    if (*at == '{' || *at == '[') {
        *text = AG_STR("");
        return ag_skip_value(at, depth - 1);
    }
    int64_t number;
    const char *end = *at == 't' || *at == 'f' ? ag_skip_scalar(at) : ag_scan_integer(at, &number);
    if (end)
        *text = ag_arena_str(s->arena, (ag_str){at, (size_t)(end - at)});
    return end;
}

static NO_INLINE const char *scan_double(const char *at, double *value)
{
    int64_t whole;
    const char *end = ag_skip_number(at);
    if (!end)
        return NULL;
    *value = strtod(at, NULL);
    bool is_whole = ag_skip_digits(at + (*at == '-')) == end;
    return !is_whole || ag_scan_integer(at, &whole) ? end : NULL;
}

static const char *scan_value(scan *s, const char *at, const ag_type *type, void *value, int depth)
{
    if (AG_UNLIKELY(depth < 4))
        return NULL;
    switch (type->kind) {
    case AG_KIND_I64:
        return ag_scan_integer(at, value);
    case AG_KIND_F64:
        return scan_double(at, value);
    case AG_KIND_BOOL:
        return scan_bool(at, value);
    case AG_KIND_STR:
    case AG_KIND_TEXT:
        return *at == '"' || type->kind == AG_KIND_TEXT ? scan_as_text(s, at, value, depth) : NULL;
    case AG_KIND_STRUCT:
        return *at == '{' ? scan_struct(s, at, type, value, depth) : NULL;
    case AG_KIND_REF:
        *(void **)value = ag_arena_alloc(s->arena, type->item->size);
        return scan_value(s, at, type->item, *(void **)value, depth);
    case AG_KIND_LIST:
        return *at == '[' ? scan_list(s, at, type, value, depth) : NULL;
    case AG_KIND_MAP:
        return *at == '{' ? scan_map(s, at, type, value, depth) : NULL;
    case AG_KIND_CUSTOM:
        return *at == '[' ? scan_accumulables(s, at, value, depth) : NULL;
    default:
        return NULL;
    }
}

/* Spark writes the name first; another tool may have moved it. */
static bool find_name(const char *at, ag_arena *arena, ag_str *name)
{
    bool is_done;
    for (at = first_item(at, '}', &is_done); at && !is_done; at = next_item(at, '}', &is_done)) {
        ag_str key;
        if (!(at = scan_key(at, arena, &key)))
            return false;
        if (ag_str_eq(key, AG_STR("Event"))) {
            if (*at != '"')
                return false;
            const char *stop = ag_scan_plain(at + 1);
            *name = (ag_str){at + 1, (size_t)(stop - at - 1)};
            return *stop == '"';
        }
        at = ag_skip_value(at, AG_MAX_DEPTH - 2);
    }
    return false;
}

const char *AG_SCANNER(const char *line, const char *end, ag_event_filter *filter, ag_arena *arena, ag_event *event)
{
    ag_str name;
    const char *at = ag_scan_space(line);
    if (*at != '{' || !find_name(at, arena, &name))
        return NULL;
    *event = (ag_event){ag_event_kind_of(name), .is_scanned = true};
    const ag_type *type = filter(event->kind);
    if (!type) { /* passed over by its name, unread */
        if (event->kind == AG_EVENT_UNKNOWN)
            event->note = ag_arena_str(arena, name);
        else
            event->kind = AG_EVENT_UNUSED;
        return memchr(at, '\n', (size_t)(end - at));
    }
    scan s = {arena};
    void *body = ag_arena_alloc(arena, type->size);
    event->body = body;
    if (!(at = scan_struct(&s, at, type, body, AG_MAX_DEPTH)) || s.event_keys != 1)
        return NULL;
    at = ag_scan_space(at);
    return *at == '\n' ? at : NULL;
}
