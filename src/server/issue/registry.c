#include "issue/registry.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "bounds.h"
#include "failure.h"
#include "loop.h"

TAILQ_HEAD(source_list, source);

static const struct config *config;
static struct source default_source = {.name = DEFAULT_NAME};
static sleet_error default_error;

/* Decodes the default generator's IDs while the store is down. NULL if it needs the store. */
static sleet_scheme *default_scheme;

static void *named; /* a search tree of the other sources, whether open or on their way */
static struct source_list open_sources = TAILQ_HEAD_INITIALIZER(open_sources);
static struct source_list queued = TAILQ_HEAD_INITIALIZER(queued);
static size_t open_count, queued_count, running_count;

static void run_lookups(void);

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void forget(struct source *source)
{
    tdelete(source, &named, compare_names);
    free(source);
}

static void open_generator(struct job *job)
{
    struct source *source = CONTAINER_OF(job, struct source, job);
    source->opened = source == &default_source
                         ? sleet_open(config->options, &job->error)
                         : sleet_open_named(source->name, config->options, &job->error);
}

static void start_opening(struct source *source, void (*done)(struct job *))
{
    orders_claim_all(&source->orders, true);
    source->job.work = open_generator;
    source->job.done = done;
    source->busy = true;
    workers_run(&source->job);
}

/* Returns whether the source is open now. */
static bool finish_opening(struct source *source)
{
    source->busy = false;
    if (!source->opened) {
        orders_finish_claimed(&source->orders, &source->job.error);
        return false;
    }
    TAILQ_INSERT_TAIL(&open_sources, source, link);
    source_adopt(source, source->opened);
    return true;
}

static void default_opened(struct job *job)
{
    if (finish_opening(&default_source))
        return;
    default_error = job->error;
    source_log_outcome(&default_source, &default_error);
    if (!TAILQ_EMPTY(&default_source.orders))
        registry_reopen_default();
}

const sleet_error *registry_reopen_default(void)
{
    if (!default_source.busy)
        start_opening(&default_source, default_opened);
    return &default_error;
}

static void queue_lookup(struct source *source)
{
    source->busy = true;
    TAILQ_INSERT_TAIL(&queued, source, link);
    queued_count++;
    run_lookups();
}

/* Orders that came during a failed lookup get another: the name may have been created since. */
static void named_opened(struct job *job)
{
    struct source *source = CONTAINER_OF(job, struct source, job);
    running_count--;
    if (finish_opening(source)) {
        open_count++;
        run_lookups();
        return;
    }
    source_log_unopened(source, &job->error);
    queue_lookup(source);
}

static void refuse_lookup(struct source *source)
{
    sleet_error err;
    failure(&err, SLEET_E_SYSTEM, "the server is at its limit of %d named generators",
            MAX_GENERATORS);
    orders_claim_all(&source->orders, true);
    orders_finish_claimed(&source->orders, &err);
}

static void run_lookups(void)
{
    struct source *source;
    while (running_count < MAX_RUNNING_LOOKUPS && (source = TAILQ_FIRST(&queued))) {
        bool full = open_count + running_count >= MAX_GENERATORS;
        if (full && running_count)
            return;
        TAILQ_REMOVE(&queued, source, link);
        queued_count--;
        if (full)
            refuse_lookup(source);
        if (TAILQ_EMPTY(&source->orders)) {
            forget(source);
        } else {
            running_count++;
            start_opening(source, named_opened);
        }
    }
}

/* One generator must have one key, or it would be opened twice. */
static int make_key(char key[SLEET_NAME_SIZE], const char *name, size_t size, sleet_error *err)
{
    size_t i = 0;
    for (; i < size && i < SLEET_NAME_SIZE - 1; i++) {
        unsigned char c = (unsigned char)name[i];
        if (!isalnum(c) && c != '_' && c != '-' && c != '.' && c != ':')
            break;
        key[i] = (char)tolower(c);
    }
    key[i] = '\0';
    if (size == 0 || i < size)
        return failure(err, SLEET_E_INPUT, "a name is 1 to %d letters, digits and \"_-.:\"",
                       SLEET_NAME_SIZE - 1);
    return 0;
}

static struct source *find(const char *key)
{
    const char *alias = default_source.generator ? default_source.info->name : NULL;
    if (!strcmp(key, DEFAULT_NAME) || (alias && !strcmp(key, alias)))
        return &default_source;
    struct source **found = tfind(key, &named, compare_names);
    return found ? *found : NULL;
}

static struct source *add(const char key[SLEET_NAME_SIZE], sleet_error *err)
{
    if (queued_count >= MAX_QUEUED_LOOKUPS) {
        failure(err, SLEET_E_SYSTEM, "%d other names wait to be looked up", MAX_QUEUED_LOOKUPS);
        return NULL;
    }
    struct source *source = calloc(1, sizeof *source);
    if (source) {
        memcpy(source->name, key, strlen(key) + 1);
        TAILQ_INIT(&source->orders);
        if (tsearch(source, &named, compare_names))
            return source;
    }
    free(source);
    failure(err, SLEET_E_SYSTEM, "the server is out of memory");
    return NULL;
}

bool registry_place(struct order *order, const char *name, size_t size)
{
    char key[SLEET_NAME_SIZE];
    sleet_error err;
    struct source *source = NULL;
    if (make_key(key, name, size, &err) || !((source = find(key)) || (source = add(key, &err)))) {
        order_finish(order, &err);
        return false;
    }
    if (order->count == 0 && source == &default_source && default_scheme) {
        order->scheme = default_scheme;
        order_finish(order, NULL);
        return false;
    }
    source_place(source, order);
    if (source->generator || source->busy)
        return false;
    if (source == &default_source)
        registry_reopen_default();
    else
        queue_lookup(source);
    return true;
}

static bool may_pass(int code)
{
    return code == SLEET_E_STORE || code == SLEET_E_TIMEOUT || code == SLEET_E_NO_NODE ||
           code == SLEET_E_CLOCK;
}

int registry_start(const struct config *settings, sleet_error *err)
{
    config = settings;
    sources_start(config->timeout_ms);
    TAILQ_INIT(&default_source.orders);
    struct job *job = &default_source.job;
    open_generator(job);
    if (!default_source.opened && !may_pass(job->error.code)) {
        *err = job->error;
        return err->code;
    }
    if (!default_source.opened)
        default_scheme = sleet_scheme_open(config->options, NULL);
    default_opened(job);
    return 0;
}

static int past_deadline(void *deadline_ns)
{
    return loop_now_ns() > *(const int64_t *)deadline_ns;
}

/* A dead store costs one `timeout` in all, not one for each generator. */
void registry_stop(void)
{
    int64_t deadline_ns = loop_now_ns() + config->timeout_ms * NS_PER_MS;
    sleet_set_interrupt(past_deadline, &deadline_ns);
    for (struct source *source = NULL; (source = registry_next(source));)
        sleet_close(source->generator);
    sleet_set_interrupt(NULL, NULL);
    sleet_scheme_close(default_scheme);
    tdestroy(named, free);
}

struct source *registry_default(void)
{
    return &default_source;
}

struct source *registry_next(struct source *source)
{
    return source ? TAILQ_NEXT(source, link) : TAILQ_FIRST(&open_sources);
}
