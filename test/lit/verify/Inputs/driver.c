// Stands in for libcuda.so.1, as far as the harness asks it about the GPU.
#include <string.h>

int cuInit(unsigned flags) { return STATUS; }
int cuDeviceGet(int *device, int ordinal) { return *device = 0; }
int cuDeviceGetName(char *name, int length, int device) { return !strncpy(name, "Stand-in", length); }
int cuDeviceGetAttribute(int *value, int attribute, int device) {
  *value = attribute == 75 ? 9 : 0;
  return 0;
}
