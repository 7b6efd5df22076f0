#pragma once

#include "devices/versions/assumptions.h"

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

namespace headrace {

/// Decides when a kernel has earned another version, and what that version may assume.
///
/// It watches a kernel in periods of running time. What held for all of a period is worth a
/// version, unless the code that ran already assumed it. Each version doubles the period, so that
/// compiling takes a shrinking share of the time however the launches vary.
class Specialiser {
public:
  static constexpr std::chrono::milliseconds first_period{15};
  static constexpr unsigned most_versions = 12;

  /// `places` are those in Observation::values that a version may assume, in order.
  explicit Specialiser(const std::vector<std::size_t>& places);

  /// Notes that a launch ran for `time` in `version`. A long launch reports as it goes, and only
  /// its first report `is_new`.
  void record(const Observation& launch, bool is_new, const KernelVersion& version,
              std::chrono::nanoseconds time);

  /// If a period is over, starts the next and says what to compile, if anything.
  std::optional<Assumptions> end_period();

  void discard_period() { period_ = {}; }

private:
  struct History {
    std::size_t place;
    std::uint64_t value = 0;
    std::uint64_t since = 1; ///< The first of the latest launches that had this value.
  };

  struct Period {
    std::uint64_t first_launch = 0; ///< 0 until something is recorded.
    std::chrono::nanoseconds time{};
    bool distinct_buffers = true;
    bool is_small = true;
    std::chrono::nanoseconds untuned_time{};
    const KernelVersion* last_version = nullptr;
  };

  std::vector<History> histories_;
  std::uint64_t launches_ = 0;
  unsigned versions_ = 0;
  Period period_;
};

} // namespace headrace
