// Preloaded into a process, this shifts the wall clock. The shift is the modification time of the file that
// ONCUE_TEST_CLOCK names, in seconds since the year 2000 began. libfaketime would deadlock with jemalloc.
#include <cstdlib>
#include <ctime>

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  constexpr time_t year_2000 = 946'684'800;
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  const char* file = std::getenv("ONCUE_TEST_CLOCK");  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  struct stat status {};
  if (clock == CLOCK_REALTIME && file && stat(file, &status) == 0) time->tv_sec += status.st_mtime - year_2000;
  return result;
}
