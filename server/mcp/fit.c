/* The result is printed again and again, each time with the heaviest list or the longest texts cut a little more. All
 * the values at one path, such as the `links` of every finding, share one limit. */
#include "server/mcp/fit.h"

#include "base/map.h"

enum {
    ENVELOPE_BYTES = 300, /* The JSON-RPC message around the result takes less. */
    MIN_TEXT = 64,        /* No name of an enum is longer. */
    MAX_NOTES = 8,
};

typedef struct {
    ag_str path;
    size_t max_items;
    bool is_precious;

    /* These describe the last print. */
    size_t bytes, most_shown, shown, total;
    bool has_cut_text;
} place;

typedef struct {
    const ag_data_shape *shape;
    ag_arena *arena;
    size_t max_bytes, max_text;
    ag_map by_path;
    AG_VEC(place *) places;
    ag_buf path;
    ag_json json;
    ag_str_list unshown, partly_shown; /* These are members of `data`. */
    bool has_unshown_field;
} fitter;

/* How a value is to be printed. `type` is NULL if it is not known. */
typedef struct {
    const ag_type *type;
    ag_selection shown;
    bool is_precious;
} context;

static place *place_here(fitter *f, context how)
{
    place *found = ag_map_get(&f->by_path, ag_buf_str(&f->path));
    if (!found) {
        found = AG_ARENA_NEW(f->arena, place, 1);
        *found = (place){ag_arena_str(f->arena, ag_buf_str(&f->path)), f->max_bytes / 4, how.is_precious};
        ag_map_put(&f->by_path, found->path)->value = found;
        AG_PUSH(f->places, found);
    }
    return found;
}

/* ---- printing ---- */

static void put_value(fitter *f, json_object *value, context how);

static bool is_empty(json_object *value)
{
    return !value || (json_object_is_type(value, json_type_array) && !json_object_array_length(value)) ||
           (json_object_is_type(value, json_type_object) && !json_object_object_length(value));
}

static void put_field(fitter *f, ag_str name, json_object *value, const ag_shape_node *node, context how)
{
    size_t length = f->path.len;
    ag_buf_printf(&f->path, "%s%.*s", length ? "." : "", AG_FMT(name));
    how.shown = node ? node->fields : (ag_selection){0};
    how.is_precious |= node && node->is_precious;
    ag_json_key(&f->json, name);
    put_value(f, value, how);
    f->path.len = length;
}

static void put_struct(fitter *f, json_object *object, context how)
{
    ag_json_begin_object(&f->json);
    json_object_object_foreach(object, key, value)
    {
        const ag_shape_node *node = ag_selected(how.shown, ag_str_of(key));
        context inner = how;
        inner.type = ag_member_type(how.type, ag_str_of(key));
        if (how.shown.count && !node)
            f->has_unshown_field |= !is_empty(value);
        else if (!is_empty(value))
            put_field(f, ag_str_of(key), value, node, inner);
    }
    ag_json_end_object(&f->json);
}

static void note_items(fitter *f, place *list, size_t shown, size_t total, size_t start)
{
    list->bytes += f->json.out.len - start;
    list->most_shown = AG_MAX(list->most_shown, shown);
    list->shown += shown;
    list->total += total;
}

/* A map's keys may come from a log, so they enter no path: those are shown outside `data`. */
static void put_map(fitter *f, json_object *object, context how)
{
    size_t length = f->path.len, start = f->json.out.len, shown = 0;
    ag_buf_add_str(&f->path, AG_STR(".*"));
    place *map = place_here(f, how);
    how.type = how.type ? how.type->item : NULL;
    ag_json_begin_object(&f->json);
    json_object_object_foreach(object, key, value)
    {
        if (shown == map->max_items)
            break;
        shown++;
        ag_json_key(&f->json, ag_str_of(key));
        put_value(f, value, how);
    }
    ag_json_end_object(&f->json);
    note_items(f, map, shown, (size_t)json_object_object_length(object), start);
    f->path.len = length;
}

static void put_list(fitter *f, json_object *array, context how)
{
    place *list = place_here(f, how);
    size_t total = json_object_array_length(array), shown = AG_MIN(total, list->max_items), start = f->json.out.len;
    how.type = how.type ? how.type->item : NULL;
    ag_json_begin_array(&f->json);
    for (size_t i = 0; i < shown; i++)
        put_value(f, json_object_array_get_idx(array, i), how);
    ag_json_end_array(&f->json);
    note_items(f, list, shown, total, start);
}

static void put_text(fitter *f, ag_str text, context how)
{
    if (text.len <= f->max_text) {
        ag_json_string(&f->json, text);
        return;
    }
    char *cut = ag_format("%.*s...", AG_FMT(ag_str_cut(text, f->max_text)));
    ag_json_string(&f->json, ag_str_of(cut));
    free(cut);
    place_here(f, how)->has_cut_text = true;
}

static void put_value(fitter *f, json_object *value, context how)
{
    if (how.type && how.type->kind == AG_KIND_REF)
        how.type = how.type->item;
    if (json_object_is_type(value, json_type_string))
        put_text(f, ag_json_text_of(value), how);
    else if (json_object_is_type(value, json_type_array))
        put_list(f, value, how);
    else if (!json_object_is_type(value, json_type_object))
        ag_json_raw(&f->json, ag_json_serialize(value));
    else if (how.type && how.type->kind == AG_KIND_STRUCT)
        put_struct(f, value, how);
    else
        put_map(f, value, how);
}

