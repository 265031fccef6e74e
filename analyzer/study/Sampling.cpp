#include "analyzer/study/Sampling.h"

#include "analyzer/nvcc/Compiler.h"
#include "analyzer/tuning/Tuning.h"

namespace cudalint::study {

using exec::IterationBudget;
using exec::LoopSample;

using tuning::Round;

namespace {

unsigned tripsOf(const LoopSample &Sample) {
  return Sample.Count.IsLinear ? std::max(Sample.Count.Most, 1U) : tuning::OpenIterations;
}

IterationBudget spread(unsigned Iterations, unsigned Trips, bool IsCounted) {
  if (Iterations < Trips && Iterations > Round)
    Iterations -= Iterations % Round;
  return {Iterations, IsCounted && Iterations > 1 ? (Trips - 1.0) / (Iterations - 1.0) : 1};
}

class DeviceSampler : public exec::Sampler {
public:
  unsigned affordable(const LoopSample &Sample, unsigned Steps) const override {
    // Cut sooner, the copies of a small body would not merge their accesses.
    if (Sample.IsBrief)
      return Sample.IsUnrolled && !Sample.Loop.Body.HasLoop && Steps <= tuning::SmallBodySteps
                 ? Round
                 : 1;
    const bool IsOpen = !Sample.Count.IsLinear && !Sample.IsData;
    const unsigned Least = Sample.IsUnrolled ? Round
                           : IsOpen          ? tuning::LeastOpenIterations
                                             : tuning::LeastIterations;
    return std::max((Sample.IsUnrolled || IsOpen ? tuning::UnrolledSteps : tuning::RolledSteps) /
                        (Steps + 1),
                    Least);
  }

  IterationBudget budget(const LoopSample &Sample, unsigned Affordable) const override {
    if (Sample.IsData && !Sample.IsUnrolled)
      return spread(std::min(tuning::DataIterations, Affordable), tuning::DataTrips,
                    /*IsCounted=*/true);
    const unsigned Trips = tripsOf(Sample);
    const unsigned Wanted =
        Sample.IsUnrolled || Trips <= tuning::OpenIterations ? Trips : tuning::SampledIterations;
    return spread(std::min(Wanted, Affordable), Trips, Sample.Count.IsLinear || Sample.IsData);
  }

  /// It can show an overrun at a known end, or an arm that the first iterations did not take.
  bool runsLastIteration(const exec::LoopEnd &End) const override {
    return End.HasSkipped || (End.IsReached && End.IsPathKnown);
  }
};

class DeepSampler : public DeviceSampler {
public:
  unsigned affordable(const LoopSample &Sample, unsigned Steps) const override {
    const bool Ends =
        Sample.Count.IsLinear ? Sample.Count.Most <= tuning::OpenIterations : !Sample.IsData;
    return std::max(DeviceSampler::affordable(Sample, Steps),
                    Ends && !Sample.IsBrief && (Sample.Loop.Body.HasBarrier || Sample.IsUnrolled)
                        ? std::max(tuning::DeepLoopSteps / (Steps + 1), tuning::ShortTrips)
                        : 0);
  }
};

/// Each loop runs its first iteration and whole rounds of the others, which stand for all of them.
class TimingSampler : public exec::Sampler {
public:
  explicit TimingSampler(Sizes Unknown) : Unknown(Unknown) {}

  unsigned affordable(const LoopSample &Sample, unsigned Steps) const override {
    const unsigned Least = Sample.Loop.Body.HasLoop ? tuning::LeastOpenIterations : Round + 1;
    if (Sample.IsBrief)
      return Sample.Loop.Body.HasLoop ? tuning::LeastIterations : Least;
    const bool IsOpen = !Sample.Count.IsLinear && !Sample.IsData;
    return std::max((Sample.IsUnrolled || IsOpen ? tuning::UnrolledSteps : tuning::RolledSteps) /
                        (Steps + 1),
                    Least);
  }

