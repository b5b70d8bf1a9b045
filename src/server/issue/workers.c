#include "issue/workers.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "failure.h"
#include "loop.h"

STAILQ_HEAD(job_list, job);

struct worker {
    struct worker *next;
    pthread_t thread;
};

/* Shared with the workers. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t submitted = PTHREAD_COND_INITIALIZER;
static struct job_list fresh = STAILQ_HEAD_INITIALIZER(fresh);
static struct job_list finished = STAILQ_HEAD_INITIALIZER(finished);
static bool quitting;
static atomic_bool interrupting;
static int bell_fd;

/* The loop's alone. */
static struct event *bell;
static struct worker *workers;
static size_t worker_count, job_count;

static int interrupted(void *context)
{
    (void)context;
    return interrupting;
}

/* NULL when it is time to quit. */
static struct job *await_job(void)
{
    pthread_mutex_lock(&lock);
    while (STAILQ_EMPTY(&fresh) && !quitting)
        pthread_cond_wait(&submitted, &lock);
    struct job *job = STAILQ_FIRST(&fresh);
    if (job)
        STAILQ_REMOVE_HEAD(&fresh, link);
    pthread_mutex_unlock(&lock);
    return job;
}

static void append(struct job_list *list, struct job *job)
{
    pthread_mutex_lock(&lock);
    STAILQ_INSERT_TAIL(list, job, link);
    pthread_mutex_unlock(&lock);
}

static void hand_back(struct job *job)
{
    append(&finished, job);
    eventfd_write(bell_fd, 1);
}

static void *run_worker(void *context)
{
    sleet_set_interrupt(interrupted, context);
    for (struct job *job; (job = await_job());) {
        job->work(job);
        hand_back(job);
    }
    return NULL;
}

static int add_worker(sleet_error *err)
{
    struct worker *worker = malloc(sizeof *worker);
    int cause = worker ? pthread_create(&worker->thread, NULL, run_worker, NULL) : ENOMEM;
    if (cause) {
        free(worker);
        return failure(err, SLEET_E_SYSTEM, "cannot start a thread: %s", strerror(cause));
    }
    worker->next = workers;
    workers = worker;
    worker_count++;
    return 0;
}

static void on_bell(int fd, short what, void *context)
{
    (void)what, (void)context;
    eventfd_t rings;
    eventfd_read(fd, &rings);
    pthread_mutex_lock(&lock);
    struct job *next = STAILQ_FIRST(&finished);
    STAILQ_INIT(&finished);
    pthread_mutex_unlock(&lock);
    for (struct job *job; (job = next);) {
        next = STAILQ_NEXT(job, link);
        job_count--;
        job->done(job);
    }
}

void workers_start(void)
{
    bell_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    bell = loop_watch(bell_fd, on_bell);
}

void workers_run(struct job *job)
{
    job->error.code = 0;
    if (++job_count > worker_count && add_worker(&job->error)) {
        hand_back(job);
        return;
    }
    append(&fresh, job);
    pthread_cond_signal(&submitted);
}

void workers_stop(void)
{
    interrupting = true;
    while (job_count)
        loop_turn();
    pthread_mutex_lock(&lock);
    quitting = true;
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&submitted);
    for (struct worker *worker; (worker = workers); free(worker)) {
        workers = worker->next;
        pthread_join(worker->thread, NULL);
    }
    event_free(bell);
    close(bell_fd);
}
