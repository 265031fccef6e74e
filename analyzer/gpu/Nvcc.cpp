#include "analyzer/gpu/Nvcc.h"

#include <algorithm>
#include <charconv>
#include <cxxabi.h>
#include <memory>
#include <sstream>

namespace cudalint::gpu {
namespace {

unsigned numberBefore(std::string_view Line, std::string_view Words) {
  const std::size_t End = Line.find(Words);
  unsigned Number = 0;
  if (End != std::string_view::npos && End > 0)
    std::from_chars(Line.data() + (Line.rfind(' ', End - 1) + 1), Line.data() + End, Number);
  return Number;
}

} // namespace

std::string demangle(const std::string &Name) {
  const std::unique_ptr<char, void (*)(void *)> Plain(
      Name.starts_with("_Z") ? abi::__cxa_demangle(Name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  return Plain ? Plain.get() : Name;
}

std::string plainKernelName(std::string_view Signature) {
  constexpr std::string_view Anonymous = "(anonymous namespace)";
  if (const std::size_t At = Signature.find(Anonymous);
      At < Signature.find('<') && At == Signature.find('('))
    return plainKernelName(Signature.substr(At + Anonymous.size()));
  Signature = Signature.substr(0, Signature.find_first_of("<("));
  return std::string(Signature.substr(Signature.find_last_of(": ") + 1));
}

std::map<std::string, Resources> parsePtxasLog(const std::string &Log) {
  constexpr std::string_view Heading = "Function properties for ";
  std::map<std::string, Resources> ByName;
  Resources *Current = nullptr;
  std::istringstream Lines(Log);
  for (std::string Line; std::getline(Lines, Line);) {
    if (const std::size_t At = Line.find(Heading); At != std::string::npos)
      Current = &ByName[demangle(Line.substr(At + Heading.size()))];
    if (!Current)
      continue;
    const auto Read = [&](unsigned &Field, std::string_view Words) {
      Field = std::max(Field, numberBefore(Line, Words));
    };
    Read(Current->StackBytes, " bytes stack frame");
    Read(Current->StackBytes, " bytes cumulative stack size");
    Read(Current->SpillStoreBytes, " bytes spill stores");
    Read(Current->SpillLoadBytes, " bytes spill loads");
    Read(Current->Registers, " registers");
  }
  return ByName;
}

} // namespace cudalint::gpu
