/*
 * The class sleet.Generator. It is written here and not as a Python subclass because the
 * interpreter has a quick way to call a C method only on the very class that defines it.
 */
#include "take.h"

typedef struct {
    PyObject ob_base;
    struct handle *handle;
    size_t text_size;      /* of a stamp; 0 where IDs are numbers */
    PyObject *opened_with; /* the arguments of _open, for pickle */
    PyObject *info;        /* the members of sleet.Info */
    PyObject *scheme;      /* made on first use */
} Generator;

#define HANDLE(self) (((Generator *)(self))->handle)
#define TEXT_SIZE(self) (((Generator *)(self))->text_size)

static int log_notices(struct handle *handle)
{
    const char *notice;
    while (handle->open && (notice = sleet_notice(handle->open))) {
        PyObject *result = call_python("sleet._process", "log_notice", "(s)", notice);
        if (!result)
            return -1;
        Py_DECREF(result);
    }
    return 0;
}

static int start(Generator *self, PyObject *arguments)
{
    PyObject *options;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O!|y", &PyTuple_Type, &options, &name))
        return -1;
    self->opened_with = Py_NewRef(arguments);
    self->handle = handle_open(name, options);
    if (!self->handle)
        return -1;
    const sleet_info *info = sleet_scheme_info(sleet_get_scheme(self->handle->open));
    self->text_size = info->kind == SLEET_STAMP ? info->text_size : 0;
    self->info = info_to_dict(info);
    return self->info ? log_notices(self->handle) : -1;
}

static PyObject *generator_open(PyObject *class, PyObject *arguments)
{
    PyObject *self = PyType_GenericAlloc((PyTypeObject *)class, 0);
    if (self && start((Generator *)self, arguments) < 0)
        Py_CLEAR(self);
    return self;
}

static PyObject *generator_new(PyTypeObject *class, PyObject *positional, PyObject *keywords)
{
    PyObject *arguments = call_python("sleet._options", "arguments_to_open", "(OO)", positional,
                                      keywords ? keywords : Py_None);
    PyObject *self = arguments ? generator_open((PyObject *)class, arguments) : NULL;
    Py_XDECREF(arguments);
    return self;
}

static void generator_dealloc(PyObject *object)
{
    Generator *self = (Generator *)object;
    PyTypeObject *class = Py_TYPE(object);
    if (self->handle)
        handle_free(self->handle);
    Py_XDECREF(self->opened_with);
    Py_XDECREF(self->info);
    Py_XDECREF(self->scheme);
    PyObject_Free(self);
    Py_DECREF(class);
}

static inline PyObject *generator_iternext(PyObject *self)
{
    sleet *generator = HANDLE(self)->open;
    if (!generator || TEXT_SIZE(self))
        return take_one(HANDLE(self), TEXT_SIZE(self), 0);
    uint64_t id;
    sleet_error err;
    if (sleet_try_next(generator, &id, &err))
        return take_after_try(HANDLE(self), &err);
    return PyLong_FromUnsignedLongLong(id);
}

static PyObject *generator_next(PyObject *self, PyObject *Py_UNUSED(unused))
{
    return generator_iternext(self);
}

static PyObject *generator_try_next(PyObject *self, PyObject *Py_UNUSED(unused))
{
    return take_one(HANDLE(self), TEXT_SIZE(self), SLEET_NO_WAIT);
}

static PyObject *generator_batch(PyObject *self, PyObject *positional, PyObject *keywords)
{
    static char *names[] = {"count", NULL};
    PyObject *count;
    if (!PyArg_ParseTupleAndKeywords(positional, keywords, "O:batch", names, &count))
        return NULL;
    return take_list(HANDLE(self), TEXT_SIZE(self), count);
}

