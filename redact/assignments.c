#include "redact/assignments.h"

#include "redact/values.h"

/* A name and what surrounds it. */
typedef struct {
    ag_str name;
    ag_str before;       /* This is the text up to the name's opening quote, without the spaces at its end. */
    bool is_quoted;      /* "password" */
    bool is_flag;        /* --password */
    bool is_setting;     /* spark.db.password, DB_PASSWORD or the name after SET */
    bool is_plan_column; /* password#12 */
} name_use;

/* Where a value starts, and how surely it is the name's, with quotes and without. */
typedef struct {
    size_t start;
    ag_binding if_enclosed, if_bare;
    bool needs_enclosure;
} value_place;

static bool has_at(ag_str text, size_t place, const char *word)
{
    return ag_str_is_nocase(ag_str_head(ag_str_from(text, place), strlen(word)), word);
}

static bool ends_with(ag_str text, const char *word)
{
    return text.len >= strlen(word) && has_at(text, text.len - strlen(word), word);
}

static bool is_setting_name(ag_str name)
{
    size_t dots = 0, underscores = 0, small_letters = 0;
    for (size_t i = 0; i < name.len; i++) {
        dots += name.ptr[i] == '.';
        underscores += name.ptr[i] == '_';
        small_letters += name.ptr[i] >= 'a' && name.ptr[i] <= 'z';
    }
    return dots > 1 || (underscores && !small_letters);
}

/* Moves *place past a closing quote, or past the id that a plan gives to a column. */
static name_use read_name(ag_str text, size_t start, size_t *place)
{
    name_use use = {.name = {text.ptr + start, *place - start}, .is_flag = text.ptr[start] == '-'};
    size_t quote_length = ag_quote_length(text, *place);
    if (quote_length && ag_byte_at(text, start - 1) == text.ptr[*place + quote_length - 1]) {
        use.is_quoted = true;
        start -= AG_MIN(start, quote_length);
        *place = ag_skip_any(text, *place + quote_length, "]"); /* The bracket is that of env["NAME"] = "x". */
    } else if (ag_byte_at(text, *place) == '#') {
        use.is_plan_column = true;
        *place = ag_skip_any(text, *place + 1, "0123456789L");
    }
    while (start && (unsigned char)text.ptr[start - 1] <= ' ')
        start--;
    use.before = ag_str_head(text, start);
    return use;
}

/* Protobuf, Kubernetes and Hadoop's XML give a name and a value in two fields. Returns where the second's name ends. */
static size_t end_of_value_field(ag_str text, size_t place)
{
    enum { MAX_GAP = 64 };
    ag_str near = ag_str_head(text, place + MAX_GAP);
    place += has_at(near, place, "</name>") ? strlen("</name>") : 0;
    for (size_t next; (next = ag_skip_any(near, place, " \t\r\n,'\"<")) > place || ag_byte_at(near, next) == '\\';)
        place = next + (ag_byte_at(near, next) == '\\' ? 1 + (ag_byte_at(near, next + 1) == 'n') : 0);
    if (!has_at(near, place, "value"))
        return 0;
    place += strlen("value");
    place += ag_quote_length(text, place);
    return ag_is_one_of(ag_byte_at(text, place), ":=>") ? place : 0;
}

/* A comma comes between a name and its value in a list of arguments, a pair or a call, but also between two columns. */
static value_place place_after_comma(ag_str text, const name_use *use, size_t start)
{
    static const char *const setters[] = {"option(",   "set(",    "config(", "conf(",   "put(",
                                          "property(", "header(", "env(",    "EqualTo("};
    bool is_set = use->is_flag || ag_str_starts(ag_str_from(text, start), "Some(");
    for (size_t i = 0; i < AG_COUNT(setters); i++)
        is_set |= ends_with(use->before, setters[i]);
    bool is_pair = ends_with(use->before, "(") && !ag_is_in_name(ag_byte_at(use->before, use->before.len - 2));
    if (is_set || (is_pair && memchr(use->name.ptr, '.', use->name.len) && use->is_setting))
        return (value_place){start, AG_ASSIGNED, AG_ASSIGNED};
    return (value_place){use->is_quoted ? start : 0, is_pair ? AG_COMPARED : AG_MENTIONED, .needs_enclosure = true};
}

