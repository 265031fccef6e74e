#include "runtime-checks/Machine.h"

#include "runtime-checks/Process.h"

#include <array>
#include <dlfcn.h>

namespace cudalint::verify {
namespace {

namespace fs = std::filesystem;

// From cuda.h, which a build of the harness does not need.
constexpr int NoDevice = 100;
constexpr int MajorVersionAttribute = 75;
constexpr int MinorVersionAttribute = 76;

template <typename... Arguments>
void callDriver(void *Driver, const char *Name, Arguments... Values) {
  const auto Function = reinterpret_cast<int (*)(Arguments...)>(dlsym(Driver, Name));
  const int Status = Function ? Function(Values...) : -1;
  if (Status == NoDevice)
    throw MissingEquipment("no GPU: the NVIDIA driver finds no device");
  if (Status != 0)
    throw MissingEquipment(std::string("no usable GPU: the driver's ") + Name +
                           " failed with status " + std::to_string(Status));
}

} // namespace

Gpu findGpu() {
  // It stays loaded: the driver does not support being unloaded once it has started.
  void *Driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!Driver)
    throw MissingEquipment("no GPU: the NVIDIA driver (libcuda.so.1) is not installed");
  int Device = 0;
  int Major = 0;
  int Minor = 0;
  std::array<char, 256> Name{};
  callDriver(Driver, "cuInit", 0U);
  callDriver(Driver, "cuDeviceGet", &Device, 0);
  callDriver(Driver, "cuDeviceGetName", Name.data(), static_cast<int>(Name.size() - 1), Device);
  callDriver(Driver, "cuDeviceGetAttribute", &Major, MajorVersionAttribute, Device);
  callDriver(Driver, "cuDeviceGetAttribute", &Minor, MinorVersionAttribute, Device);
  return {Name.data(), "sm_" + std::to_string(Major * 10 + Minor)};
}

fs::path findNvcc(const std::string &Toolkit) {
  const auto In = [](const char *Root) {
    return Root && *Root != '\0' && fs::exists(fs::path(Root) / "bin/nvcc")
               ? std::optional(fs::absolute(fs::path(Root) / "bin/nvcc"))
               : std::nullopt;
  };
  if (!Toolkit.empty() && !In(Toolkit.c_str()))
    throw MissingEquipment("no nvcc in '" + Toolkit + "/bin'");
  for (const auto &Found :
       {In(Toolkit.c_str()), In(std::getenv("CUDA_HOME")), In(std::getenv("CUDA_PATH")),
        findOnPath("nvcc"), In("/usr/local/cuda"), In("/opt/cuda")})
    if (Found)
      return *Found;
  throw MissingEquipment("no nvcc: put it on the PATH, or name the toolkit with --cuda-path");
}

} // namespace cudalint::verify
