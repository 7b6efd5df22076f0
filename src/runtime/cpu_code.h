#pragma once

#include "runtime/launch_facts.h"
#include "runtime/signature.h"
#include "support/dump.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The contract between the CPU back end and the device that runs its code.

namespace headrace {

/// The alignment of the argument block, of local memory and of the frames.
constexpr std::size_t cpu_alignment = 128;

/// What all threads of a launch read. Unused dimensions have size 1 and offset 0.
struct CpuLaunch {
  Size3 global_size;
  Size3 global_offset;
  Size3 local_size;
  Size3 group_count;
  std::uint64_t dimensions;
  /// At each of CpuCode::argument_offsets: a value's bytes, a buffer's address, or the 64-bit
  /// offset of a local argument in local memory.
  const std::byte* arguments;
  std::byte* print_buffer;
};

/// A part of a range, never empty. It counts work-groups if the code `sees_groups`, and otherwise
/// work-items, without the global offset.
struct CpuBox {
  Size3 begin;
  Size3 end;
};

/// Runs a box. `local_memory` and `frames` belong to the calling thread.
using CpuEntry = void(const CpuLaunch* launch, const CpuBox* box, std::byte* local_memory,
                      std::byte* frames);

struct CpuPipeAccess {
  const char* pipe;
  const char* file;
  std::uint32_t line;
  bool is_write;
  bool blocks;
};

/// Code calls this to move `word` through a pipe. It returns 1 if the word has moved, or else 0.
using CpuPipeFunction = std::uint32_t(const CpuPipeAccess* access, void* word);
constexpr std::string_view cpu_pipe_symbol = "headrace.serve_pipe";

/// Machine code and its constants, linked but for the addresses that are known only when it loads.
struct CodeImage {
  /// Adds an address to the 64-bit word at `offset`.
  struct Fixup {
    std::uint64_t offset = 0;
    /// A function of the C or maths library, `cpu_pipe_symbol`, or empty for the image's address.
    std::string symbol;
  };

  std::string bytes; ///< To be mapped at the start of a page, readable and executable.
  std::vector<Fixup> fixups;
  std::uint64_t entry = 0; ///< The offset of the CpuEntry.
};

/// One version of one kernel.
struct CpuCode {
  CodeImage image;

  // These are the same in every version.
  std::vector<std::uint64_t> argument_offsets;
  std::uint64_t argument_bytes = 0;
  std::vector<bool> writes; ///< For each parameter, whether the kernel may write through it.
  /// False if the kernel cannot tell how its range is cut into groups, so any box will do.
  bool sees_groups = true;
  bool prints = false;
  std::uint64_t local_bytes = 0; ///< Of the kernel's own variables, which start local memory.

  /// The work-items that run together: a block of these sizes. Their product is the SIMD width.
  Size3 tile{1, 1, 1};
  /// Whether each edge of a box of work-items must be a multiple of the tile, or the range's end.
  bool needs_whole_tiles = false;
  std::uint64_t frame_bytes = 0; ///< Private memory of one tile.
  /// Whether each tile of a work-group, partial ones too, needs a frame. If not, one serves all.
  bool frame_per_tile = false;
  std::uint64_t stack_bytes = 0;
  unsigned spills = 0; ///< Vector registers that live on the stack.

  [[nodiscard]] std::uint64_t width() const { return tile[0] * tile[1] * tile[2]; }
};

struct CpuRequest {
  std::string_view bitcode; ///< Of an executable Module.
  std::string kernel;
  LaunchFacts facts;
  bool tuned = false;      ///< Whether to spend compile time on faster code.
  std::string cpu;         ///< Empty for the host's processor.
  unsigned simd_width = 0; ///< 0 to choose; otherwise a power of two up to 64.
  unsigned spill_threshold = 24;
  Dump dump;
  bool wants_assembly = false;
  bool runs_here = true; ///< Whether to refuse a processor whose code the host cannot run.
  const std::atomic<bool>* cancelled = nullptr; ///< Once true, the request soon fails.
};

/// Something that the author of a kernel may want to change for speed.
struct Remark {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  std::string text;
};

struct CpuResult {
  std::optional<CpuCode> code; ///< None on a failure.
  std::string log;             ///< Errors, and why the kernel is scalar if it is.
  std::vector<Remark> remarks;
  std::string assembly;
};

} // namespace headrace
