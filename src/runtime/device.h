#pragma once

#include "runtime/compiler.h"
#include "runtime/signature.h"
#include "runtime/stream.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>

namespace headrace {

enum class DeviceType { cpu, gpu, accelerator };

struct DeviceInfo {
  std::string id;   ///< What users type, such as "cpu".
  std::string name; ///< Starts with "Headrace".
  DeviceType type = DeviceType::cpu;
  Dialect dialect;
  unsigned compute_units = 1;
  unsigned clock_mhz = 0;
  unsigned vector_bytes = 16;
  unsigned cache_line_bytes = 64;
  std::uint64_t cache_bytes = 0;
  std::uint64_t global_bytes = 0;
  std::uint64_t local_bytes = 0;
  std::uint64_t max_group_size = 1;
  Size3 max_group_shape{1, 1, 1};
  bool has_fma = false;
  /// If not, a buffer is copied to and from a DeviceMemory as commands need it.
  bool shares_host_memory = true;
  /// How many commands of one out-of-order queue may run at once. Kernels that wait for each
  /// other need one each.
  unsigned concurrent_commands = 1;
};

/// A device has too little memory of its own.
class OutOfDeviceMemory : public std::bad_alloc {
public:
  explicit OutOfDeviceMemory(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

private:
  std::runtime_error message_; ///< Unlike a string, it is copied without throwing.
};

/// A block of a device's own memory.
class DeviceMemory {
public:
  virtual ~DeviceMemory() = default;
  [[nodiscard]] virtual std::uintptr_t address() const = 0;
  virtual void upload(std::size_t offset, std::span<const std::byte> bytes) = 0;
  virtual void download(std::size_t offset, std::span<std::byte> bytes) = 0;
};

struct ValueArgument {
  std::span<const std::byte> bytes;
};
struct BufferArgument {
  std::uintptr_t address = 0; ///< As the device sees it; 0 for a null buffer.
  std::size_t size = 0;
};
struct LocalArgument {
  std::size_t size = 0;
};
using Argument = std::variant<ValueArgument, BufferArgument, LocalArgument>;

/// A valid, non-empty range. Unused dimensions have size 1 and offset 0.
struct Range {
  unsigned dimensions = 1;
  Size3 offset{0, 0, 0};
  Size3 global{1, 1, 1};
  std::optional<Size3> local; ///< None if the device is to choose.
};

struct Launch {
  Range range;
  std::span<const Argument> arguments;
  /// One of the device's, to add the kernel to. It may then still be running when `run` returns.
  Stream* stream = nullptr;
};

struct LaunchResult {
  std::string printed; ///< The output of printf.
  /// From a simulated device, which has a clock of its own.
  std::optional<std::chrono::nanoseconds> simulated_time;
};

struct KernelResources {
  std::uint64_t max_group_size = 1;
  std::uint64_t width = 1; ///< Work-items that run together.
  std::uint64_t local_bytes = 0;
  std::uint64_t private_bytes = 0;
};

/// A kernel that one device can run. Any number of threads may use it at once.
class DeviceKernel {
public:
  virtual ~DeviceKernel() = default;
  [[nodiscard]] virtual KernelResources resources() const = 0;

  /// Whether it may change the buffer that it is given for this parameter.
  [[nodiscard]] virtual bool may_write(std::size_t /*parameter*/) const { return true; }

  /// Whether this launch is known to take less time than handing it to another thread would.
  [[nodiscard]] virtual bool is_brief(const Launch& launch) const = 0;

  /// Returns when the kernel has ended. It may wait for a kernel that runs on another thread, as
  /// when a pipe joins them. Throws InputError, InternalError or std::bad_alloc.
  virtual LaunchResult run(const Launch& launch) = 0;
};

struct DeviceBuild {
  bool succeeded = false;
  std::string log;
  std::vector<std::shared_ptr<DeviceKernel>> kernels; ///< In the order of Module::kernels.
};

/// Something that runs kernels. Queues, events and the placing of buffers are the runtime's work.
class Device {
public:
  virtual ~Device() = default;
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;

  virtual DeviceBuild build(std::shared_ptr<const Module> executable) = 0;

  /// Null from a device that shares the host's memory. Throws std::bad_alloc.
  virtual std::unique_ptr<DeviceMemory> allocate(std::size_t /*size*/) { return nullptr; }

  /// Null from a device whose commands run on the host's threads.
  virtual std::unique_ptr<Stream> open_stream() { return nullptr; }

  /// Makes copies to and from this part of the host's memory faster, for as long as the result
  /// lives. Null if the device cannot.
  virtual std::shared_ptr<void> pin(std::span<std::byte> /*bytes*/) { return nullptr; }
};

} // namespace headrace
