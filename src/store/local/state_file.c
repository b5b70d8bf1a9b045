#include "store/local/state_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "core/error.h"
#include "core/hash.h"
#include "os/file.h"
#include "store/local/directory.h"

#define BOOT_ID_PATH "/proc/sys/kernel/random/boot_id"

int boot_read(uint64_t *boot, sleet_error *err)
{
    char id[36];
    if (file_read_start(BOOT_ID_PATH, id, sizeof id) != sizeof id)
        return error_set(err, SLEET_E_SYSTEM,
                         "cannot read " BOOT_ID_PATH ", which tells a local store of a reboot; "
                         "mount /proc, or set the store option to Redis or PostgreSQL");
    *boot = hash_bytes(id, sizeof id) | 1;
    return 0;
}

static int map_page(struct state_file *file, int fd, bool writing, uint64_t boot, sleet_error *err)
{
    struct stat about;
    if (fstat(fd, &about) != 0)
        return directory_refuse("examine", file->path, err);
    int code = directory_check_local(fd, file->path, err);
    if (code)
        return code;
    file->device = about.st_dev;
    file->inode = about.st_ino;
    /* Mapping a short file is safe: only touching a page wholly past its end is not. */
    void *page =
        mmap(NULL, sizeof *file->page, PROT_READ | (writing ? PROT_WRITE : 0), MAP_SHARED, fd, 0);
    if (page == MAP_FAILED)
        return directory_refuse("map", file->path, err);
    file->page = page;
    code = page_check(file->page, (size_t)about.st_size, boot, err);
    if (code)
        error_prefix(err, "store file %.140s", file->path);
    return code;
}

int state_file_open(struct state_file *file, const char *path, bool writing, uint64_t boot,
                    sleet_error *err)
{
    *file = (struct state_file){0};
    int fd = open(path, (writing ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return errno == ENOENT ? 0 : directory_refuse("open", path, err);
    file->path = strdup(path);
    int code = file->path ? map_page(file, fd, writing, boot, err) : error_no_memory(err);
    close(fd);
    if (code)
        state_file_close(file);
    else if (writing)
        page_resume(file->page, boot);
    return code;
}

void state_file_close(struct state_file *file)
{
    if (file->page)
        munmap(file->page, sizeof *file->page);
    free(file->path);
    *file = (struct state_file){0};
}

/* The mapping keeps the inode alive, so no other file can have been given its number. */
static int check_in_place(const struct state_file *file, sleet_error *err)
{
    struct stat about;
    int failure = stat(file->path, &about) ? errno : 0;
    if (failure && failure != ENOENT)
        return directory_refuse("examine", file->path, err);
    if (failure || about.st_dev != file->device || about.st_ino != file->inode)
        return error_set(err, SLEET_E_DAMAGED,
                         "store file %.140s was removed or replaced while in use, so other "
                         "processes may repeat its IDs",
                         file->path);
    return 0;
}

/* Whoever made the file may not have synced its name yet. */
static int sync_name(const struct state_file *file, sleet_error *err)
{
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%.*s", (int)(strrchr(file->path, '/') + 1 - file->path),
             file->path);
    return directory_sync(directory, err);
}

/* No lock: a process that dies here leaves only a higher promise, which is safe. */
int state_file_raise(struct state_file *file, uint64_t ceiling, sleet_error *err)
{
    struct page_state *state = &file->page->state;
    int code = check_in_place(file, err);
    if (!code && atomic_load(&state->synced) == 0)
        code = sync_name(file, err);
    if (code)
        return code;
    raise_word(&state->promised, ceiling);
    raise_word(&state->low_water, atomic_load(&state->cursor.position));
    /* Always a write: after a failed sync the kernel takes the page for clean. */
    atomic_store(&state->raised_ns, system_host.mono_ns(&system_host));
    if (msync(file->page, sizeof *file->page, MS_SYNC) != 0)
        return directory_refuse("sync", file->path, err);
    raise_word(&state->synced, ceiling);
    return 0;
}
