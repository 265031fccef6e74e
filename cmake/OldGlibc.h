// What the wheel's glibc 2.17 has no wrapper for.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

inline int memfd_create(const char *Name, unsigned Flags) {
  return static_cast<int>(syscall(__NR_memfd_create, Name, Flags));
}
