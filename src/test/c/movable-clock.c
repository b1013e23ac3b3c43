// Preloaded into a broker under test. It adds to the time of day the seconds in the file MOVABLE_CLOCK_FILE, a number of
// 64 bits that the test changes while the broker runs. Other clocks stay as they are. See MovableClock.java.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

// No machine has been up for thirty years, so a later deadline is a time of day.
static const time_t MAX_UPTIME = 1000000000;

static const int64_t unmoved;
static const volatile int64_t *offset = &unmoved;

__attribute__((constructor)) static void map_offset(void) {
    int fd = open(getenv("MOVABLE_CLOCK_FILE"), O_RDONLY);
    offset = mmap(NULL, sizeof *offset, PROT_READ, MAP_SHARED, fd, 0);
    if (offset == MAP_FAILED) {
        abort();
    }
    close(fd);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = syscall(SYS_clock_gettime, clock, now);
    if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        now->tv_sec += *offset;
    }
    return result;
}

int gettimeofday(struct timeval *now, void *zone) {
    int result = syscall(SYS_gettimeofday, now, zone);
    now->tv_sec += *offset;
    return result;
}

time_t time(time_t *seconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds == NULL ? now.tv_sec : (*seconds = now.tv_sec);
}

// The kernel's clock has not moved, so a deadline that was reckoned from ours is moved back.
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    if (deadline->tv_sec < MAX_UPTIME) {
        return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, deadline);
    }
    struct timespec real = {deadline->tv_sec - *offset, deadline->tv_nsec};
    return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, &real);
}
