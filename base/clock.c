#include "base/clock.h"

#include <stdio.h>
#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * AG_NANOS_PER_SECOND + now.tv_nsec;
}

int64_t ag_now_nanos(void)
{
    return read_clock(CLOCK_REALTIME);
}

int64_t ag_now(void)
{
    return ag_now_nanos() / AG_NANOS_PER_MILLI;
}

int64_t ag_monotonic(void)
{
    return read_clock(CLOCK_MONOTONIC) / AG_NANOS_PER_MILLI;
}

static char *put_digits(char *out, int value, int width, char after)
{
    for (int i = width - 1; i >= 0; i--, value /= 10)
        out[i] = (char)('0' + value % 10);
    out[width] = after;
    return out + width + 1;
}

size_t ag_date_format(char out[AG_DATE_SIZE], int64_t time)
{
    int millis = (int)(time % 1000);
    time_t seconds = time / 1000 - (millis < 0);
    struct tm date = {0};
    gmtime_r(&seconds, &date);
    int year = date.tm_year + 1900;
    char *at = year >= 0 && year <= 9999 ? put_digits(out, year, 4, '-') : out + snprintf(out, 14, "%d-", year);
    at = put_digits(at, date.tm_mon + 1, 2, '-');
    at = put_digits(at, date.tm_mday, 2, 'T');
    at = put_digits(at, date.tm_hour, 2, ':');
    at = put_digits(at, date.tm_min, 2, ':');
    at = put_digits(at, date.tm_sec, 2, '.');
    at = put_digits(at, (millis + 1000) % 1000, 3, 'G');
    memcpy(at, "MT", 3);
    return (size_t)(at + 2 - out);
}

static bool take_char(ag_str *text, const char *any_of)
{
    if (!text->len || !text->ptr[0] || !strchr(any_of, text->ptr[0]))
        return false;
    *text = ag_str_from(*text, 1);
    return true;
}

/* Returns how many digits there were. */
static int take_number(ag_str *text, int max_digits, int *value)
{
    int digits = 0;
    for (*value = 0; digits < max_digits && text->len && text->ptr[0] >= '0' && text->ptr[0] <= '9'; digits++) {
        *value = *value * 10 + (text->ptr[0] - '0');
        *text = ag_str_from(*text, 1);
    }
    return digits;
}

static bool take_time_of_day(ag_str *text, struct tm *date, int *millis)
{
    if (!take_number(text, 2, &date->tm_hour) || !take_char(text, ":") || !take_number(text, 2, &date->tm_min))
        return false;
    if (take_char(text, ":") && !take_number(text, 2, &date->tm_sec))
        return false;
    if (!take_char(text, "."))
        return true;
    int finer, digits = take_number(text, 3, millis);
    *millis *= digits == 1 ? 100 : digits == 2 ? 10 : 1;
    take_number(text, 6, &finer);
    return digits > 0;
}

static bool parse_zone(ag_str text, int *minutes)
{
    static const struct {
        const char *name;
        int minutes;
    } zones[] = {{"", 0},       {"Z", 0},      {"GMT", 0},    {"UTC", 0},    {"PST", -480}, {"PDT", -420},
                 {"MST", -420}, {"MDT", -360}, {"CST", -360}, {"CDT", -300}, {"EST", -300}, {"EDT", -240},
                 {"BST", 60},   {"CET", 60},   {"CEST", 120}, {"EET", 120},  {"EEST", 180}, {"MSK", 180},
                 {"IST", 330},  {"SGT", 480},  {"HKT", 480},  {"JST", 540},  {"KST", 540},  {"AEST", 600},
                 {"AEDT", 660}, {"HST", -600}, {"AKST", -540}};
    for (size_t i = 0; i < AG_COUNT(zones); i++)
        if (ag_str_is_nocase(text, zones[i].name)) {
            *minutes = zones[i].minutes;
            return true;
        }
    if (ag_str_starts(text, "GMT") || ag_str_starts(text, "UTC"))
        text = ag_str_from(text, 3);
    int hours, sign = ag_str_starts(text, "-") ? -1 : 1;
    if (!take_char(&text, "+- ") || !take_number(&text, 2, &hours)) /* a + that nobody escaped arrives as a space */
        return false;
    take_char(&text, ":");
    take_number(&text, 2, minutes);
    *minutes = sign * (hours * 60 + *minutes);
    return !text.len;
}

bool ag_date_parse(ag_str text, int64_t *time)
{
    struct tm date = {0};
    int millis = 0, zone = 0;
    if (!take_number(&text, 6, &date.tm_year) || !take_char(&text, "-") || !take_number(&text, 2, &date.tm_mon) ||
        !take_char(&text, "-") || !take_number(&text, 2, &date.tm_mday))
        return false;
    if (take_char(&text, "T ") && !take_time_of_day(&text, &date, &millis))
        return false;
    if (!parse_zone(text, &zone))
        return false;
    date.tm_year -= 1900;
    date.tm_mon -= 1;
    *time = ((int64_t)timegm(&date) - (int64_t)zone * 60) * 1000 + millis;
    return true;
}
