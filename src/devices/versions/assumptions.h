#pragma once

#include "runtime/device.h"

#include <cstdint>
#include <vector>

namespace headrace {

/// All that a version could take for granted about one launch.
struct Observation {
  /// Where each thing starts in `values`. Parameters come last, one value each.
  enum Place : std::size_t { local_size = 0, global_size = 3, global_offset = 6, parameters = 9 };

  bool distinct_buffers = true;
  bool is_small = true;
  std::vector<std::uint64_t> values;

  /// Describes `launch`, run in groups of `local`, of a kernel that `writes` through these
  /// parameters. It reuses its memory.
  void observe(const Launch& launch, const Size3& local, const Signature& signature,
               const std::vector<bool>& writes);
};

/// The places in Observation::values that a version may assume, in order.
std::vector<std::size_t> assumable_places(const Signature& signature, bool local_size_matters);

bool is_scalar_integer(const Parameter& parameter);

/// The bits of a scalar integer argument, zero-extended.
std::uint64_t integer_value(const ValueArgument& argument);

/// What a version does take for granted.
struct Assumptions {
  struct Value {
    std::size_t place; ///< In Observation::values.
    std::uint64_t value;
    auto operator<=>(const Value&) const = default;
  };

  bool distinct_buffers = true;
  bool is_small = true;
  std::vector<Value> values; ///< In order of place.

  [[nodiscard]] bool hold_for(const Observation& launch) const;
  /// Whether these assume all that `other` does.
  [[nodiscard]] bool include(const Assumptions& other) const;
  [[nodiscard]] LaunchFacts as_facts(std::size_t parameters) const;
};

/// What every device knows of a kernel's code for some of its launches.
struct KernelVersion {
  Assumptions assumptions;
  bool tuned = false;

  /// Whether it is the better of two that can both run a launch.
  [[nodiscard]] bool outranks(const KernelVersion& other) const;
};

} // namespace headrace
