#pragma once

#include "runtime/stream.h"

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

// All that the GPU device needs of whatever runs PTX. Every function is thread-safe, and every
// object must be destroyed before its driver. A function throws InputError once a kernel has
// faulted, OutOfDeviceMemory, or InternalError.

namespace headrace::gpu_device {

struct Properties {
  std::string name;
  unsigned architecture = 0; ///< As GpuRequest::architecture.
  unsigned multiprocessors = 1;
  unsigned clock_mhz = 0;
  std::uint64_t cache_bytes = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t shared_bytes = 0; ///< The most that one block can have.
};

/// The entry of a loaded module.
class Function {
public:
  struct Needs {
    std::uint64_t largest_block = 0; ///< That its registers allow.
    std::uint64_t private_bytes = 0;
  };

  virtual ~Function() = default;
  [[nodiscard]] virtual Needs needs() const = 0;
};

/// Within the limits of runtime/gpu_code.h.
struct Grid {
  Size3 blocks;
  Size3 block;
  std::uint64_t shared_bytes = 0;
};

class DriverEvent {
public:
  virtual ~DriverEvent() = default;
  [[nodiscard]] virtual bool is_reached() const = 0;
  virtual void wait() const = 0;
  /// Both must be timed, and reached.
  [[nodiscard]] virtual std::chrono::nanoseconds since(const DriverEvent& earlier) const = 0;
};

/// Operations that the GPU does in order, and at the same time as those of other streams.
class DriverStream {
public:
  virtual ~DriverStream() = default;

  /// Each of `parameters` points to a value, which is read before this returns.
  virtual void launch(const Function& function, const Grid& grid,
                      std::span<const void* const> parameters) = 0;
  /// The route is not empty.
  virtual void copy(Direction direction, std::uintptr_t to, std::uintptr_t from,
                    const Route& route) = 0;
  /// The pattern has 1, 2 or 4 bytes.
  virtual void fill(std::uintptr_t address, std::size_t size,
                    std::span<const std::byte> pattern) = 0;
  virtual std::unique_ptr<DriverEvent> record(bool timed) = 0;
  virtual void follow(const DriverEvent& event) = 0;

  virtual bool is_idle() = 0;
  virtual void finish() = 0;
};

class Driver {
public:
  virtual ~Driver() = default;
  [[nodiscard]] virtual const Properties& properties() const = 0;

  /// Throws InputError with the assembler's log if it refuses the code.
  virtual std::unique_ptr<Function> load(const std::string& ptx, const std::string& entry) = 0;
  virtual std::unique_ptr<DriverStream> open_stream() = 0;

  /// The address is a multiple of 256.
  virtual std::uintptr_t allocate(std::size_t size) = 0;
  virtual void free(std::uintptr_t address) noexcept = 0;

  /// Returns whether it could.
  virtual bool pin(std::span<std::byte> bytes) = 0;
  virtual void unpin(std::byte* start) noexcept = 0;
};

} // namespace headrace::gpu_device
