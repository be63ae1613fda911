#include "source/core/message.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <curl/curl.h>
#include <inttypes.h>
#include <time.h>

#include "base/url.h"

bool ag_try_header(ag_try *try, const char *name, const char *format, ...)
{
    char *value = AG_FORMAT_ARGUMENTS(format);
    bool is_text = true;
    for (const char *c = value; *c; c++)
        is_text &= !iscntrl((unsigned char)*c);
    if (is_text)
        ag_buf_printf(&try->headers, "%s: %s%c", name, value, '\0');
    free(value);
    return is_text;
}

void ag_try_range(ag_try *try)
{
    try->has_range_header = true;
    ag_try_header(try, "Range", "bytes=%" PRId64 "-%" PRId64, try->offset, try->offset + try->count - 1);
}

ag_str ag_client_header(const ag_client_response *response, const char *name)
{
    ag_str rest = ag_buf_str(&response->headers), line, found;
    while (ag_str_split(&rest, '\n', &line))
        if (ag_str_split(&line, ':', &found) && ag_str_is_nocase(found, name))
            return ag_str_trim(ag_str_or(line, AG_STR("")));
    return AG_NO_STR;
}

void ag_client_response_free(ag_client_response *response)
{
    ag_buf_free(&response->headers);
    ag_buf_free(&response->body);
}

bool ag_header_date_parse(ag_str text, int64_t *time)
{
    char date[64];
    snprintf(date, sizeof date, "%.*s", AG_FMT(text));
    *time = (int64_t)curl_getdate(date, NULL) * 1000;
    return *time >= 0;
}

void ag_header_date_format(char out[AG_HEADER_DATE_SIZE], int64_t time)
{
    struct tm fields;
    gmtime_r(&(time_t){time / 1000}, &fields);
    strftime(out, AG_HEADER_DATE_SIZE, "%a, %d %b %Y %H:%M:%S GMT", &fields);
}

bool ag_status_is_retryable(int status)
{
    return status == 408 || status == 429 || (status / 100 == 5 && status != 501 && status != 505);
}

bool ag_host_is_in(ag_str authority, const char *domain)
{
    ag_str host = ag_url_host(authority);
    return host.len > strlen(domain) && ag_str_is_nocase(ag_str_from(host, host.len - strlen(domain)), domain);
}

bool ag_url_is_loopback(const char *url)
{
    char *host = NULL;
    struct in_addr address;
    CURLU *parts = curl_url();
    bool is_loopback =
        !curl_url_set(parts, CURLUPART_URL, url, 0) && !curl_url_get(parts, CURLUPART_HOST, &host, 0) &&
        (!strcasecmp(host, "localhost") || !strcmp(host, "[::1]") || ag_host_is_in(ag_str_of(host), ".localhost") ||
         (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET));
    curl_free(host);
    curl_url_cleanup(parts);
    return is_loopback;
}

bool ag_url_is_private(const char *url)
{
    return ag_str_starts(ag_str_of(url), "https://") || ag_url_is_loopback(url);
}
