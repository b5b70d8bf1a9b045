/*
 * The files of a local store. The input says how to damage a sound one: a byte picks the file, a
 * byte holds flags, and each three bytes after them are an offset and what to write there.
 */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/hash.h"
#include "fuzz.h"
#include "store/local/page.h"

enum { MEND_CHECKSUM = 1, CUT_SHORT = 2, STATE_ONLY = 4 };

/* In memory, or each input would wait for a disk. */
static char store_option[] = "store=/dev/shm/sleet-fuzz-XXXXXX";
static char *const directory = store_option + sizeof "store";

static struct sample {
    const char *option;  /* opens the generator that uses the file */
    const char *defined; /* for a name, its kind */
    const char *pattern;
    char *path;
    struct page sound;
} samples[] = {
    {.option = "layout=mastodon", .pattern = "*.node"},
    {.option = "layout=js", .pattern = "*.pick"},
    {.option = "kind=stamp", .pattern = "*.stamp"},
    {.option = "name=a", .defined = "kind=sequence", .pattern = "a.name"},
    {.option = "name=b", .defined = "kind=stamp", .pattern = "b.name"},
    {.option = "name=c", .defined = "kind=snowflake", .pattern = "c.name"},
};

#define SAMPLES (sizeof samples / sizeof *samples)

static glob_t find(const char *pattern)
{
    char path[PATH_MAX];
    glob_t found = {0};
    snprintf(path, sizeof path, "%s/%s", directory, pattern);
    glob(path, 0, NULL, &found);
    return found;
}

static void empty_store(void)
{
    glob_t found = find("*");
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

static void remove_store(void)
{
    empty_store();
    rmdir(directory);
}

static size_t load(const char *path, struct page *page)
{
    int fd = open(path, O_RDONLY);
    ssize_t size = read(fd, page, sizeof *page);
    REQUIRE(size >= 0 && !close(fd));
    return (size_t)size;
}

static void save(const char *path, const struct page *page, size_t size)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    REQUIRE(write(fd, page, size) == (ssize_t)size && !close(fd));
}

/* Takes two IDs, which must rise. */
static int use(const struct sample *sample, sleet_error *err)
{
    const char *options[] = {store_option, sample->option, "timeout=5ms", NULL};
    sleet_report *report = sleet_status(options, err);
    if (report)
        sleet_report_free(report);
    else
        require_clean_error(err);
    sleet *generator = sleet_open(options, err);
    if (!generator)
        return err->code;
    char ids[2][SLEET_TEXT_SIZE];
    size_t taken;
    int code = sleet_take_text(generator, (char *)ids, SLEET_TEXT_SIZE, 2, &taken, 0, err);
    REQUIRE(code || strverscmp(ids[0], ids[1]) < 0);
    sleet_close(generator);
    return code;
}

static void make_sample(struct sample *sample)
{
    sleet_error err;
    const char *definition[] = {store_option, sample->defined, NULL};
    REQUIRE(!sample->defined ||
            !sleet_create(strchr(sample->option, '=') + 1, definition, NULL, NULL));
    int code = use(sample, &err);
    REQUIRE(!code || code == SLEET_E_TIMEOUT);
    glob_t found = find(sample->pattern);
    REQUIRE(found.gl_pathc == 1 && (sample->path = strdup(found.gl_pathv[0])));
    globfree(&found);
    load(sample->path, &sample->sound);
    empty_store();
}

static void prepare(void)
{
    REQUIRE(mkdtemp(directory) && !atexit(remove_store));
    for (size_t i = 0; i < SAMPLES; i++)
        make_sample(&samples[i]);
}

/* Returns the size that the file is to have. */
static size_t damage(struct page *page, uint8_t flags, const uint8_t *edits, size_t size)
{
    uint8_t *bytes = flags & STATE_ONLY ? (uint8_t *)&page->state : (uint8_t *)page;
    size_t span = flags & STATE_ONLY ? sizeof page->state : sizeof *page;
    for (size_t i = 0; i + 3 <= size; i += 3)
        bytes[(size_t)(edits[i] << 8 | edits[i + 1]) % span] = edits[i + 2];
    if (flags & MEND_CHECKSUM)
        page->header.checksum = hash_bytes(page, offsetof(struct page_header, checksum));
    return flags & CUT_SHORT ? fuzz_number(edits, size) % sizeof *page : sizeof *page;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!samples[0].path)
        prepare();
    if (size < 2)
        return -1;
    const struct sample *sample = &samples[data[0] % SAMPLES];
    static struct page page, after;
    memcpy(&page, &sample->sound, sizeof page);
    size_t length = damage(&page, data[1], data + 2, size - 2);
    save(sample->path, &page, length);

    sleet_error err;
    int code = use(sample, &err);
    if (code)
        require_clean_error(&err);
    /* Damage that the format can show is refused, and the file is left for a person to see. */
    bool header_changed = memcmp(&page.header, &sample->sound.header, sizeof page.header) != 0;
    if (length < sizeof page || (header_changed && !(data[1] & MEND_CHECKSUM))) {
        REQUIRE(code == SLEET_E_DAMAGED || code == SLEET_E_VERSION);
        REQUIRE(load(sample->path, &after) == length && !memcmp(&after, &page, length));
    }
    empty_store();
    return 0;
}