/* Unlike a struct within it, `data` keeps its empty lists: "no findings" is an answer. */
static void put_data(fitter *f, json_object *data)
{
    f->unshown = f->partly_shown = (ag_str_list){0};
    ag_json_begin_object(&f->json);
    json_object_object_foreach(data, key, value)
    {
        ag_str name = ag_str_of(key);
        const ag_shape_node *node = ag_selected(f->shape->selection, name);
        f->has_unshown_field = false;
        if (node && value)
            put_field(f, name, value, node, (context){ag_data_member_type(f->shape, name)});
        else if (!is_empty(value))
            AG_APPEND(f->arena, f->unshown, name);
        if (f->has_unshown_field)
            AG_APPEND(f->arena, f->partly_shown, name);
    }
    ag_json_end_object(&f->json);
}

static void add_names(fitter *f, ag_str_list *notes, const char *lead, ag_str_list names)
{
    ag_str note = ag_str_of(lead);
    AG_EACH (name, names)
        note = ag_arena_printf(f->arena, "%s %.*s", note.ptr, AG_FMT(*name));
    if (names.count)
        AG_APPEND(f->arena, *notes, note);
}

static ag_str_list list_omissions(fitter *f, json_object *data)
{
    ag_str_list notes = {0}, shortened = {0}, cut = {0};
    AG_EACH (gap, f->shape->gaps)
        AG_APPEND(f->arena, notes, *gap);
    AG_EACH (each, f->places) {
        place *at = *each;
        if (ag_str_is(at->path, f->shape->tool->counted_list))
            at->total = AG_MAX(at->total, (size_t)json_object_get_int64(json_object_object_get(data, "total")));
        if (at->shown < at->total && notes.count < MAX_NOTES)
            AG_APPEND(
                f->arena, notes,
                ag_arena_printf(f->arena, "%s: %zu of %zu items", at->path.ptr, at->total - at->shown, at->total));
        else if (at->shown < at->total)
            AG_APPEND(f->arena, shortened, at->path);
        if (at->has_cut_text)
            AG_APPEND(f->arena, cut, at->path);
    }
    add_names(f, &notes, "some items of:", shortened);
    add_names(f, &notes, "the ends of texts in:", cut);
    add_names(f, &notes, "some fields of:", f->partly_shown);
    add_names(f, &notes, "the fields:", f->unshown);
    return notes;
}

/* Returns the size of the whole message. */
static size_t print_result(fitter *f, json_object *data, ag_str page)
{
    f->json = (ag_json){f->json.out, .compact = true};
    f->json.out.len = 0;
    AG_EACH (each, f->places)
        **each = (place){(*each)->path, (*each)->max_items, (*each)->is_precious};
    ag_json_begin_object(&f->json);
    ag_json_text_member(&f->json, "notice", AG_STR("`data` " AG_DATA_NOTICE));
    ag_json_key(&f->json, AG_STR("data"));
    put_data(f, data);
    ag_str_list omissions = list_omissions(f, data);
    const char *paging = f->shape->tool->paging;
    if (omissions.count) {
        ag_json_key(&f->json, AG_STR("omitted"));
        ag_value_print(&ag_str_list_type, &omissions, &f->json);
        ag_json_text_member(&f->json, "more",
                            ag_arena_printf(f->arena, "Call again with those in `fields`, or a larger `maxBytes`.%s%s",
                                            paging ? " " : "", paging ? paging : ""));
    }
    ag_json_text_member(&f->json, "page", page);
    ag_json_end_object(&f->json);
    size_t size = ENVELOPE_BYTES + 2 * f->json.out.len;
    for (size_t i = 0; i < f->json.out.len; i++)
        size += ag_is_one_of(f->json.out.data[i], "\"\\");
    return size;
}

/* ---- shortening ---- */

static bool shorten_list(fitter *f, size_t size, size_t min_items, bool spares_precious)
{
    place *heaviest = NULL;
    AG_EACH (each, f->places)
        if ((*each)->most_shown > min_items && !(spares_precious && (*each)->is_precious) &&
            (!heaviest || (*each)->bytes > heaviest->bytes))
            heaviest = *each;
    if (heaviest) {
        size_t fewer = size > 2 * f->max_bytes ? heaviest->most_shown / 2 : heaviest->most_shown * 9 / 10;
        heaviest->max_items = AG_MAX(fewer, min_items);
    }
    return heaviest;
}

static bool shorten_texts(fitter *f, size_t length)
{
    length = AG_MAX(length, (size_t)MIN_TEXT);
    bool is_shorter = length < f->max_text;
    f->max_text = AG_MIN(f->max_text, length);
    return is_shorter;
}

/* Takes the least harmful step that is left. */
static bool shorten(fitter *f, size_t size)
{
    return shorten_texts(f, f->max_bytes / 3) || shorten_texts(f, f->max_bytes / 12) ||
           shorten_list(f, size, 1, true) || shorten_texts(f, f->max_bytes / 24) || shorten_list(f, size, 1, false) ||
           shorten_texts(f, f->max_text * 2 / 3) || shorten_list(f, size, 0, false);
}

ag_str ag_fit_result(const ag_data_shape *shape, json_object *data, ag_str page, size_t max_bytes, ag_arena *arena)
{
    fitter f = {shape, arena, max_bytes, max_bytes};
    for (size_t size; (size = print_result(&f, data, page)) > max_bytes && shorten(&f, size);)
        continue;
    ag_str result = ag_arena_str(arena, ag_buf_str(&f.json.out));
    ag_buf_free(&f.json.out);
    ag_buf_free(&f.path);
    ag_map_free(&f.by_path);
    free(f.places.items);
    return result;
}
