// Preloaded into a broker under test. For the files below FAULTY_DISK_FOLDER, it keeps in FAULTY_DISK_NOTES what is
// needed to undo the writes that no sync has covered, and it fails writes or syncs on request. See FaultyDisk.java.
//
//   INODE.file   a hard link, which finds the file under any later name and keeps its number from being reused
//   INODE.undo   the size at the last sync, then offset, length and former bytes of each overwrite; numbers have 64 bits
//   fail-writes, fail-syncs, ignore-syncs   switches that the test creates
//   capacity     its length is how much the folder may hold
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LOCKS = 64, AT_POSITION = -1 };

// A write and a sync of one file never overlap, so it is certain which writes a sync covers.
static pthread_mutex_t locks[LOCKS];

struct file {
    char path[32];
    ino_t inode;
};

static bool is_watched(int fd, struct file *file) {
    struct stat status;
    char target[PATH_MAX] = {0};
    const char *folder = getenv("FAULTY_DISK_FOLDER");
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", fd);
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || readlink(file->path, target, sizeof target - 1) < 0) {
        return false;
    }
    file->inode = status.st_ino;
    return strncmp(target, folder, strlen(folder)) == 0;
}

static bool is_on(const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("FAULTY_DISK_NOTES"), name);
    return access(path, F_OK) == 0;
}

static __thread int64_t used_bytes;

static int count_file(const char *path, const struct stat *status, int kind) {
    (void)path;
    used_bytes += kind == FTW_F ? status->st_size : 0;
    return 0;
}

static int64_t free_bytes(void) {
    char path[PATH_MAX];
    struct stat capacity;
    snprintf(path, sizeof path, "%s/capacity", getenv("FAULTY_DISK_NOTES"));
    if (stat(path, &capacity) != 0) {
        return INT64_MAX;
    }
    used_bytes = 0;
    ftw(getenv("FAULTY_DISK_FOLDER"), count_file, 8);
    return capacity.st_size > used_bytes ? capacity.st_size - used_bytes : 0;
}

int statvfs(const char *path, struct statvfs *status) {
    int fd = open(path, O_PATH);
    int result = fstatvfs(fd, status);
    close(fd);
    int64_t bytes = free_bytes();
    if (result == 0 && bytes != INT64_MAX) {
        status->f_bfree = status->f_bavail = bytes / status->f_frsize;
    }
    return result;
}

int statvfs64(const char *path, struct statvfs64 *status) { return statvfs(path, (struct statvfs *)status); }

static char *note_of(const struct file *file, const char *kind, char *path) {
    snprintf(path, PATH_MAX, "%s/%lu.%s", getenv("FAULTY_DISK_NOTES"), (unsigned long)file->inode, kind);
    return path;
}

static void append(int fd, const void *bytes, int64_t length) {
    if (syscall(SYS_write, fd, bytes, length) != length) {
        abort();
    }
}

static void note_write(int fd, const struct file *file, int64_t offset, int64_t length) {
    char path[PATH_MAX];
    struct stat status;
    fstat(fd, &status);
    if (offset == AT_POSITION) {
        offset = fcntl(fd, F_GETFL) & O_APPEND ? status.st_size : lseek(fd, 0, SEEK_CUR);
    }
    linkat(AT_FDCWD, file->path, AT_FDCWD, note_of(file, "file", path), AT_SYMLINK_FOLLOW);
    int undo = open(note_of(file, "undo", path), O_RDWR | O_CREAT | O_APPEND, 0600);
    int64_t synced_size = status.st_size;
    if (pread(undo, &synced_size, sizeof synced_size, 0) == 0) {
        append(undo, &synced_size, sizeof synced_size);
    }
    if (offset < synced_size) {
        int source = open(file->path, O_RDONLY);
        char *former = malloc(length);
        int64_t head[] = {offset, pread(source, former, length, offset)};
        append(undo, head, sizeof head);
        append(undo, former, head[1]);
        free(former);
        close(source);
    }
    close(undo);
}

static ssize_t write_parts(int fd, const struct iovec *parts, int count, int64_t offset) {
    struct file file;
    bool watched = is_watched(fd, &file);
    if (watched) {
        int64_t length = 0;
        for (int i = 0; i < count; i++) {
            length += parts[i].iov_len;
        }
        bool is_full = length > free_bytes();
        if (is_full || is_on("fail-writes")) {
            errno = is_full ? ENOSPC : EIO;
            return -1;
        }
        pthread_mutex_lock(&locks[file.inode % LOCKS]);
        note_write(fd, &file, offset, length);
    }
    ssize_t written = pwritev2(fd, parts, count, offset, 0);
    if (watched) {
        pthread_mutex_unlock(&locks[file.inode % LOCKS]);
    }
    return written;
}

ssize_t write(int fd, const void *bytes, size_t length) {
    return write_parts(fd, &(struct iovec){(void *)bytes, length}, 1, AT_POSITION);
}

ssize_t writev(int fd, const struct iovec *parts, int count) { return write_parts(fd, parts, count, AT_POSITION); }

ssize_t pwrite(int fd, const void *bytes, size_t length, off_t offset) {
    return write_parts(fd, &(struct iovec){(void *)bytes, length}, 1, offset);
}

ssize_t pwrite64(int fd, const void *bytes, size_t length, off64_t offset) { return pwrite(fd, bytes, length, offset); }

// The notes stand in for the disk, so nothing is really synced. A sync takes a moment, in which the power may fail.
int fsync(int fd) {
    struct file file;
    char path[PATH_MAX];
    if (!is_watched(fd, &file) || is_on("ignore-syncs")) {
        return 0;
    }
    if (is_on("fail-syncs")) {
        errno = EIO;
        return -1;
    }
    pthread_mutex_lock(&locks[file.inode % LOCKS]);
    usleep(500);
    unlink(note_of(&file, "undo", path));
    unlink(note_of(&file, "file", path));
    pthread_mutex_unlock(&locks[file.inode % LOCKS]);
    return 0;
}

int fdatasync(int fd) { return fsync(fd); }
