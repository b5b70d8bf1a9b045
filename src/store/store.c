/* Choosing a store by its address, and sharing the ones that hold connections. */
#include "store/store.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/span.h"
#include "os/guard.h"
#include "store/local/local.h"

struct share {
    LIST_ENTRY(share) link;
    struct store *store;
    unsigned users;
    unsigned replicas;
    char url[];
};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static struct guard shares_guard;
static LIST_HEAD(, share) shares = LIST_HEAD_INITIALIZER(shares);

static void start_sharing(void)
{
    guard_init(&shares_guard, NULL, NULL);
}

#ifndef SLEET_HAVE_REDIS
int redis_store_open(const char *url, unsigned replicas, struct store **store, sleet_error *err)
{
    (void)url, (void)replicas, (void)store;
    return error_set(err, SLEET_E_UNSUPPORTED,
                     "store: this build has no Redis store; install hiredis (Debian: "
                     "libhiredis-dev) and build again");
}
#endif

#ifndef SLEET_HAVE_POSTGRES
int postgres_store_open(const char *url, struct store **store, sleet_error *err)
{
    (void)url, (void)store;
    return error_set(err, SLEET_E_UNSUPPORTED,
                     "store: this build has no PostgreSQL store; install libpq (Debian: libpq-dev) "
                     "and build again");
}
#endif

static bool has_scheme(const char *address, const char *const *schemes)
{
    for (; *schemes; schemes++) {
        struct span rest = span_of(address);
        if (span_skip(&rest, *schemes) && span_skip(&rest, "://"))
            return true;
    }
    return false;
}

static bool is_redis(const char *address)
{
    return has_scheme(address,
                      (const char *const[]){"redis", "rediss", "redis+sentinel", "rediss+sentinel",
                                            "redis+unix", "unix", NULL});
}

static bool is_postgres(const char *address)
{
    return has_scheme(address, (const char *const[]){"postgresql", "postgres", NULL});
}

/* Taken for a directory, a mistyped server would give each host a store of its own. */
static bool looks_like_server(const char *address)
{
    return strstr(address, "://") || (!strchr("/.~", address[0]) && strpbrk(address, ":=@"));
}

static struct store *join_share(const char *url, unsigned replicas)
{
    struct store *store = NULL;
    struct share *share;
    guard_lock(&shares_guard);
    LIST_FOREACH (share, &shares, link) {
        if (!store && share->replicas == replicas && strcmp(share->url, url) == 0) {
            share->users++;
            store = share->store;
        }
    }
    guard_unlock(&shares_guard);
    return store;
}

/* Two threads may both start a share for one URL, which costs only connections. */
static int open_shared(const char *url, unsigned replicas, struct store **store, sleet_error *err)
{
    pthread_once(&once, start_sharing);
    if ((*store = join_share(url, replicas)))
        return 0;
    struct share *share = malloc(sizeof *share + strlen(url) + 1);
    if (!share)
        return error_no_memory(err);
    int code = is_redis(url) ? redis_store_open(url, replicas, store, err)
                             : postgres_store_open(url, store, err);
    if (code) {
        free(share);
        return code;
    }
    *share = (struct share){.store = *store, .users = 1, .replicas = replicas};
    memcpy(share->url, url, strlen(url) + 1);
    guard_lock(&shares_guard);
    LIST_INSERT_HEAD(&shares, share, link);
    guard_unlock(&shares_guard);
    return 0;
}

int store_open(const char *address, unsigned replicas, struct store **store, sleet_error *err)
{
    if (replicas && !is_redis(address))
        return error_set(err, SLEET_E_OPTION,
                         "replicas is for a Redis store; PostgreSQL has synchronous_standby_names");
    if (is_redis(address) || is_postgres(address))
        return open_shared(address, replicas, store, err);
    if (looks_like_server(address))
        return error_set(err, SLEET_E_OPTION,
                         "store: a server's URL starts with redis://, rediss://, redis+sentinel:// "
                         "or postgresql://; if this is a directory, start it with / or ./");
    return local_store_open(address, store, err);
}

/* Whether others still use it. */
static bool leave_share(const struct store *store)
{
    guard_lock(&shares_guard);
    struct share *share = LIST_FIRST(&shares);
    while (share->store != store)
        share = LIST_NEXT(share, link);
    bool used = --share->users > 0;
    if (!used) {
        LIST_REMOVE(share, link);
        free(share);
    }
    guard_unlock(&shares_guard);
    return used;
}

void store_close(struct store *store)
{
    if (store && !(store->shared && leave_share(store)))
        store->ops->close(store);
}
