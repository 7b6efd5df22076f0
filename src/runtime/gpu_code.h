#pragma once

#include "runtime/launch_facts.h"
#include "runtime/signature.h"
#include "support/dump.h"

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The contract between the PTX back end and the devices that run its code.
//
// An entry takes the kernel's parameters and then as much of a GpuLaunch as it reads. A buffer is
// its 64-bit address, and a local argument its 32-bit offset in dynamic shared memory. A work-group
// is a block.

namespace headrace {

/// The most blocks that one grid has. A larger range is run as several grids.
constexpr Size3 gpu_grid_limit{(std::uint64_t{1} << 31) - 1, 65535, 65535};
constexpr std::uint64_t gpu_block_limit = 1024;
constexpr Size3 gpu_block_shape_limit{1024, 1024, 64};
constexpr std::uint64_t gpu_warp_size = 32;

/// That of every local argument, and of the widest access that a thread makes.
constexpr std::uint64_t gpu_local_alignment = 16;

/// Compute capabilities, as ten times the major version plus the minor.
constexpr unsigned oldest_gpu_architecture = 70;
constexpr unsigned newest_gpu_architecture = 90; ///< Its PTX runs on every later one too.

/// Unused dimensions have size 1 and offset 0.
struct GpuLaunch {
  std::uint64_t zero; ///< Which the assembler cannot know.
  Size3 global_size;
  Size3 global_offset;
  Size3 group_count;
  Size3 first_group; ///< Of this grid.
  std::uint64_t dimensions;
  std::uint64_t print_buffer;
};

/// One version of one kernel.
struct GpuCode {
  std::string ptx;

  // These are the same in every version.
  std::string entry;        ///< The kernel's name, as far as PTX allows it.
  std::vector<bool> writes; ///< For each parameter, whether the kernel may write through it.
  /// False if the kernel cannot tell how its range is cut into groups. Blocks may then have any
  /// shape, and reach beyond the range.
  bool sees_groups = true;
  bool prints = false;
  std::uint64_t local_bytes = 0; ///< Of the kernel's own variables, which start shared memory.
};

struct GpuRequest {
  std::string_view bitcode; ///< Of an executable Module.
  std::string kernel;
  LaunchFacts facts;
  unsigned architecture = newest_gpu_architecture;
  /// Blocks of this many threads must fit, whatever it costs in spills. 0 for no such need.
  std::uint64_t largest_block = 0;
  Dump dump;
  const std::atomic<bool>* cancelled = nullptr; ///< Once true, the request soon fails.
};

struct GpuResult {
  std::optional<GpuCode> code; ///< None on a failure.
  std::string log;
};

} // namespace headrace
