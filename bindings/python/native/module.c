/* The module sleet._native, and the library's tables as Python sees them. */
#include "handle.h"

static PyObject *options(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused))
{
    PyObject *list = PyList_New(0);
    const sleet_option *option;
    for (size_t i = 0; list && (option = sleet_option_at(i)); i++)
        if (append_new(list, Py_BuildValue("(sss)", option->name, option->help, option->fallback)))
            Py_CLEAR(list);
    return list;
}

static PyObject *presets(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused))
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && sleet_preset_at(i); i++)
        if (append_new(list, PyUnicode_FromString(sleet_preset_at(i))))
            Py_CLEAR(list);
    return list;
}

static PyObject *error_names(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused))
{
#define FORMAT(constant, number, name, meaning) "s"
#define VALUE(constant, number, name, meaning) , name
    return Py_BuildValue("[" SLEET_ERRORS(FORMAT) "]" SLEET_ERRORS(VALUE));
#undef FORMAT
#undef VALUE
}

static int fill_module(PyObject *module)
{
    if (handles_init() || PyModule_AddFunctions(module, scheme_functions) ||
        PyModule_AddFunctions(module, store_functions) ||
        PyModule_AddStringConstant(module, "VERSION", sleet_version()) ||
        PyModule_AddIntConstant(module, "MAX_TEXT_LENGTH", SLEET_TEXT_SIZE - 1))
        return -1;
    PyObject *class = PyType_FromSpec(&generator_spec);
    int result = PyModule_AddObjectRef(module, "Generator", class);
    Py_XDECREF(class);
    return result;
}

static PyMethodDef functions[] = {
    {"options", options, METH_NOARGS, NULL},
    {"presets", presets, METH_NOARGS, NULL},
    {"error_names", error_names, METH_NOARGS, NULL},
    {"close_all", handles_close_all, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill_module}, {0}};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "sleet._native",
    .m_doc = "libsleet, for the package sleet. Not for direct use.",
    .m_methods = functions,
    .m_slots = slots,
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    return PyModuleDef_Init(&definition);
}
