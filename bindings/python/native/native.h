/* What the files of the module sleet._native share. Unless a comment says not, hold the GIL. */
#ifndef SLEET_PYTHON_NATIVE_H
#define SLEET_PYTHON_NATIVE_H

/* The stable ABI of Python 3.11, so that one build serves every later Python. */
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <sleet.h>

/* ---- convert.c ---- */

/* Calls a function of the package's Python half. `format` is Py_BuildValue's, for a tuple. */
PyObject *call_python(const char *module, const char *function, const char *format, ...);

/* Each raises the exception that stands for the error, and returns NULL. */
PyObject *raise_error(const sleet_error *err);
PyObject *raise_named(const char *code_name, const char *message);

/* Appends `item` and drops the reference to it. Gives -1 on failure, and when `item` is NULL. */
int append_new(PyObject *list, PyObject *item);

/* A tuple of bytes as the library's list of options. It borrows from the tuple; PyMem_Free it. */
const char **options_from_tuple(PyObject *tuple);

/* The members of sleet.Info, by name. */
PyObject *info_to_dict(const sleet_info *info);

/* ---- The module's contents ---- */

extern PyType_Spec generator_spec;
extern PyMethodDef scheme_functions[];
extern PyMethodDef store_functions[];

#endif
