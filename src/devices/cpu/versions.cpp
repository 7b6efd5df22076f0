#include "devices/cpu/versions.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace headrace::cpu_device {
namespace {

auto merit(const Version& version) {
  const auto& [distinct_buffers, is_small, values] = version.assumptions;
  return std::tuple(version.tuned, distinct_buffers, is_small, values.size());
}

} // namespace

bool Assumptions::hold_for(const Observation& launch) const {
  return (launch.distinct_buffers || !distinct_buffers) && (launch.is_small || !is_small) &&
         std::ranges::all_of(values, [&](Value v) { return launch.values[v.place] == v.value; });
}

bool Assumptions::include(const Assumptions& other) const {
  return (distinct_buffers || !other.distinct_buffers) && (is_small || !other.is_small) &&
         std::ranges::includes(values, other.values);
}

LaunchFacts Assumptions::as_facts(std::size_t parameters) const {
  LaunchFacts facts{.distinct_buffers = distinct_buffers, .is_small = is_small};
  for (const auto [place, value] : values) {
    if (place >= Observation::parameters) {
      facts.scalars.resize(parameters);
      facts.scalars[place - Observation::parameters] = value;
    } else if (place >= Observation::global_offset) {
      facts.global_offset[place - Observation::global_offset] = value;
    } else if (place >= Observation::global_size) {
      facts.global_size[place - Observation::global_size] = value;
    } else {
      facts.local_size[place] = value;
    }
  }
  return facts;
}

Version::Version(Assumptions assumptions, bool tuned, CpuCode code)
    : assumptions(std::move(assumptions)), tuned(tuned), loaded(std::exchange(code.image, {})),
      code(std::move(code)) {}

Versions::~Versions() {
  for (const Version* version = newest(); version;)
    delete std::exchange(version, version->older);
}

const Version& Versions::add(std::unique_ptr<Version> version) {
  version->older = newest();
  while (!newest_.compare_exchange_weak(version->older, version.get())) {
  }
  return *version.release();
}

const Version* Versions::best_for(const Observation& launch) const {
  const Version* best = nullptr;
  for (const Version* version = newest(); version; version = version->older)
    if ((!best || merit(*version) > merit(*best)) && version->assumptions.hold_for(launch))
      best = version;
  return best;
}

} // namespace headrace::cpu_device
