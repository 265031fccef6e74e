// cuda-lint-verify: builds and runs a bundle, and holds what the GPU does against its predictions.

#include "runtime-checks/Files.h"
#include "runtime-checks/Results.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace cudalint::verify {
namespace {

constexpr int BadUsage = 2;
constexpr int NoEquipment = 3;

int verify(int Count, const char *const *Arguments) {
  std::string Folder;
  std::string Format = "text";
  std::string Toolkit;
  std::string JsonFile;
  SessionOptions Options;
  unsigned Seconds = Options.TimeLimit.count();
  CLI::App App("Runs a bundle from 'cuda-lint verify --emit' on this machine's GPU. This runs the "
               "bundle's code.",
               "cuda-lint-verify");
  App.footer("Exit status: 0 nothing refuted, 1 something refuted, 2 a program or the usage "
             "failed, 3 no GPU or no nvcc.");
  App.set_version_flag("--version", "cuda-lint-verify " CUDA_LINT_VERSION);
  App.add_option("DIR", Folder, "The bundle")->required();
  App.add_option("--format", Format, "The form of the output")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  App.add_option("--save-json", JsonFile, "Also write the results to this file as JSON")
      ->type_name("FILE");
  App.add_option("--timeout", Seconds, "Stop a run of a program after this long")
      ->type_name("SECONDS")
      ->check(CLI::Range(1U, 86'400U).description(""))
      ->capture_default_str();
  App.add_option("--cuda-path", Toolkit, "The CUDA Toolkit to take nvcc from")->type_name("DIR");
  App.add_flag("--build-only", Options.OnlyBuilds, "Only compile, which needs no GPU");
  try {
    App.parse(Count, Arguments);
  } catch (const CLI::Success &Done) {
    return App.exit(Done);
  }

  const Bundle From = readBundle(Folder);
  Results All{Options.OnlyBuilds ? Gpu{"", From.Arch} : findGpu(), From.Kind, {}};
  Options.Tool = {findNvcc(Toolkit), All.Card.Arch};
  // Code that was read for the card's own features, such as sm_90a, needs them.
  if (From.Arch == All.Card.Arch + "a" || From.Arch == All.Card.Arch + "f")
    Options.Tool.Arch = From.Arch;
  if (!gpu::isSafeForNvcc(Options.Tool.Arch))
    throw std::runtime_error("the bundle's architecture is not a name");
  Options.TimeLimit = std::chrono::seconds(Seconds);
  All.Programs = runBundle(From, Options);

  (Format == "json" ? writeJson : writeTable)(All, std::cout);
  if (!JsonFile.empty()) {
    std::ostringstream Text;
    writeJson(All, Text);
    writeFile(std::filesystem::absolute(JsonFile), Text.str(), Durability::Synced);
  }
  if (!std::cout.flush())
    throw std::runtime_error("cannot write the output");
  return All.exitCode();
}

} // namespace
} // namespace cudalint::verify

int main(int Count, char **Arguments) {
  using namespace cudalint::verify;
  cudalint::reportOversizeWrites();
  try {
    return verify(Count, Arguments);
  } catch (const std::exception &Error) {
    std::cerr << "cuda-lint-verify: error: " << printable(Error.what()) << '\n';
    return dynamic_cast<const MissingEquipment *>(&Error) ? NoEquipment : BadUsage;
  }
}