static PyObject *generator_check(PyObject *self, PyObject *Py_UNUSED(unused))
{
    struct wait wait;
    sleet *generator = handle_enter(HANDLE(self), &wait);
    if (!generator)
        return NULL;
    sleet_check(generator, &wait.err);
    return handle_leave(HANDLE(self), &wait) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *generator_stats(PyObject *self, PyObject *Py_UNUSED(unused))
{
    sleet *generator = HANDLE(self)->open;
    if (!generator)
        return raise_closed();
#define STAT(which) ((long long)sleet_stat(generator, SLEET_STAT_##which))
    return call_python("sleet._reports", "stats_from", "(LLLLLLLLL)", STAT(ISSUED), STAT(WAITS),
                       STAT(STORE_WAITS), STAT(ROLLBACKS), STAT(RENEWALS), STAT(RENEWALS_FAILED),
                       STAT(LEAD_MS), STAT(LEASE_LEFT_MS), STAT(NODE));
#undef STAT
}

static PyObject *generator_close(PyObject *self, PyObject *Py_UNUSED(unused))
{
    return handle_close(HANDLE(self)) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *generator_enter(PyObject *self, PyObject *Py_UNUSED(unused))
{
    return HANDLE(self)->open ? Py_NewRef(self) : raise_closed();
}

static PyObject *generator_reduce(PyObject *self, PyObject *Py_UNUSED(unused))
{
    if (!HANDLE(self)->open)
        return raise_closed();
    return Py_BuildValue("(NO)", PyObject_GetAttrString(self, "_open"),
                         ((Generator *)self)->opened_with);
}

static PyObject *generator_closed(PyObject *self, void *Py_UNUSED(closure))
{
    return PyBool_FromLong(!HANDLE(self)->open);
}

static PyObject *generator_scheme(PyObject *object, void *Py_UNUSED(closure))
{
    Generator *self = (Generator *)object;
    if (self->scheme)
        return Py_NewRef(self->scheme);
    PyObject *scheme = call_python("sleet._scheme", "scheme_from", "(O)", self->info);
    if (!self->scheme) /* else another thread was quicker */
        self->scheme = Py_XNewRef(scheme);
    return scheme;
}

/* Shows the definition and not the options, which may hold a password. */
static PyObject *generator_repr(PyObject *self)
{
    return PyUnicode_FromFormat("<sleet.Generator %S%s>",
                                PyDict_GetItemString(((Generator *)self)->info, "definition"),
                                HANDLE(self)->open ? "" : ", closed");
}

static PyMethodDef methods[] = {
    {"next", generator_next, METH_NOARGS,
     "next($self, /)\n--\n\n"
     "Return one ID: an int for a snowflake or a sequence, a str for a stamp."},
    {"try_next", generator_try_next, METH_NOARGS,
     "try_next($self, /)\n--\n\n"
     "Return one ID, or None where next() would sleep, sync a file or use the network."},
    {"batch", (PyCFunction)(void (*)(void))generator_batch, METH_VARARGS | METH_KEYWORDS,
     "batch($self, /, count)\n--\n\n"
     "Return a list of `count` rising IDs. The option `timeout` bounds the whole call."},
    {"check", generator_check, METH_NOARGS,
     "check($self, /)\n--\n\n"
     "Raise what next() would raise, without taking an ID. It may wait for the store."},
    {"stats", generator_stats, METH_NOARGS,
     "stats($self, /)\n--\n\n"
     "Return this generator's counters in this process. It never waits."},
    {"close", generator_close, METH_NOARGS,
     "close($self, /)\n--\n\n"
     "Give back the node or the unused block. Calls that are waiting raise ClosedError."},
    {"__enter__", generator_enter, METH_NOARGS, NULL},
    {"__exit__", generator_close, METH_VARARGS, NULL},
    {"__reduce__", generator_reduce, METH_NOARGS,
     "A copy opens a generator of its own, with the same options."},
    {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, "See PEP 585."},
    {"_open", generator_open, METH_VARARGS | METH_CLASS, NULL},
    {0},
};

static PyGetSetDef properties[] = {
    {"closed", generator_closed, NULL, "Whether close() has been called.", NULL},
    {"scheme", generator_scheme, NULL, "The Scheme that reads this generator's IDs.", NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Generator(name=None, **options)\n--\n\n"
                "A source of IDs, safe to share between threads and across fork().\n\n"
                "It is also an endless iterator, and a context manager that closes it."},
    {Py_tp_new, generator_new},
    {Py_tp_dealloc, generator_dealloc},
    {Py_tp_repr, generator_repr},
    {Py_tp_iter, PyObject_SelfIter},
    {Py_tp_iternext, generator_iternext},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec generator_spec = {
    .name = "sleet.Generator",
    .basicsize = sizeof(Generator),
    .flags = Py_TPFLAGS_DEFAULT,
    .slots = slots,
};