static value_place place_after_space(ag_str text, const name_use *use, size_t start)
{
    if (use->is_flag)
        return (value_place){has_at(text, start, "--") ? 0 : start, AG_ASSIGNED, AG_ASSIGNED};
    bool is_option = ends_with(use->before, "(") || ends_with(use->before, ",");
    return (value_place){start, is_option ? AG_ASSIGNED : AG_COMPARED, AG_MENTIONED};
}

static value_place place_after_colon(ag_str text, const name_use *use, size_t place)
{
    size_t start = ag_skip_any(text, place + 1, " ");
    if (use->is_quoted)
        return (value_place){start, AG_ASSIGNED, AG_COMPARED};
    /* A schema has no space after its colons, and a sentence goes on after the word. */
    if (start == place + 1)
        return (value_place){start, AG_COMPARED, AG_MENTIONED};
    ag_str word = ag_bare_value(text, start, false);
    return (value_place){start, AG_COMPARED, ag_byte_at(text, start + word.len) == ' ' ? AG_MENTIONED : AG_COMPARED};
}

/* The start is 0 if no value follows. */
static value_place find_value(ag_str text, const name_use *use, size_t place)
{
    size_t field_end = end_of_value_field(text, place), sign = ag_skip_any(text, place, " \t");
    if (field_end)
        return (value_place){ag_skip_any(text, field_end + 1, " "), AG_ASSIGNED, AG_ASSIGNED};
    if (has_at(text, sign, "->") || has_at(text, sign, "=>") || has_at(text, sign, ":="))
        return (value_place){ag_skip_any(text, sign + 2, " "), AG_ASSIGNED, AG_ASSIGNED};
    if (has_at(text, place, "%3D"))
        return (value_place){place + strlen("%3D"), AG_ASSIGNED, AG_ASSIGNED};
    switch (ag_byte_at(text, sign)) {
    case '=': {
        size_t end = sign + 1 + (ag_byte_at(text, sign + 1) == '='), start = ag_skip_any(text, end, " ");
        if ((sign == place && start == end) || (use->is_setting && sign > place))
            return (value_place){start, AG_ASSIGNED, AG_ASSIGNED};
        return (value_place){start, AG_COMPARED, use->is_plan_column ? AG_COMPARED : AG_MENTIONED};
    }
    case ':':
        return place_after_colon(text, use, sign);
    case ',':
        return place_after_comma(text, use, ag_skip_any(text, sign + 1, " "));
    case '>':
        return (value_place){ends_with(use->before, "<") ? sign + 1 : 0, AG_ASSIGNED, AG_ASSIGNED};
    default:
        return sign > place && !use->is_plan_column ? place_after_space(text, use, sign) : (value_place){0};
    }
}

/* In "Authorization: Basic x" the secret is the second word. */
static size_t skip_scheme(ag_str text, size_t start)
{
    static const char *const schemes[] = {"Bearer ", "Basic ",  "Digest ", "Negotiate ", "NTLM ",
                                          "Token ",  "ApiKey ", "OAuth ",  "SharedKey ", "AWS "};
    for (size_t i = 0; i < AG_COUNT(schemes); i++)
        if (has_at(text, start, schemes[i]))
            return start + strlen(schemes[i]);
    return start;
}

/* As in a.token = b.token, token#1 = id#2, token = fetch() and password=args.password. */
static bool is_code(ag_str text, ag_str name, ag_str value, ag_binding binding)
{
    const char *dot = memrchr(value.ptr, '.', value.len);
    size_t length = 0;
    while (length < value.len && ag_is_in_name(value.ptr[length]))
        length++;
    ag_str rest = ag_str_from(text, (size_t)(value.ptr - text.ptr) + length);
    if (dot && length == value.len && rest.ptr > dot + 1 && rest.ptr - dot - 1 <= (ptrdiff_t)name.len &&
        !memcmp(dot + 1, name.ptr + name.len - (rest.ptr - dot - 1), (size_t)(rest.ptr - dot - 1)))
        return true;
    if (binding == AG_ASSIGNED || !length)
        return false;
    size_t id_end = ag_skip_any(rest, 1, "0123456789L");
    bool is_plan_column = ag_byte_at(rest, 0) == '#' && id_end > 1 && ag_is_one_of(ag_byte_at(rest, id_end), " ,)]");
    return is_plan_column || ag_is_one_of(ag_byte_at(rest, 0), "([<");
}

