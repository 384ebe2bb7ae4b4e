// Preloaded, it puts a process's wall clock CLOCK_SKEW seconds ahead.

#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are
// reserved.
int clock_gettime(clockid_t clock, struct timespec* time) {
  const long result = syscall(SYS_clock_gettime, clock, time);
  const char* skew = getenv("CLOCK_SKEW");
  if (result == 0 && clock == CLOCK_REALTIME && skew) time->tv_sec += strtol(skew, nullptr, 10);
  return (int)result;
}
