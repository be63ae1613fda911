#include "server/auth/name_rules.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h> /* Its syntax is the nearest to Java's. */

enum { MAX_COMPONENTS = 2, MAX_NAME = 1024, MAX_QUOTED = 100 };

typedef struct {
    int64_t components; /* It is 0 for DEFAULT. */
    ag_str format, replacement;
    pcre2_code *filter, *replaced; /* Each may be NULL. */
    bool replaces_all, lowers_case;
} name_rule;

struct ag_name_rules {
    name_rule *items;
    size_t count;
    bool is_mit;
    ag_str default_realm;
    ag_arena arena;
};

/* ---- parsing ---- */

static bool take(ag_str *rest, const char *word)
{
    bool is_there = ag_str_starts(*rest, word);
    *rest = ag_str_from(*rest, is_there ? strlen(word) : 0);
    return is_there;
}

/* As in Hadoop, a part ends at the first such character, even if that is escaped. */
static bool take_until(ag_str *rest, char end, ag_str *part)
{
    return ag_str_split(rest, end, part) && rest->ptr;
}

static bool compile(ag_str pattern, uint32_t options, pcre2_code **compiled)
{
    *compiled =
        pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len, options | PCRE2_UTF, &(int){0}, &(PCRE2_SIZE){0}, NULL);
    return *compiled;
}

static bool is_sound_format(ag_str format, int64_t components)
{
    for (size_t i = 0; i < format.len; i++) {
        ag_str after = ag_str_from(format, i + 1);
        if (format.ptr[i] == '$' && (!after.len || !ag_is_digit(after.ptr[0]) || after.ptr[0] - '0' > components ||
                                     (after.len > 1 && ag_is_digit(after.ptr[1]))))
            return false;
    }
    return true;
}

/* Returns what is wrong, or NULL. */
static const char *parse_rule(ag_str *rest, name_rule *rule)
{
    const char *malformed = "expected DEFAULT or RULE:[N:FORMAT](FILTER)s/FROM/TO/";
    ag_str number, pattern;
    if (take(rest, "DEFAULT"))
        return NULL;
    if (!take(rest, "RULE:[") || !take_until(rest, ':', &number) || !ag_str_to_i64(number, &rule->components) ||
        rule->components < 1 || !take_until(rest, ']', &rule->format))
        return malformed;
    if (!is_sound_format(rule->format, rule->components))
        return "its format has a $ without the number of a component";
    if (take(rest, "(") &&
        !(take_until(rest, ')', &pattern) && compile(pattern, PCRE2_ANCHORED | PCRE2_ENDANCHORED, &rule->filter)))
        return "its filter is no regular expression";
    if (!take(rest, "s/"))
        return NULL;
    if (!take_until(rest, '/', &pattern) || !take_until(rest, '/', &rule->replacement))
        return malformed;
    rule->replaces_all = take(rest, "g");
    return compile(pattern, 0, &rule->replaced) ? NULL : "what it replaces is no regular expression";
}

ag_name_rules *ag_name_rules_new(const char *text, bool is_mit, const char *default_realm, ag_error *err)
{
    ag_name_rules *rules = AG_NEW(ag_name_rules);
    rules->is_mit = is_mit;
    rules->default_realm = ag_arena_str(&rules->arena, ag_str_of(default_realm));
    for (ag_str rest = ag_arena_str(&rules->arena, ag_str_of(text)); (rest = ag_str_trim(rest)).len;) {
        ag_str quoted = ag_str_cut(ag_str_first_line(rest), MAX_QUOTED);
        AG_APPEND(&rules->arena, *rules, (name_rule){0});
        name_rule *rule = &rules->items[rules->count - 1];
        const char *problem = parse_rule(&rest, rule);
        if (problem) {
            ag_fail(err, AG_BAD_REQUEST, "Kerberos name rule %zu, at \"%.*s\": %s", rules->count, AG_FMT(quoted),
                    problem);
            ag_name_rules_free(rules);
            return NULL;
        }
        take(&rest, "/");
        rule->lowers_case = take(&rest, "L") && rule->components; /* Hadoop takes DEFAULT/L, and ignores the L. */
    }
    return rules;
}