static ag_secrecy secrecy_of(const name_use *use, ag_str text, value_place *place)
{
    if (ag_str_is_nocase(use->name, "identified") && has_at(text, place->start, "by ")) {
        *place = (value_place){place->start + strlen("by "), AG_ASSIGNED, AG_MENTIONED};
        return AG_SURELY_SECRET;
    }
    if (ag_str_is_nocase(use->name, "key") && (ends_with(use->before, "?") || ends_with(use->before, "&")))
        return AG_MAYBE_SECRET;
    bool is_working_directory = ag_str_is(use->name, "PWD") && !ends_with(use->before, ";") &&
                                ag_byte_at(text, ag_skip_any(text, place->start, "\"")) == '/';
    return is_working_directory ? AG_NOT_SECRET
                                : ag_name_secrecy(use->name, use->is_setting && place->if_bare == AG_ASSIGNED);
}

/* The constant in SQL's 'x' AS password or f('x') AS password, and in a plan's x AS password#12. */
static ag_str aliased_constant(const name_use *use)
{
    enum { MAX_CONSTANT = 1024 };
    ag_str before = use->before;
    before.len -= strlen(" as");
    while (!use->is_plan_column && ends_with(before, ")"))
        before.len--;
    char quote = ag_byte_at(before, before.len - 1);
    bool is_quoted = ag_is_one_of(quote, "'\"");
    if (is_quoted == use->is_plan_column || ag_name_secrecy(use->name, false) != AG_SURELY_SECRET)
        return AG_NO_STR;
    size_t end = before.len - is_quoted, start = end;
    while (start && end - start < MAX_CONSTANT && !ag_is_one_of(before.ptr[start - 1], is_quoted ? "'\"" : " ["))
        start--;
    end -= is_quoted && end > start && before.ptr[end - 1] == '\\';
    ag_str value = {before.ptr + start, end - start};
    bool is_expression =
        !is_quoted && (memchr(value.ptr, '#', value.len) || ends_with(value, ")") || ends_with(value, "END"));
    return !is_expression && ag_is_secret_value(value, AG_SURELY_SECRET, AG_ASSIGNED) ? value : AG_NO_STR;
}

ag_str ag_assigned_secret(ag_str text, size_t place, size_t *name_end)
{
    size_t start = place;
    while (ag_is_in_name(ag_byte_at(text, start - 1)))
        start--;
    while (ag_is_in_name(ag_byte_at(text, place)))
        place++;
    *name_end = place;
    place -= place > start && has_at(text, place - 1, "->");
    if (place == start || ag_is_one_of(ag_byte_at(text, place), "($/"))
        return AG_NO_STR;

    size_t id_end = ag_byte_at(text, place) == '#' ? ag_skip_any(text, place + 1, "0123456789L") : place;
    if (id_end > place && ag_is_one_of(ag_byte_at(text, id_end), ",)]") && !ends_with(ag_str_head(text, start), " as "))
        return AG_NO_STR; /* Plans are full of such columns. */

    name_use use = read_name(text, start, &place);
    ag_str constant = ends_with(use.before, " as") ? aliased_constant(&use) : AG_NO_STR;
    if (constant.len)
        return constant;
    use.is_setting =
        is_setting_name(use.name) || (ends_with(use.before, "set") && memchr(use.name.ptr, '.', use.name.len));
    value_place found = find_value(text, &use, place);
    ag_secrecy secrecy = found.start ? secrecy_of(&use, text, &found) : AG_NOT_SECRET;
    if (secrecy == AG_NOT_SECRET)
        return AG_NO_STR;

    ag_str value = ag_enclosed_value(text, found.start);
    if (value.ptr)
        return ag_is_secret_value(value, secrecy, found.if_enclosed) ? value : AG_NO_STR;
    if (found.needs_enclosure)
        return AG_NO_STR;
    size_t value_start = skip_scheme(text, found.start);
    ag_binding binding =
        value_start > found.start && ends_with(use.name, "authorization") ? AG_ASSIGNED : found.if_bare;
    value = ag_bare_value(text, value_start, binding == AG_ASSIGNED);
    if (!ag_is_secret_value(value, secrecy, binding) || is_code(text, use.name, value, binding))
        return AG_NO_STR;
    return ag_bare_value(text, value_start, true);
}
