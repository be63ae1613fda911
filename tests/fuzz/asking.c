#include "tests/fuzz/asking.h"

#include <semaphore.h>

typedef struct {
    ag_request request; /* first, so that its callbacks find the rest */
    sem_t woken;
} asker;

static bool drop_part(ag_request *request, ag_buf *part)
{
    (void)request;
    part->len = 0;
    return true;
}

static void wake(ag_request *request)
{
    sem_post(&((asker *)request)->woken);
}

int fuzz_ask(const ag_api *api, const ag_request *given)
{
    static const ag_transport transport = {drop_part, wake};
    asker self = {0};
    sem_init(&self.woken, 0, 0);
    ag_request_begin(&self.request, api, &transport, given->method, given->target);
    self.request.accept = given->accept;
    self.request.content_type = given->content_type;
    self.request.body = given->body;
    while (ag_request_run(&self.request) == AG_REQUEST_PARKED)
        while (sem_wait(&self.woken)) /* libFuzzer's alarm interrupts it */
            continue;
    AG_ASSERT(self.request.reader.err.code != AG_CORRUPT); /* replay wrote what cannot be read back */
    int status = self.request.status;
    ag_request_free(&self.request);
    sem_destroy(&self.woken);
    return status;
}
