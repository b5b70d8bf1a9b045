/*
 * Threads for the calls that may wait. A job never queues behind another: if no thread is free,
 * one is started. Callers bound the number by running one job for a generator at a time.
 */
#ifndef SLEETD_ISSUE_WORKERS_H
#define SLEETD_ISSUE_WORKERS_H

#include <sys/queue.h>

#include "sleet.h"

struct job {
    void (*work)(struct job *job); /* runs on a worker, and sets `error` if it fails */
    void (*done)(struct job *job); /* then runs on the loop, also if no thread could be had */
    sleet_error error;             /* its code is 0 after a success */
    STAILQ_ENTRY(job) link;
};

void workers_start(void);

/* `done` is never called from inside this. */
void workers_run(struct job *job);

/* Interrupts every job, turns the loop until each is done, and ends the threads. */
void workers_stop(void);

#endif