void ag_name_rules_free(ag_name_rules *rules)
{
    if (!rules)
        return;
    AG_EACH (rule, *rules) {
        pcre2_code_free(rule->filter);
        pcre2_code_free(rule->replaced);
    }
    ag_arena_free(&rules->arena);
    free(rules);
}

/* ---- applying ---- */

typedef struct {
    ag_str parts[1 + MAX_COMPONENTS]; /* The realm comes first. */
    int64_t components;
} principal_parts;

/* A backslash escapes a / or an @ within a component, and the rules could not tell those from separators. */
static bool split_principal(ag_str rest, principal_parts *principal)
{
    ag_str name, component;
    if (!rest.len || memchr(rest.ptr, '\\', rest.len) || !take_until(&rest, '@', &name) || !rest.len)
        return false;
    *principal = (principal_parts){{rest}};
    while (ag_str_split(&name, '/', &component)) {
        if (!component.len || principal->components == MAX_COMPONENTS)
            return false;
        principal->parts[++principal->components] = component;
    }
    return principal->components;
}

static ag_str fill_format(ag_str format, const principal_parts *principal, ag_arena *arena)
{
    ag_buf filled = {0};
    for (size_t i = 0; i < format.len; i++)
        if (format.ptr[i] == '$')
            ag_buf_add_str(&filled, principal->parts[format.ptr[++i] - '0']);
        else
            ag_buf_add_char(&filled, format.ptr[i]);
    ag_str text = ag_arena_str(arena, ag_buf_str(&filled));
    ag_buf_free(&filled);
    return text;
}

static bool matches(const pcre2_code *filter, ag_str text)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    AG_ASSERT(match);
    int result = pcre2_match(filter, (PCRE2_SPTR)text.ptr, text.len, 0, 0, match, NULL);
    pcre2_match_data_free(match);
    return result >= 0;
}

/* A replacement that fails gives an empty name, so that no later rule is tried. */
static ag_str replace(const name_rule *rule, ag_str text, ag_arena *arena)
{
    uint32_t options =
        PCRE2_SUBSTITUTE_EXTENDED | PCRE2_SUBSTITUTE_UNSET_EMPTY | (rule->replaces_all ? PCRE2_SUBSTITUTE_GLOBAL : 0);
    char name[MAX_NAME];
    PCRE2_SIZE length = sizeof name;
    int count =
        pcre2_substitute(rule->replaced, (PCRE2_SPTR)text.ptr, text.len, 0, options, NULL, NULL,
                         (PCRE2_SPTR)rule->replacement.ptr, rule->replacement.len, (PCRE2_UCHAR *)name, &length);
    return ag_arena_str(arena, (ag_str){name, count < 0 ? 0 : length});
}

/* The name is absent if the rule does not fit. */
static ag_str apply_rule(const ag_name_rules *rules, const name_rule *rule, const principal_parts *principal,
                         ag_arena *arena)
{
    if (!rule->components)
        return ag_str_eq(principal->parts[0], rules->default_realm) ? ag_arena_str(arena, principal->parts[1])
                                                                    : AG_NO_STR;
    if (rule->components != principal->components)
        return AG_NO_STR;
    ag_str name = fill_format(rule->format, principal, arena);
    if (rule->filter && !matches(rule->filter, name))
        return AG_NO_STR;
    if (rule->replaced)
        name = replace(rule, name, arena);
    for (char *c = (char *)name.ptr; rule->lowers_case && *c; c++)
        if (ag_is_letter(*c))
            *c |= 0x20;
    return name;
}

ag_str ag_name_rules_apply(const ag_name_rules *rules, ag_str principal, ag_arena *arena)
{
    principal_parts parts;
    if (!split_principal(principal, &parts))
        return AG_NO_STR;
    AG_EACH (rule, *rules) {
        ag_str name = apply_rule(rules, rule, &parts, arena);
        if (name.ptr)
            return name.len && (rules->is_mit || !strpbrk(name.ptr, "/@")) ? name : AG_NO_STR;
    }
    return rules->is_mit ? ag_arena_str(arena, principal) : AG_NO_STR;
}
