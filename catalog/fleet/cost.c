#include "catalog/fleet/cost.h"

#include "replay/labels.h"
#include "schemas/fleet.h"

typedef struct {
    ag_str label, value; /* The label is absent in a price for every run. */
    size_t offset;       /* This is the resource's place in ag_prices. */
    double amount;
} price_rule;

static AG_VEC(price_rule) price_rules;
static AG_VEC(ag_str) team_labels;
static ag_str currency_name;

static const char label_forms[] = "queue, namespace, tag, tag.NAME or the key of a setting";

static bool parse_amount(const char *text, double *amount)
{
    const double max_amount = 1e12;
    char *end;
    *amount = strtod(text, &end);
    return end > text && !*end && !text[strspn(text, "0123456789.eE-")] && *amount >= 0 && *amount <= max_amount;
}

static bool parse_price(const char *text, price_rule *rule, ag_error *err)
{
    const char *colon = strrchr(text, ':'), *price = colon ? colon + 1 : text, *equals = strchr(price, '=');
    if (!equals)
        return ag_fail(err, AG_BAD_REQUEST, "--price \"%s\" needs the form RESOURCE=AMOUNT, such as core=0.04", text);
    ag_str resource = {price, (size_t)(equals - price)};
    if (ag_str_is_nocase(resource, "core"))
        rule->offset = offsetof(ag_prices, core);
    else if (ag_str_is_nocase(resource, "gib"))
        rule->offset = offsetof(ag_prices, memory);
    else if (ag_str_is_nocase(resource, "gpu"))
        rule->offset = offsetof(ag_prices, gpu);
    else
        return ag_fail(err, AG_BAD_REQUEST, "--price \"%s\": the resource must be core, gib or gpu", text);
    if (!parse_amount(equals + 1, &rule->amount))
        return ag_fail(err, AG_BAD_REQUEST, "--price \"%s\": the amount must be a number from 0 to 1e12", text);
    if (!colon)
        return true;
    rule->value = (ag_str){text, (size_t)(colon - text)};
    ag_str_split(&rule->value, '=', &rule->label);
    return (rule->value.len && ag_is_label_name(rule->label)) ||
           ag_fail(err, AG_BAD_REQUEST, "--price \"%s\" must begin with LABEL=VALUE, where LABEL is %s", text,
                   label_forms);
}

bool ag_set_prices(const char *const *prices, size_t count, const char *currency, ag_error *err)
{
    currency_name = ag_str_of(currency);
    for (size_t i = 0; i < count; i++) {
        price_rule rule = {0};
        if (!parse_price(prices[i], &rule, err))
            return false;
        if (rule.label.ptr)
            ag_keep_label(rule.label);
        AG_PUSH(price_rules, rule);
    }
    return true;
}

bool ag_set_team_labels(const char *const *names, size_t count, ag_error *err)
{
    for (const char *const *usual = ag_usual_labels; !count && *usual; usual++)
        AG_PUSH(team_labels, ag_str_of(*usual));
    for (size_t i = 0; i < count; i++) {
        if (!ag_is_label_name(ag_str_of(names[i])))
            return ag_fail(err, AG_BAD_REQUEST, "--team-label takes %s, not \"%s\"", label_forms, names[i]);
        ag_keep_label(ag_str_of(names[i]));
        AG_PUSH(team_labels, ag_str_of(names[i]));
    }
    return true;
}

ag_prices ag_prices_of(const ag_listed_log *log)
{
    ag_prices prices = {.currency = currency_name};
    AG_EACH (rule, price_rules)
        if (!rule->label.ptr)
            *(double **)((char *)&prices + rule->offset) = &rule->amount;
    AG_EACH (rule, price_rules)
        if (rule->label.ptr && ag_str_eq(ag_label_value(log->head.labels, rule->label), rule->value))
            *(double **)((char *)&prices + rule->offset) = &rule->amount;
    return prices;
}

ag_str ag_currency(void)
{
    return currency_name;
}

ag_str ag_team_of(const ag_listed_log *log)
{
    ag_str team = AG_NO_STR;
    for (size_t i = 0; i < team_labels.count && !team.ptr; i++)
        team = ag_label_value(log->head.labels, team_labels.items[i]);
    return team;
}

ag_charge *ag_charge_of(const ag_listed_log *log, ag_arena *arena)
{
    ag_usage usage;
    if (!log->usage.ptr || !ag_value_decode(&ag_usage_type, &usage, log->usage, arena) || !usage.holdings)
        return NULL;
    ag_prices prices = ag_prices_of(log);
    ag_charge *charge = AG_ARENA_NEW(arena, ag_charge, 1);
    *charge = ag_priced(ag_total_held(usage.holdings), &prices, arena);
    return charge;
}
