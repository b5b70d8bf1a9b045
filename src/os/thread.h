/* Starting a thread that takes none of the program's signals. */
#ifndef SLEET_OS_THREAD_H
#define SLEET_OS_THREAD_H

#include <pthread.h>
#include <signal.h>

/* As pthread_create. The mask is inherited, so there is no moment in which a signal could land. */
static inline int thread_start(pthread_t *thread, void *(*body)(void *), void *argument)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, NULL, body, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

#endif
