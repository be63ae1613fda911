/* A request to a server on samples/. The lines are its target, Accept and Content-Type; the rest is its body. */
#include <semaphore.h>

#include "server/api/exchange.h"
#include "server/api/redaction.h"
#include "server/api/router.h"
#include "server/http/gzip.h"
#include "server/http/prefix.h"
#include "tests/fuzz/support.h"

static sem_t woken;
static ag_api api;

static bool refuse_part(ag_exchange *exchange, ag_buf *part)
{
    (void)exchange;
    part->len = 0;
    return false;
}

static void wake(ag_exchange *exchange)
{
    (void)exchange;
    sem_post(&woken);
}

static void close_catalog(void)
{
    ag_catalog_close(api.catalog);
}

static void open_catalog(ag_arena *arena)
{
    ag_error err = {0};
    ag_catalog_options options = {.log_directories = {(const char *[]){"samples"}, 1},
                                  .store_directory = fuzz_path("store", arena),
                                  .data_directory = fuzz_path("data", arena)};
    api = (ag_api){ag_catalog_open(&options, &err), ag_redactor_new(AG_DEFAULT_REDACTION, &err)};
    AG_ASSERT(api.catalog);
    sem_init(&woken, 0, 0);
    atexit(close_catalog);
}

void fuzz(ag_str input, ag_arena *arena)
{
    if (!api.catalog)
        open_catalog(arena);
    ag_question question = {.target = fuzz_take_line(&input, arena)};
    question.accept = fuzz_take_line(&input, arena);
    question.content_type = fuzz_take_line(&input, arena);
    question.body = input;
    question.method = input.len ? AG_POST : AG_GET;
    ag_gzip_is_accepted(question.accept);
    ag_prefix_parse(question.accept, "a header", &(ag_str){0}, &(ag_error){0});

    ag_exchange exchange = {&api, refuse_part, wake};
    ag_exchange_ask(&exchange, &question);
    while (ag_exchange_run(&exchange) == AG_EXCHANGE_PARKED)
        sem_wait(&woken);
    AG_ASSERT(exchange.head.status != 500);
    ag_exchange_free(&exchange);

    ag_request request = {0}; /* the exchange reads a body only from those who may change something */
    ag_route_body(&request, question.content_type, question.body);
    ag_arena_free(&request.arena);
}
