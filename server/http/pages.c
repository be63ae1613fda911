#include "server/http/pages.h"

#include <event2/buffer.h>
#include <event2/http.h>

#include "server/assets/assets.h"
#include "server/auth/headers.h"
#include "server/core/router.h"
#include "server/export/accept.h"
#include "server/http/prefix.h"
#include "server/http/reply.h"

#define ASSET_ROOT "/static/"
#define PLACEHOLDER "{{BASE}}"
#define POLICY                                                                                               \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri " \
    "'none'; form-action 'self'; frame-ancestors 'self'"

bool ag_is_page(ag_str path)
{
    static const char *const pages[] = {"", "/fleet", "/news", "/query"};
    for (size_t i = 0; i < AG_COUNT(pages); i++)
        if (ag_str_is(ag_str_head(path, path.len - ag_str_ends(path, "/")), pages[i]))
            return true;
    return ag_str_starts(path, "/history/");
}

ag_str ag_target_without_prefix(ag_str target, ag_str prefix)
{
    if (!prefix.len || !ag_str_eq(ag_str_head(target, prefix.len), prefix))
        return target;
    /* The prefix may be /history, so what follows it decides. */
    ag_str rest = ag_str_from(target, prefix.len), path = ag_path_of(rest);
    return ag_is_page(path) || ag_str_starts(path, ASSET_ROOT) || ag_str_starts(path, AG_API_ROOT "/") ? rest : target;
}

static const ag_asset *find_asset(ag_str name)
{
    for (const ag_asset *asset = ag_assets; asset->name; asset++)
        if (ag_str_is(name, asset->name))
            return asset;
    return NULL;
}

static const char *media_type_of(const ag_asset *asset)
{
    static const char *const types[][2] = {
        {".js", "text/javascript;charset=utf-8"}, {".css", "text/css;charset=utf-8"}, {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < AG_COUNT(types); i++)
        if (ag_str_ends(ag_str_of(asset->name), types[i][0]))
            return types[i][1];
    return AG_TEXT_MEDIA_TYPE;
}

static void add_ui_headers(ag_connection *client, const char *media_type, const char *varying)
{
    ag_http_add_header(client, "Content-Type", media_type);
    ag_http_add_header(client, "Cache-Control", "no-cache");
    ag_http_add_header(client, "Vary", varying);
    const char *framer = client->state->options->headers.framing_from; /* browsers ignore Spark's ALLOW-FROM */
    char *policy = ag_format(POLICY "%s%s", framer ? " " : "", framer ? framer : "");
    ag_http_add_header(client, "Content-Security-Policy", policy);
    free(policy);
    ag_http_add_header(client, "Referrer-Policy", "same-origin");
}

static void send_asset(ag_connection *client, const ag_asset *asset)
{
    add_ui_headers(client, media_type_of(asset), "Accept-Encoding");
    ag_http_add_header(client, "ETag", asset->etag);
    ag_str known = ag_header(client->request, "If-None-Match");
    if (known.len && ag_str_find(known, ag_str_of(asset->etag + strlen("W/")))) {
        ag_http_send_whole(client, 304);
        return;
    }
    ag_str bytes = asset->plain;
    if (ag_gzip_is_accepted(ag_header(client->request, "Accept-Encoding"))) {
        ag_http_add_header(client, "Content-Encoding", "gzip");
        bytes = asset->gzipped;
    }
    evbuffer_add_reference(evhttp_request_get_output_buffer(client->request), bytes.ptr, bytes.len, NULL, NULL);
    ag_http_send_whole(client, 200);
}

static void send_page(ag_connection *client, ag_str prefix)
{
    const char *header = "X-Forwarded-Context";
    const ag_asset *page = find_asset(AG_STR("index.html"));
    ag_error err;
    if (!page) {
        ag_http_send_text(client, 200,
                          "afterglow was built without its web UI. To have it, install npm and build again.\n\n"
                          "Applications:  " AG_API_ROOT "/applications\n"
                          "All routes:    " AG_API_ROOT "/openapi.yaml\n");
        return;
    }
    if (!prefix.ptr && !ag_prefix_parse(ag_header(client->request, header), header, &prefix, &err)) {
        ag_http_send_text(client, 400, err.message);
        return;
    }
    struct evbuffer *body = evhttp_request_get_output_buffer(client->request);
    ag_str rest = page->plain;
    for (const char *at; (at = ag_str_find(rest, AG_STR(PLACEHOLDER)));) {
        evbuffer_add_printf(body, "%.*s%.*s", (int)(at - rest.ptr), rest.ptr, AG_FMT(prefix));
        rest = ag_str_from(rest, (size_t)(at - rest.ptr) + strlen(PLACEHOLDER));
    }
    evbuffer_add(body, rest.ptr, rest.len);
    add_ui_headers(client, "text/html;charset=utf-8", header);
    ag_http_send_whole(client, 200);
}

bool ag_http_send_ui(ag_connection *client, ag_str target)
{
    ag_str path = ag_path_of(target);
    const ag_asset *asset = ag_str_starts(path, ASSET_ROOT) ? find_asset(ag_str_from(path, strlen(ASSET_ROOT))) : NULL;
    if (asset || ag_is_page(path))
        client->log_entry.route = asset ? "/static" : "/";
    if (asset)
        send_asset(client, asset);
    else if (ag_is_page(path))
        send_page(client, client->state->options->prefix);
    return asset || ag_is_page(path);
}
