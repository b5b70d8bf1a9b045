/* Taking IDs: first with the GIL held, and without it only if the library would have to wait. */
#ifndef SLEET_PYTHON_TAKE_H
#define SLEET_PYTHON_TAKE_H

#include "handle.h"

/*
 * `text_size` is the size of a stamp's text, or 0 to take numbers. With SLEET_NO_WAIT in `flags`,
 * take_one gives None where it would wait.
 */
PyObject *take_one(struct handle *handle, size_t text_size, unsigned flags);
PyObject *take_list(struct handle *handle, size_t text_size, PyObject *count);

/* The rest of a next() whose sleet_try_next gave `err`. */
PyObject *take_after_try(struct handle *handle, const sleet_error *err);

#endif
