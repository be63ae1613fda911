#include "tests/fuzz/asking.h"

#include <semaphore.h>

typedef struct {
    ag_exchange exchange; /* first, so that its callbacks find the rest */
    sem_t woken;
} asker;

static bool drop_part(ag_exchange *exchange, ag_buf *part)
{
    (void)exchange;
    part->len = 0;
    return true;
}

static void wake(ag_exchange *exchange)
{
    sem_post(&((asker *)exchange)->woken);
}

int fuzz_ask(const ag_api *api, const ag_question *question)
{
    asker self = {{api, drop_part, wake}};
    sem_init(&self.woken, 0, 0);
    ag_exchange_ask(&self.exchange, question);
    while (ag_exchange_run(&self.exchange) == AG_EXCHANGE_PARKED)
        while (sem_wait(&self.woken)) /* libFuzzer's alarm interrupts it */
            continue;
    AG_ASSERT(self.exchange.request.reader.err.code != AG_CORRUPT); /* replay wrote what cannot be read back */
    int status = self.exchange.head.status;
    ag_exchange_free(&self.exchange);
    sem_destroy(&self.woken);
    return status;
}
