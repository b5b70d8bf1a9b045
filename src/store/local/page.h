/* The format of every file in a local store: one page, in the machine's byte order. */
#ifndef SLEET_STORE_LOCAL_PAGE_H
#define SLEET_STORE_LOCAL_PAGE_H

#include "store/cursor.h"
#include "store/store.h"

#define PAGE_MAGIC "SLEETID\n"
#define PAGE_VERSION 1

enum page_type {
    PAGE_NODE = 1, /* a snowflake node's cursor; value: the node */
    PAGE_PICK,     /* what a space's unset node fields are taken from; value: random bits */
    PAGE_STAMP,    /* an unnamed stamp's counter; value: the offset in seconds */
    PAGE_NAME,     /* a definition, and the counter of a stamp or sequence; value: the kind */
};

/* Written once, before the file has its name. */
struct page_header {
    char magic[8];
    uint32_t version;
    uint32_t type;
    uint64_t value;
    uint64_t scale; /* positions in a tick or a period; 0 where a name's definition tells */
    char key[KEY_SIZE];
    char text[SLEET_DEFINITION_SIZE];
    uint64_t checksum; /* of all the above */
};

/* Changed only by atomic instructions, and inside one 512-byte sector, which a disk writes whole.
 */
struct page_state {
    struct cursor cursor;
    uint64_t unused[6];
    _Atomic uint64_t boot;      /* a hash of the boot id under which the cursor is true; never 0 */
    _Atomic uint64_t promised;  /* the highest ceiling written; the cursor resumes here */
    _Atomic uint64_t synced;    /* the highest known to be on disk: positions stay below it */
    _Atomic uint64_t low_water; /* a position that was reached, to show a cursor that fell */
    _Atomic uint64_t step;      /* counters: how far ahead the ceiling was last put */
    _Atomic int64_t raised_ns;  /* and when, on the monotonic clock */
};

struct page {
    struct page_header header;
    char before_state[2048 - sizeof(struct page_header)];
    struct page_state state;
    char after_state[2048 - sizeof(struct page_state)];
};

_Static_assert(sizeof(struct page) == 4096, "the file format is fixed");
_Static_assert(offsetof(struct page, state.boot) == 2176, "the file format is fixed");
_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "atomics must work between processes");

/* Completes a page whose type, value, scale, key and text are set. */
void page_seal(struct page *page, uint64_t position, uint64_t boot);

/* SLEET_E_DAMAGED or SLEET_E_VERSION unless it can be trusted. Others may be using it. */
int page_check(const struct page *page, size_t size, uint64_t boot, sleet_error *err);

/* Where the cursor is, or will be once it is opened under this boot. */
uint64_t page_position(const struct page *page, uint64_t boot);

/* After a reboot, moves the cursor to the ceiling. Any number of processes may do so at once. */
void page_resume(struct page *page, uint64_t boot);

#endif
