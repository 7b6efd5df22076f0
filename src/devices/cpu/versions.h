#pragma once

#include "devices/cpu/loaded_code.h"
#include "runtime/device.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace headrace::cpu_device {

/// All that a version could take for granted about one launch.
struct Observation {
  /// Where each thing starts in `values`. Parameters come last, one value each.
  enum Place : std::size_t { local_size = 0, global_size = 3, global_offset = 6, parameters = 9 };

  bool distinct_buffers = true;
  bool is_small = true;
  std::vector<std::uint64_t> values;
};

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

/// A kernel's code for some of its launches.
struct Version {
  Version(Assumptions assumptions, bool tuned, CpuCode code);

  Assumptions assumptions;
  bool tuned;
  LoadedCode loaded;
  CpuCode code; ///< Without its image.
  const Version* older = nullptr;
};

/// The versions of one kernel. None is ever removed, so launches read them without a lock.
class Versions {
public:
  Versions() = default;
  Versions(const Versions&) = delete;
  Versions& operator=(const Versions&) = delete;
  ~Versions();

  const Version& add(std::unique_ptr<Version> version);

  [[nodiscard]] const Version* newest() const { return newest_.load(std::memory_order_acquire); }

  /// Of those that can run the launch, a tuned one that assumes the most. Null if none can.
  [[nodiscard]] const Version* best_for(const Observation& launch) const;

private:
  std::atomic<const Version*> newest_ = nullptr;
};

} // namespace headrace::cpu_device
