#include "wait.h"

#include <unistd.h>

static _Thread_local struct wait *innermost;

/*
 * Only the main thread runs signal handlers, so no other asks for the GIL here. That matters: a
 * daemon thread that asks while Python exits is ended on the spot, inside the library.
 */
static int interrupted(void *context)
{
    struct wait *wait = context;
    if (!wait->raised && !wait->deaf && gettid() == getpid()) {
        PyEval_RestoreThread(wait->thread);
        wait->raised = PyErr_CheckSignals() < 0;
        wait->thread = PyEval_SaveThread();
    }
    return wait->raised || (wait->cancelled && atomic_load(wait->cancelled));
}

static void make_innermost(struct wait *wait)
{
    innermost = wait;
    sleet_set_interrupt(wait ? interrupted : NULL, wait);
}

void wait_begin(struct wait *wait)
{
    wait->outer = innermost;
    make_innermost(wait);
    wait->thread = PyEval_SaveThread();
}

int wait_end(struct wait *wait)
{
    make_innermost(wait->outer);
    PyEval_RestoreThread(wait->thread);
    if (wait->raised)
        return -1;
    if (wait->err.code == SLEET_E_INTERRUPTED)
        raise_closed();
    else if (wait->err.code)
        raise_error(&wait->err);
    return wait->err.code ? -1 : 0;
}

unsigned waits_of_this_thread(const atomic_bool *cancelled)
{
    unsigned count = 0;
    for (const struct wait *wait = innermost; wait; wait = wait->outer)
        count += wait->cancelled == cancelled;
    return count;
}

PyObject *raise_closed(void)
{
    return raise_named("closed", "the generator is closed");
}
