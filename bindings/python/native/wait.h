/* A library call that may wait. It runs without the GIL, and a signal or close() can end it. */
#ifndef SLEET_PYTHON_WAIT_H
#define SLEET_PYTHON_WAIT_H

#include "native.h"

#include <stdatomic.h>
#include <stdbool.h>

struct wait {
    const atomic_bool *cancelled; /* NULL, or a flag that ends the call */
    bool deaf;                    /* signal handlers are left for later */
    sleet_error err;              /* for the call to fill in */

    struct wait *outer; /* a signal handler may call Sleet while an outer call waits */
    PyThreadState *thread;
    bool raised; /* by a signal handler */
};

/* Releases the GIL. The caller sets the first members, and zeroes the rest. */
void wait_begin(struct wait *wait);

/* Takes the GIL back. Gives -1, with an exception, if the call failed or a handler raised. */
int wait_end(struct wait *wait);

/* How many of this thread's unfinished waits watch `cancelled`. Needs no GIL. */
unsigned waits_of_this_thread(const atomic_bool *cancelled);

/* Raises sleet.ClosedError, and returns NULL. */
PyObject *raise_closed(void);

#endif
