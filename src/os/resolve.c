/*
 * getaddrinfo() has no timeout and cannot be cancelled, so a name is looked up in a thread that
 * the caller may walk away from. getaddrinfo_a() would do, but its workers do not survive fork().
 */
#include "os/resolve.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "os/thread.h"

/*
 * A child of fork() would inherit the C library's locks as a lookup held them, and could never look
 * up a name. So a fork waits for lookups, but only this long: a slower one is waiting for DNS.
 */
#define FORK_WAIT_MS 500

static pthread_once_t once = PTHREAD_ONCE_INIT;
static atomic_uint lookups, forks; /* those under way */

struct lookup {
    atomic_uint owners; /* the caller and the thread; the last to let go frees it */
    atomic_uint done;
    char name[HOST_NAME_SIZE];
    uint16_t port;
    int status;
    struct addresses found;
};

static void count_down(atomic_uint *count)
{
    atomic_fetch_sub(count, 1);
    system_host.wake(&system_host, count);
}

/* Not by deadline_await, which would run the program's interrupt hook inside fork(). */
static void before_fork(void)
{
    struct deadline limit = deadline_after(&system_host, FORK_WAIT_MS);
    atomic_fetch_add(&forks, 1);
    unsigned seen;
    int64_t left_ns;
    while ((seen = atomic_load(&lookups)) && (left_ns = deadline_left_ns(&limit)) > 0)
        system_host.pause(&system_host, &lookups, seen, left_ns);
}

static void after_fork(void)
{
    count_down(&forks);
}

static void after_fork_in_child(void)
{
    atomic_store(&lookups, 0);
    atomic_store(&forks, 0);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

static int enter_between_forks(const struct deadline *deadline, sleet_error *err)
{
    pthread_once(&once, watch_forks);
    for (;;) {
        atomic_fetch_add(&lookups, 1);
        unsigned seen = atomic_load(&forks);
        if (!seen)
            return 0;
        count_down(&lookups);
        int code = deadline_await(deadline, &forks, seen, err);
        if (code)
            return code;
    }
}

static int look_up(const char *name, uint16_t port, int flags, struct addresses *found)
{
    struct addrinfo hints = {.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *list;
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    int status = getaddrinfo(name, service, &hints, &list);
    if (status)
        return status;
    found->count = 0;
    for (struct addrinfo *one = list; one && found->count < MAX_ADDRESSES; one = one->ai_next) {
        struct address *address = &found->at[found->count++];
        memcpy(&address->socket, one->ai_addr, one->ai_addrlen);
        address->size = one->ai_addrlen;
        getnameinfo(one->ai_addr, one->ai_addrlen, address->text, sizeof address->text, NULL, 0,
                    NI_NUMERICHOST);
    }
    freeaddrinfo(list);
    return 0;
}

static void let_go(struct lookup *lookup)
{
    if (atomic_fetch_sub(&lookup->owners, 1) == 1)
        free(lookup);
}

static void *run_lookup(void *argument)
{
    struct lookup *lookup = argument;
    lookup->status = look_up(lookup->name, lookup->port, 0, &lookup->found);
    atomic_store(&lookup->done, 1);
    system_host.wake(&system_host, &lookup->done);
    let_go(lookup);
    return NULL;
}

static int await_lookup(struct lookup *lookup, pthread_t thread, const struct deadline *deadline,
                        sleet_error *err)
{
    int code = deadline_await(deadline, &lookup->done, 0, err);
    if (code) {
        pthread_detach(thread);
        if (code != SLEET_E_TIMEOUT)
            return code;
        return error_set(err, code, "looking up host %s took more than %lld ms; check DNS",
                         lookup->name, (long long)deadline->timeout_ms);
    }
    pthread_join(thread, NULL);
    if (lookup->status)
        return error_set(err, SLEET_E_STORE, "cannot find host %s: %s", lookup->name,
                         gai_strerror(lookup->status));
    return 0;
}

static int look_up_aside(const char *name, uint16_t port, struct addresses *found,
                         const struct deadline *deadline, sleet_error *err)
{
    if (strlen(name) >= HOST_NAME_SIZE)
        return error_set(err, SLEET_E_STORE, "a host name is longer than %d characters",
                         HOST_NAME_SIZE - 1);
    struct lookup *lookup = malloc(sizeof *lookup);
    if (!lookup)
        return error_no_memory(err);
    *lookup = (struct lookup){.owners = 2, .port = port};
    snprintf(lookup->name, sizeof lookup->name, "%s", name);

    pthread_t thread;
    if (thread_start(&thread, run_lookup, lookup)) {
        free(lookup);
        return error_set(err, SLEET_E_SYSTEM, "cannot start a thread to look up host %s", name);
    }
    int code = await_lookup(lookup, thread, deadline, err);
    if (!code)
        *found = lookup->found;
    let_go(lookup);
    return code;
}

int resolve(const char *name, uint16_t port, struct addresses *found,
            const struct deadline *deadline, sleet_error *err)
{
    int code = enter_between_forks(deadline, err);
    if (code)
        return code;
    if (look_up(name, port, AI_NUMERICHOST, found) != 0)
        code = look_up_aside(name, port, found, deadline, err);
    count_down(&lookups);
    return code;
}
