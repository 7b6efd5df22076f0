#pragma once

#include "runtime/transfer.h"

#include <cstdint>
#include <memory>
#include <span>

namespace headrace {

class Device;

/// Nanoseconds of the steady clock.
struct Interval {
  std::uint64_t started = 0;
  std::uint64_t ended = 0;
};

/// A place in a stream. Each function throws if the device has failed.
class Fence {
public:
  virtual ~Fence() = default;
  [[nodiscard]] virtual bool is_reached() const = 0;
  virtual void wait() const = 0;
  /// When the timed command that it ends ran, by the device's own clock. It must be reached.
  [[nodiscard]] virtual Interval interval() const = 0;
};

enum class Direction { to_device, to_host, within_device };

/// Work that a device does in order, while the host goes on.
///
/// One thread at a time adds a command: `begin`, any operations, and perhaps `fence`. All that an
/// operation refers to must last until it is done. Any thread may call `is_idle` and `finish`.
/// Each function throws if the device has failed.
class Stream {
public:
  virtual ~Stream() = default;
  [[nodiscard]] virtual Device& device() const = 0;

  virtual void begin(bool timed) = 0;
  /// A command's time runs from its first operation on the device, unless it calls this earlier.
  virtual void start_clock() = 0;
  virtual std::shared_ptr<Fence> fence() = 0;

  /// Holds what follows until another stream of this device has reached `fence`.
  virtual void follow(const Fence& fence) = 0;
  /// With host memory that is not pinned, it may wait for the device.
  virtual void copy(Direction direction, std::uintptr_t to, std::uintptr_t from,
                    const Route& route) = 0;
  /// The size of `pattern` is a power of two that divides `address` and `size`.
  virtual void fill(std::uintptr_t address, std::size_t size,
                    std::span<const std::byte> pattern) = 0;

  [[nodiscard]] virtual bool is_idle() const = 0;
  virtual void finish() const = 0;
};

} // namespace headrace
