#include "take.h"

/* As a list, this many IDs fill about half a gigabyte. */
#define MAX_BATCH 10000000
#define CHUNK ((size_t)1024)
#define QUOTE(text) #text
#define QUOTED(macro) QUOTE(macro)

struct order {
    void *ids; /* uint64_t, or texts of text_size bytes */
    size_t text_size;
    size_t count;
    size_t taken;
};

static int take_rest(sleet *generator, struct order *order, unsigned flags, sleet_error *err)
{
    size_t first = order->taken, count = order->count - first, size = order->text_size, taken = 0;
    int code =
        size ? sleet_take_text(generator, (char *)order->ids + first * size, size, count, &taken,
                               flags, err)
             : sleet_take(generator, (uint64_t *)order->ids + first, count, &taken, flags, err);
    order->taken += taken;
    return code;
}

static int wait_for_rest(struct handle *handle, struct order *order)
{
    struct wait wait;
    sleet *generator = handle_enter(handle, &wait);
    if (!generator)
        return -1;
    take_rest(generator, order, 0, &wait.err);
    return handle_leave(handle, &wait);
}

/* Gives -1 with an exception, or 0. Only with SLEET_NO_WAIT can the order be left short. */
static int fill(struct handle *handle, struct order *order, unsigned flags)
{
    if (!handle->open) {
        raise_closed();
        return -1;
    }
    sleet_error err;
    int code = take_rest(handle->open, order, SLEET_NO_WAIT, &err);
    if (code == SLEET_E_AGAIN)
        return flags & SLEET_NO_WAIT ? 0 : wait_for_rest(handle, order);
    if (code)
        raise_error(&err);
    return code ? -1 : 0;
}

static PyObject *id_at(const struct order *order, size_t index)
{
    if (order->text_size)
        return PyUnicode_FromString((const char *)order->ids + index * order->text_size);
    return PyLong_FromUnsignedLongLong(((const uint64_t *)order->ids)[index]);
}

PyObject *take_one(struct handle *handle, size_t text_size, unsigned flags)
{
    uint64_t room[SLEET_TEXT_SIZE / sizeof(uint64_t)];
    struct order order = {.ids = room, .text_size = text_size, .count = 1};
    if (fill(handle, &order, flags) < 0)
        return NULL;
    return order.taken ? id_at(&order, 0) : Py_NewRef(Py_None);
}

PyObject *take_after_try(struct handle *handle, const sleet_error *err)
{
    return err->code == SLEET_E_AGAIN ? take_one(handle, 0, 0) : raise_error(err);
}

/* Puts what the order has taken into the list at *filled, and moves *filled past it. */
static int deliver(const struct order *order, PyObject *list, size_t *filled)
{
    for (size_t i = 0; i < order->taken; i++) {
        PyObject *id = id_at(order, i);
        if (!id)
            return -1;
        PyList_SetItem(list, (Py_ssize_t)(*filled + i), id);
    }
    *filled += order->taken;
    return 0;
}

/* Numbers that are at hand go through a small buffer: the page faults of a large one cost more. */
static int fill_without_waiting(struct handle *handle, PyObject *list, size_t count, size_t *filled)
{
    uint64_t room[CHUNK];
    struct order order = {.ids = room};
    while (*filled < count && order.taken == order.count) {
        order.count = Py_MIN(count - *filled, CHUNK);
        order.taken = 0;
        if (fill(handle, &order, SLEET_NO_WAIT) < 0 || deliver(&order, list, filled) < 0)
            return -1;
    }
    return 0;
}

/* All that has to be waited for is one call, so that `timeout` bounds the whole batch. */
static int fill_list(struct handle *handle, size_t text_size, PyObject *list, size_t count)
{
    size_t filled = 0;
    if (!text_size && fill_without_waiting(handle, list, count, &filled) < 0)
        return -1;
    struct order order = {.text_size = text_size, .count = count - filled};
    order.ids = PyMem_Malloc(order.count * (text_size ? text_size : sizeof(uint64_t)));
    if (!order.ids) {
        PyErr_NoMemory();
        return -1;
    }
    int result = fill(handle, &order, 0) < 0 ? -1 : deliver(&order, list, &filled);
    PyMem_Free(order.ids);
    return result;
}

PyObject *take_list(struct handle *handle, size_t text_size, PyObject *count)
{
    Py_ssize_t wanted = PyNumber_AsSsize_t(count, NULL);
    if (wanted == -1 && PyErr_Occurred())
        return NULL;
    if (wanted < 0 || wanted > MAX_BATCH)
        return raise_named("bad_input", "a batch holds from 0 to " QUOTED(MAX_BATCH) " IDs");

    PyObject *list = PyList_New(wanted);
    if (!list)
        return NULL;
    /* While it has gaps, gc.get_objects() in another thread must not find it. */
    PyObject_GC_UnTrack(list);
    int result = fill_list(handle, text_size, list, (size_t)wanted);
    PyObject_GC_Track(list);
    if (result < 0)
        Py_CLEAR(list);
    return list;
}