  IterationBudget budget(const LoopSample &Sample, unsigned Affordable) const override {
    const bool IsData = Sample.IsData && !Sample.IsUnrolled;
    const unsigned Few = Sample.IsNested ? tuning::NestedDataTrips : tuning::DataTrips;
    const bool IsModest = Unknown == Sizes::Modest && !Sample.Count.From.isKnown();
    const unsigned Trips = IsData     ? Few
                           : IsModest ? std::min(Few, tripsOf(Sample))
                                      : tripsOf(Sample);
    const unsigned Wanted = IsData ? std::min(Trips, Round + 1)
                            : Sample.IsUnrolled || Trips <= tuning::OpenIterations
                                ? Trips
                                : tuning::TimedIterations;
    unsigned Iterations = std::min(Wanted, Affordable);
    if (Iterations < Trips && Iterations > Round)
      Iterations -= (Iterations - 1) % Round;
    const bool IsCounted = (Sample.Count.IsLinear || IsData) && Iterations > 1;
    return {Iterations, IsCounted ? (Trips - 1.0) / (Iterations - 1.0) : 1};
  }

  bool runsLastIteration(const exec::LoopEnd & /*End*/) const override { return false; }
  bool extrapolates() const override { return Unknown == Sizes::Large; }

private:
  const Sizes Unknown;
};

class HostSampler : public exec::Sampler {
public:
  unsigned affordable(const LoopSample &Sample, unsigned Steps) const override {
    if (Sample.IsBrief)
      return 1;
    return std::max((Sample.Loop.Body.HasLaunch ? tuning::LaunchLoopSteps : tuning::HostSteps) /
                        (Steps + 1),
                    least(Sample));
  }

  IterationBudget budget(const LoopSample &Sample, unsigned Affordable) const override {
    const unsigned Trips = tripsOf(Sample);
    return spread(std::min(Trips <= tuning::OpenIterations ? Trips : least(Sample), Affordable),
                  Trips, Sample.Count.IsLinear);
  }

  /// A sweep has its largest launch there.
  bool runsLastIteration(const exec::LoopEnd &End) const override {
    return End.IsReached && !End.HasUnrunCode && End.Loop.Body.HasLaunch;
  }

private:
  static unsigned least(const LoopSample &Sample) {
    return Sample.Loop.Body.HasLaunch ? tuning::MaxLaunchesPerSite : tuning::LeastIterations;
  }
};

class ProgramSampler : public HostSampler {
public:
  unsigned affordable(const LoopSample &Sample, unsigned Steps) const override {
    const unsigned Usual = HostSampler::affordable(Sample, Steps);
    if (Sample.IsBrief || !Sample.Count.From.isKnown())
      return Usual;
    return std::max(Usual,
                    (Sample.Loop.Body.HasLaunch ? tuning::SweepSteps : tuning::ProgramLoopSteps) /
                        (Steps + 1));
  }

  IterationBudget budget(const LoopSample &Sample, unsigned Affordable) const override {
    const unsigned Trips = Sample.Count.IsLinear ? tripsOf(Sample) : tuning::ProgramIterations;
    if (Trips > tuning::ProgramIterations || !Sample.Count.From.isKnown())
      return HostSampler::budget(Sample, Affordable);
    return spread(std::min(Trips, Affordable), Trips, Sample.Count.IsLinear);
  }

  bool extrapolates() const override { return true; }
};

} // namespace

exec::Policy programPolicy() {
  static const ProgramSampler Sampled;
  return {hostPolicy().Compiled, Sampled};
}

exec::Policy timingPolicy(Sizes Unknown) {
  static const TimingSampler Large(Sizes::Large), Modest(Sizes::Modest);
  return {devicePolicy().Compiled, Unknown == Sizes::Large ? Large : Modest};
}

exec::Policy hostPolicy() {
  static const nvcc::HostCompiler Compiled;
  static const HostSampler Sampled;
  return {Compiled, Sampled};
}

exec::Policy devicePolicy() {
  static const nvcc::DeviceCompiler Compiled;
  static const DeviceSampler Sampled;
  return {Compiled, Sampled};
}

exec::Policy deepPolicy() {
  static const DeepSampler Sampled;
  return {devicePolicy().Compiled, Sampled};
}

} // namespace cudalint::study
