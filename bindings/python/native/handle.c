#include "handle.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* From malloc and not from Python's allocator: the list is read after Python has shut down. */
static LIST_HEAD(, handle) handles = LIST_HEAD_INITIALIZER(handles);

/* Turns new calls away, and gives the generator to the one caller that is to close it. */
static sleet *claim(struct handle *handle)
{
    handle->open = NULL;
    atomic_store(&handle->closing, true);
    /* A signal handler cannot wait for the call that it interrupted: that call will close. */
    if (waits_of_this_thread(&handle->closing))
        return NULL;
    sleet *generator = handle->owned;
    handle->owned = NULL;
    return generator;
}

/* Without the GIL. Users see `closing` within the 50 ms at which the library runs their hooks. */
static void close_when_unused(struct handle *handle, sleet *generator)
{
    while (atomic_load(&handle->users))
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    sleet_close(generator);
}

static int close_handle(struct handle *handle, bool deaf)
{
    sleet *generator = claim(handle);
    if (!generator)
        return 0;
    struct wait wait = {.deaf = deaf};
    wait_begin(&wait);
    close_when_unused(handle, generator);
    return wait_end(&wait);
}

int handle_close(struct handle *handle)
{
    return close_handle(handle, false);
}

void handle_free(struct handle *handle)
{
    LIST_REMOVE(handle, link);
    close_handle(handle, true);
    free(handle);
}

static sleet *open_generator(const char *name, const char *const *options, struct wait *wait)
{
    wait_begin(wait);
    sleet *generator =
        name ? sleet_open_named(name, options, &wait->err) : sleet_open(options, &wait->err);
    if (wait->raised) {
        sleet_close(generator);
        generator = NULL;
    }
    wait_end(wait);
    return generator;
}

struct handle *handle_open(const char *name, PyObject *options)
{
    const char **list = options_from_tuple(options);
    if (!list)
        return NULL;
    sleet *generator = open_generator(name, list, &(struct wait){0});
    PyMem_Free(list);
    if (!generator)
        return NULL;

    struct handle *handle = calloc(1, sizeof *handle);
    if (!handle) {
        sleet_close(generator);
        PyErr_NoMemory();
        return NULL;
    }
    handle->open = handle->owned = generator;
    LIST_INSERT_HEAD(&handles, handle, link);
    return handle;
}

sleet *handle_enter(struct handle *handle, struct wait *wait)
{
    sleet *generator = handle->open;
    if (!generator) {
        raise_closed();
        return NULL;
    }
    atomic_fetch_add(&handle->users, 1);
    *wait = (struct wait){.cancelled = &handle->closing};
    wait_begin(wait);
    return generator;
}

int handle_leave(struct handle *handle, struct wait *wait)
{
    /* Before asking for the GIL, which a daemon thread never gets once Python is exiting. */
    atomic_fetch_sub(&handle->users, 1);
    int result = wait_end(wait);
    if (!handle->open)
        close_handle(handle, true);
    return result;
}

/*
 * Also runs as Python's last act, after every atexit function and __del__ has had its IDs, and when
 * daemon threads can start no new call. So it uses no Python, and leaves the GIL as it is.
 */
static void close_all(void)
{
    struct handle *handle;
    LIST_FOREACH (handle, &handles, link) {
        sleet *generator = claim(handle);
        if (generator)
            close_when_unused(handle, generator);
    }
}

PyObject *handles_close_all(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused))
{
    close_all();
    Py_RETURN_NONE;
}

/* The other threads do not exist in a child, so close() must not wait for them. */
static void forget_other_threads(void)
{
    struct handle *handle;
    LIST_FOREACH (handle, &handles, link)
        atomic_store(&handle->users, waits_of_this_thread(&handle->closing));
}

int handles_init(void)
{
    static bool done;
    if (!done && (pthread_atfork(NULL, NULL, forget_other_threads) || Py_AtExit(close_all))) {
        PyErr_SetString(PyExc_ImportError, "sleet cannot register its handlers for fork and exit");
        return -1;
    }
    done = true;
    return 0;
}
