/* Names and status: the functions behind sleet/_store.py. */
#include "wait.h"

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *name;
    PyObject *tuple;
    if (!PyArg_ParseTuple(arguments, "yO", &name, &tuple))
        return NULL;
    const char **options = options_from_tuple(tuple);
    if (!options)
        return NULL;
    char definition[SLEET_DEFINITION_SIZE];
    struct wait wait = {0};
    wait_begin(&wait);
    sleet_create(name, options, definition, &wait.err);
    int result = wait_end(&wait);
    PyMem_Free(options);
    return result < 0 ? NULL : PyUnicode_FromString(definition);
}

static PyObject *nodes_to_list(const sleet_node_report *node)
{
    PyObject *list = PyList_New(0);
    for (; list && node; node = node->next) {
        PyObject *row =
            Py_BuildValue("(KszLL)", (unsigned long long)node->node, node->fields, node->holder,
                          (long long)node->lead_ms, (long long)node->lease_left_ms);
        if (append_new(list, row) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *generators_to_list(const sleet_generator_report *generator)
{
    PyObject *list = PyList_New(0);
    for (; list && generator; generator = generator->next) {
        PyObject *info = info_to_dict(generator->info);
        PyObject *nodes = info ? nodes_to_list(generator->nodes) : NULL;
        PyObject *row =
            Py_BuildValue("(NzLLN)", info, generator->last, (long long)generator->lead_ms,
                          (long long)generator->time_left_ms, nodes);
        if (append_new(list, row) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *status(PyObject *Py_UNUSED(module), PyObject *tuple)
{
    const char **options = options_from_tuple(tuple);
    if (!options)
        return NULL;
    struct wait wait = {0};
    wait_begin(&wait);
    sleet_report *report = sleet_status(options, &wait.err);
    PyObject *result = NULL;
    if (wait_end(&wait) == 0)
        result = Py_BuildValue("(yiN)", report->store, report->shared,
                               generators_to_list(report->generators));
    if (report)
        sleet_report_free(report);
    PyMem_Free(options);
    return result;
}

PyMethodDef store_functions[] = {
    {"create", create, METH_VARARGS, NULL},
    {"status", status, METH_O, NULL},
    {0},
};
