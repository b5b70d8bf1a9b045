#include "store/local/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/error.h"

int directory_refuse(const char *action, const char *path, sleet_error *err)
{
    int cause = errno;
    error_write(err, cause == EACCES || cause == EPERM ? SLEET_E_DENIED : SLEET_E_STORE,
                "cannot %s %.120s: %s; set the store option (SLEET_STORE) to a directory that "
                "this user can write",
                action, path, strerror(cause));
    return cause == EACCES || cause == EPERM ? SLEET_E_DENIED : SLEET_E_STORE;
}

/* The XDG specification has relative values ignored. */
static const char *absolute_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

int directory_locate(const char *address, char directory[DIRECTORY_SIZE], sleet_error *err)
{
    char working[PATH_MAX];
    const char *base = "";
    const char *joint = "";
    if (!address[0] && (base = absolute_variable("XDG_STATE_HOME"))) {
        address = "/sleet";
    } else if (!address[0] || strncmp(address, "~/", 2) == 0) {
        base = absolute_variable("HOME");
        address = address[0] ? address + 1 : "/.local/state/sleet";
    } else if (address[0] != '/') {
        base = getcwd(working, sizeof working);
        joint = "/";
    }
    if (!base)
        return error_set(err, SLEET_E_STORE,
                         "there is no %s to keep state in; set the store option (SLEET_STORE) to a "
                         "directory's full path",
                         joint[0] ? "working directory" : "HOME");
    if (snprintf(directory, DIRECTORY_SIZE, "%s%s%s", base, joint, address) >= DIRECTORY_SIZE)
        return error_set(err, SLEET_E_OPTION, "store: the path has over %d bytes",
                         DIRECTORY_SIZE - 1);
    return 0;
}

int directory_sync(const char *directory, sleet_error *err)
{
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int code = fd < 0 || fsync(fd) ? directory_refuse("sync", directory, err) : 0;
    if (fd >= 0)
        close(fd);
    return code;
}

/* As mkdir -p, but private, and each new entry is on disk before anything rests on it. */
static int make_directories(const char *directory, sleet_error *err)
{
    char path[PATH_MAX];
    char parent[PATH_MAX] = "/";
    const char *end = directory;
    while (*end) {
        end = strchrnul(end + 1, '/');
        snprintf(path, sizeof path, "%.*s", (int)(end - directory), directory);
        if (access(path, F_OK) != 0) {
            if (mkdir(path, 0700) != 0 && errno != EEXIST)
                return directory_refuse("create", path, err);
            int code = directory_sync(parent, err);
            if (code)
                return code;
        }
        memcpy(parent, path, strlen(path) + 1);
    }
    return 0;
}

int directory_check_local(int fd, const char *path, sleet_error *err)
{
    static const struct {
        uint32_t magic;
        const char *name;
    } remote[] = {{0x6969, "NFS"},       {0x517b, "SMB"},        {0xff534d42, "CIFS"},
                  {0xfe534d42, "SMB"},   {0x00c36400, "Ceph"},   {0x01021997, "9P"},
                  {0x5346414f, "AFS"},   {0x6b414653, "AFS"},    {0x73757245, "Coda"},
                  {0x7461636f, "OCFS2"}, {0x01161970, "GFS2"},   {0x0bd00bd0, "Lustre"},
                  {0x47504653, "GPFS"},  {0x786f4256, "vboxsf"}, {0x65735546, "FUSE"}};
    struct statfs system;
    if (fstatfs(fd, &system) != 0)
        return directory_refuse("examine", path, err);
    for (size_t i = 0; i < sizeof remote / sizeof *remote; i++) {
        if ((uint32_t)system.f_type == remote[i].magic)
            return error_set(err, SLEET_E_UNSUPPORTED,
                             "%.120s is on %s, which shares no memory between hosts; set the store "
                             "option to a local directory, Redis or PostgreSQL",
                             path, remote[i].name);
    }
    return 0;
}

/* So that one command run as root does not lock a service out of its own store. */
static bool give_to_owner(int fd, const char *directory)
{
    struct stat owner;
    return geteuid() != 0 || stat(directory, &owner) != 0 || owner.st_uid == 0 ||
           fchown(fd, owner.st_uid, owner.st_gid) == 0;
}

static int fill(int fd, const char *directory, const void *bytes, size_t size, sleet_error *err)
{
    int code = directory_check_local(fd, directory, err);
    if (code)
        return code;
    errno = ENOSPC; /* what a short write means */
    if (write(fd, bytes, size) != (ssize_t)size || !give_to_owner(fd, directory) || fsync(fd) != 0)
        return directory_refuse("write in", directory, err);
    return 0;
}

int directory_publish(const char *directory, const char *path, const void *bytes, size_t size,
                      int *made, sleet_error *err)
{
    int code = make_directories(directory, err);
    if (code)
        return code;
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s/.draft-XXXXXX", directory);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return directory_refuse("write in", directory, err);
    code = fill(fd, directory, bytes, size, err);
    close(fd);
    /* Unlike rename, link never replaces what a rival has just made. */
    *made = !code && link(draft, path) == 0;
    if (!code && !*made && errno != EEXIST)
        code = directory_refuse("create", path, err);
    unlink(draft);
    return code ? code : directory_sync(directory, err);
}
