/* The linker sends getaddrinfo() here, so that no name but localhost reaches the system. */
#include <netdb.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "os/resolve.h"

int __real_getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                       struct addrinfo **list);
int __wrap_getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                       struct addrinfo **list);

static sem_t answer_allowed, answer_given, lock_taken;
static atomic_bool locked; /* stands for a lock inside the C library */

int __wrap_getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                       struct addrinfo **list)
{
    if ((hints->ai_flags & AI_NUMERICHOST) || strcmp(name, "localhost") == 0)
        return __real_getaddrinfo(name, service, hints, list);
    if (strcmp(name, "slow.invalid") == 0) {
        sem_wait(&answer_allowed);
        sem_post(&answer_given);
    }
    if (strcmp(name, "locking.invalid") == 0) {
        locked = true;
        sem_post(&lock_taken);
        usleep(20000);
        locked = false;
    }
    return EAI_NONAME;
}

static int resolve_within(int64_t timeout_ms, const char *name, struct addresses *found,
                          sleet_error *err)
{
    struct deadline deadline = deadline_after(&system_host, timeout_ms);
    return resolve(name, 6379, found, &deadline, err);
}

static void numeric_address_needs_no_time(void **state)
{
    (void)state;
    struct addresses found;
    assert_int_equal(resolve_within(0, "0:0::1", &found, NULL), 0);
    assert_int_equal(found.count, 1);
    assert_string_equal(found.at[0].text, "::1");
}

static void localhost_is_loopback(void **state)
{
    (void)state;
    struct addresses found;
    assert_int_equal(resolve_within(60000, "localhost", &found, NULL), 0);
    const char *text = found.at[0].text;
    assert_true(strcmp(text, "127.0.0.1") == 0 || strcmp(text, "::1") == 0);
}

static void unknown_host_is_named(void **state)
{
    (void)state;
    struct addresses found;
    sleet_error err;
    assert_int_equal(resolve_within(60000, "unknown.invalid", &found, &err), SLEET_E_STORE);
    assert_non_null(strstr(err.message, "cannot find host unknown.invalid"));
}

static void silent_resolver_is_left_at_the_deadline(void **state)
{
    (void)state;
    struct addresses found;
    sleet_error err;
    assert_int_equal(resolve_within(20, "slow.invalid", &found, &err), SLEET_E_TIMEOUT);
    assert_non_null(strstr(err.message, "slow.invalid"));
    sem_post(&answer_allowed);
    sem_wait(&answer_given);
}

static void *look_up_with_lock(void *unused)
{
    struct addresses found;
    resolve_within(60000, "locking.invalid", &found, NULL);
    return unused;
}

static void child_inherits_no_lock_from_a_lookup(void **state)
{
    (void)state;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, look_up_with_lock, NULL), 0);
    sem_wait(&lock_taken);
    pid_t child = fork();
    if (child == 0)
        raise(locked ? SIGTERM : SIGKILL); /* an exit would run the sanitizers' last checks */
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    pthread_join(thread, NULL);
    assert_int_equal(WTERMSIG(status), SIGKILL);
}

int main(void)
{
    sem_init(&lock_taken, 0, 0);
    sem_init(&answer_allowed, 0, 0);
    sem_init(&answer_given, 0, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(silent_resolver_is_left_at_the_deadline),
        cmocka_unit_test(numeric_address_needs_no_time),
        cmocka_unit_test(localhost_is_loopback),
        cmocka_unit_test(unknown_host_is_named),
        cmocka_unit_test(child_inherits_no_lock_from_a_lookup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
