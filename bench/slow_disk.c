/* Preloaded into a server, this stands for a slow disk. SLOW_DISK names a folder. Each sync takes SLOW_DISK_MS more,
   waits for as long as the file `held` is there, and adds a letter to the file `syncs`: M if the process's main
   thread asked for it, and otherwise t. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, int file) {
  int folder = open(getenv("SLOW_DISK"), O_RDONLY | O_DIRECTORY);
  int syncs = openat(folder, "syncs", O_WRONLY | O_APPEND);
  if (write(syncs, syscall(SYS_gettid) == getpid() ? "M" : "t", 1) != 1) abort();
  close(syncs);
  usleep(1000 * atoi(getenv("SLOW_DISK_MS")));
  while (faccessat(folder, "held", F_OK, 0) == 0) usleep(1000);
  close(folder);
  return syscall(call, file);
}

int fsync(int file) { return slowly(SYS_fsync, file); }

int fdatasync(int file) { return slowly(SYS_fdatasync, file); }
