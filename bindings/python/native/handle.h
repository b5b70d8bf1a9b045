/*
 * The life of an open generator. sleet_close must not run while another thread is in the library:
 * the GIL rules that out for calls that do not wait, and a count of users for those that do.
 */
#ifndef SLEET_PYTHON_HANDLE_H
#define SLEET_PYTHON_HANDLE_H

#include "wait.h"

#include <sys/queue.h>

struct handle {
    sleet *open;         /* for calls that keep the GIL; NULL once closing has begun */
    sleet *owned;        /* NULL once a thread has taken on the closing */
    atomic_bool closing; /* ends the users' waits */
    atomic_uint users;   /* calls that are in the library without the GIL */
    LIST_ENTRY(handle) link;
};

/* Arranges for fork and exit. Gives -1 with an exception on failure. */
int handles_init(void);

/* Closes every handle, in a process that is about to end without shutting Python down. */
PyObject *handles_close_all(PyObject *module, PyObject *unused);

/* As sleet_open, or with a name as sleet_open_named. Gives NULL with an exception on failure. */
struct handle *handle_open(const char *name, PyObject *options);

/* Ends other threads' waits and closes. Gives -1 if a signal handler raised meanwhile. */
int handle_close(struct handle *handle);

/* Closes and frees. It raises nothing, and keeps an exception that is pending. */
void handle_free(struct handle *handle);

/* wait_begin for a call on the generator, which it returns; or NULL, with an exception. */
sleet *handle_enter(struct handle *handle, struct wait *wait);

/* The matching wait_end. */
int handle_leave(struct handle *handle, struct wait *wait);

#endif
