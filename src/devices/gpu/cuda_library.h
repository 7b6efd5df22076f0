#pragma once

#include <cstddef>
#include <cstdint>

// The part of the CUDA driver API that we call. It is declared here, so that no toolkit is needed.

namespace headrace::gpu_device {

namespace cuda {

using Result = int;
using Address = std::uint64_t;
using Context = struct ContextObject*;
using Module = struct ModuleObject*;
using Function = struct FunctionObject*;
using Stream = struct StreamObject*;
using Event = struct EventObject*;

constexpr Result success = 0;
constexpr Result out_of_memory = 2;
constexpr Result not_ready = 600;

enum class DeviceAttribute {
  largest_pitch = 11,
  clock_khz = 13,
  multiprocessors = 16,
  second_level_bytes = 38,
  major_version = 75,
  minor_version = 76,
  most_shared_bytes = 97,
};
enum class FunctionAttribute {
  largest_block = 0,
  private_bytes = 3,
  most_dynamic_shared_bytes = 8
};
enum class JitOption { error_log = 5, error_log_size = 6 };
enum class MemoryType { host = 1, device = 2 };

constexpr unsigned stream_non_blocking = 1;
constexpr unsigned event_without_timing = 2;

/// CUDA_MEMCPY3D.
struct BoxCopy {
  struct Side {
    std::size_t origin[4]{}; ///< x, y, z and the level of detail.
    MemoryType type = MemoryType::host;
    void* host = nullptr;
    Address device = 0;
    void* unused[2]{};
    std::size_t pitch = 0;
    std::size_t height = 0;
  };

  Side from;
  Side to;
  std::size_t region[3];
};

/// The entry points of libcuda.so.1.
struct Library {
  Result (*init)(unsigned flags);
  Result (*describe_error)(Result, const char** text);
  Result (*get_device)(int* device, int ordinal);
  Result (*device_name)(char* name, int capacity, int device);
  Result (*device_attribute)(int* value, DeviceAttribute, int device);
  Result (*device_memory)(std::size_t* bytes, int device);

  Result (*retain_context)(Context*, int device);
  Result (*push_context)(Context);
  Result (*pop_context)(Context*);

  Result (*load_module)(Module*, const void* image, unsigned count, JitOption*, void** values);
  Result (*unload_module)(Module);
  Result (*find_function)(Function*, Module, const char* name);
  Result (*function_attribute)(int* value, FunctionAttribute, Function);
  Result (*set_function_attribute)(Function, FunctionAttribute, int value);
  Result (*launch)(Function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, Stream,
                   const void* const* parameters, void** extra);

  Result (*allocate)(Address*, std::size_t size);
  Result (*free)(Address);
  Result (*pin)(void* start, std::size_t size, unsigned flags);
  Result (*unpin)(void* start);
  Result (*copy_to_device)(Address to, const void* from, std::size_t size, Stream);
  Result (*copy_to_host)(void* to, Address from, std::size_t size, Stream);
  Result (*copy_within_device)(Address to, Address from, std::size_t size, Stream);
  Result (*copy_box)(const BoxCopy*, Stream);
  Result (*fill8)(Address, std::uint8_t value, std::size_t count, Stream);
  Result (*fill16)(Address, std::uint16_t value, std::size_t count, Stream);
  Result (*fill32)(Address, std::uint32_t value, std::size_t count, Stream);

  Result (*create_stream)(Stream*, unsigned flags);
  Result (*destroy_stream)(Stream);
  Result (*query_stream)(Stream);
  Result (*wait_for_stream)(Stream);
  Result (*follow_event)(Stream, Event, unsigned flags);

  Result (*create_event)(Event*, unsigned flags);
  Result (*destroy_event)(Event);
  Result (*record_event)(Event, Stream);
  Result (*query_event)(Event);
  Result (*wait_for_event)(Event);
  Result (*elapsed_time)(float* milliseconds, Event start, Event end);

  /// Throws what devices/gpu/driver.h says for a failure of this `action`, such as "copy".
  void check(Result result, const char* action) const {
    if (result != success)
      fail(result, action);
  }
  [[noreturn]] void fail(Result result, const char* action) const;
};

/// Opens the library for good. Throws InputError, saying why, if it cannot.
Library open_library();

} // namespace cuda

} // namespace headrace::gpu_device
