// The result of a run: findings, and how much of each kernel and file was understood.
#pragma once

#include "analyzer/finding/Estimate.h"
#include "analyzer/finding/Links.h"
#include "analyzer/gpu/Nvcc.h"

#include <map>

namespace cudalint {

enum class Status : std::uint8_t { Analyzed, Partial, Failed };

const char *nameOf(Status State);

/// One memory access of a kernel with its cost, wasteful or not.
struct AccessReport {
  Location Where;
  std::string Space, Operation, Array;
  unsigned Bytes = 0;
  Cost Price;
  std::string Basis;       ///< What the addresses rest on: "known", "assumed" or "data".
  std::string Instruction; ///< Such as "cp.async", if it is more than its operation says.
};

/// One of the tensor cores, of a copy engine or of an mbarrier, which has no cost in those units.
struct InstructionReport {
  Location Where;
  std::string Name;
};

/// One way in which a kernel was run.
struct LaunchReport {
  std::string Instance; ///< The kernel's name with its template arguments.
  std::string Description;
  std::vector<AccessReport> Accesses;
  std::vector<InstructionReport> Instructions;
};

using gpu::Resources;

struct KernelReport {
  std::string Name;
  Location Where;
  Status State = Status::Analyzed;
  std::string Reason;
  bool IsLaunched = false; ///< By code that was seen.
  /// The estimated time of the kernel over its time with every warning mended.
  double Slowdown = 1;
  std::optional<Resources> Compiled;  ///< Only with `--ptxas`. Of a template, its worst instance.
  std::vector<LaunchReport> Launches; ///< Filled only for `inspect`.
};

/// Code that was not checked, though its file may be `analyzed`.
struct Unchecked {
  Location Where;
  std::string Kernel;             ///< Empty for host code, and for what has no name.
  std::vector<std::string> Rules; ///< Empty for all.
  std::string Reason;

  /// "not checked in 'transpose' by bank-conflict: the reason".
  std::string describe() const;
};

struct FileReport {
  std::string Path;
  Status State = Status::Analyzed;
  std::string Reason;
  std::vector<std::string> MissingHeaders;
  /// The project's headers that it read, and the folders in which some were found by name.
  std::vector<std::string> Included, IncludeDirs;
  std::vector<Location> Skipped; ///< By `#if`.
  bool HasToolkit = true;        ///< If not, the built-in declarations stood in for one.
  bool HasUntriedFixes = false;  ///< There were too many to check.
  /// It holds a kernel that was not checked, but nothing says that it is CUDA.
  bool IsPassedOver = false;
  std::vector<Unchecked> Omissions;
  std::string Ir; ///< The serialized module. Filled only for `inspect --ir`.
  /// The names by which a run on another file may report something in this one.
  std::vector<std::pair<Relation, std::string>> Wanted;
  std::vector<TemplateName> Unused; ///< The kernel templates of its headers that it does not use.

  /// The entry of \p Inner, which was linted as a part of this file.
  FileReport standingFor(std::string Inner) const;
};

struct LaunchSiteReport {
  Location Where;
  std::vector<std::string> Kernels;
  Probe Timer;
};

struct Report {
  std::vector<Finding> Findings;
  std::vector<KernelReport> Kernels;
  std::vector<FileReport> Files;
  std::vector<LaunchSiteReport> LaunchSites; ///< Filled only for `verify`.
  std::vector<Estimate> Estimates;           ///< Filled only where times are shown.
  std::vector<std::string> Warnings;         ///< About the run rather than the code.
  /// The findings that would be shown but for a comment or the baseline, and the excluded files.
  unsigned Suppressed = 0, Baselined = 0, Excluded = 0;

  void append(Report Other);

  /// Sorts everything by location, and leaves one entry for each site and each kernel. The result
  /// does not depend on how often a header was included.
  void normalize();

  std::vector<const Finding *> worstFirst() const;
  /// The finding that costs each kernel the most, by the kernel's location.
  std::map<Location, const Finding *> worstFindings() const;

  /// Of all files, with each place in a header once.
  std::vector<const Unchecked *> unchecked() const;

  unsigned count(Severity Level) const;
  unsigned countFiles(Status State) const;
  unsigned countKernels(Status State) const;
};

} // namespace cudalint
