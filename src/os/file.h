/* Reading the one-line files of /proc and /sys. */
#ifndef SLEET_OS_FILE_H
#define SLEET_OS_FILE_H

#include <fcntl.h>
#include <unistd.h>

/* As read(2). */
static inline ssize_t file_read_start(const char *path, void *bytes, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    ssize_t length = read(fd, bytes, size);
    close(fd);
    return length;
}

#endif
