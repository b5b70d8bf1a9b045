/* One file of a local store, mapped into this process. It holds no descriptor and no lock. */
#ifndef SLEET_STORE_LOCAL_STATE_FILE_H
#define SLEET_STORE_LOCAL_STATE_FILE_H

#include <sys/types.h>

#include "store/local/page.h"

struct state_file {
    struct page *page; /* NULL when there is no such file */
    char *path;
    dev_t device;
    ino_t inode;
};

/* A hash of this boot's id. */
int boot_read(uint64_t *boot, sleet_error *err);

/* Maps and checks the file. Opened for writing, it is also resumed after a reboot. */
int state_file_open(struct state_file *file, const char *path, bool writing, uint64_t boot,
                    sleet_error *err);
void state_file_close(struct state_file *file);

/* Puts the ceiling at `ceiling` or above, and returns once that is on disk. */
int state_file_raise(struct state_file *file, uint64_t ceiling, sleet_error *err);

static inline struct cursor *state_file_cursor(const struct state_file *file)
{
    return &file->page->state.cursor;
}

/* Only positions below it may be issued. */
static inline uint64_t state_file_ceiling(const struct state_file *file)
{
    return atomic_load(&file->page->state.synced);
}

#endif
