#pragma once

#include "runtime/device.h"
#include "runtime/extents.h"
#include "runtime/farewells.h"

#include <memory>

namespace headrace {

enum class Access {
  read,
  modify,
  overwrite, ///< What the bytes held does not matter.
};

struct BufferOptions {
  std::size_t size = 0;
  /// The buffer's place in the host's memory, with its content. If null, one is allocated.
  std::byte* host = nullptr;
  /// Whether a device with memory of its own may use it. If not, nothing needs tracking.
  bool may_move = false;
};

/// Bytes that the host and devices share, or a part of such.
///
/// A device with its own memory gets a copy. The buffer knows byte by byte which copies are
/// current, so it moves only what is stale, and two devices may write different parts at once.
/// It must not outlive the devices that it has been on.
class Buffer {
public:
  /// Throws std::bad_alloc.
  explicit Buffer(const BufferOptions& options);
  Buffer(std::shared_ptr<Buffer> whole, Extent part);

  [[nodiscard]] std::size_t size() const { return extent_.size(); }
  /// Where it is in the host's memory. The bytes there may be stale.
  [[nodiscard]] std::byte* host_address() const { return host_; }

  /// Readies a part for this use by the host, and returns host_address().
  std::byte* on_host(Extent part, Access access);
  /// Readies all of it for this use by a device, and returns its address there.
  std::uintptr_t on_device(Device& device, Access access);
  /// Readies a part for this use by the stream's next operation, and returns the buffer's address
  /// on its device. If any of it must move first, that waits for the stream.
  std::uintptr_t on_stream(Stream& stream, Extent part, Access access);

  // These are for a device with memory of its own.

  /// Makes room for it there. Throws std::bad_alloc.
  void reserve_on(Device& device);
  /// Replaces all of its content, there. Throws std::bad_alloc.
  void write_on(Device& device, std::span<const std::byte> content);
  /// Whether the device has room for it, and nothing of this part would have to move.
  [[nodiscard]] bool is_current_on(Device& device, Extent part) const;
  /// Pins its place in the host's memory from now on, unless the host chose that place.
  void pin_for(Device& device);

  /// They are called after its memory is given up, and before those of the whole.
  Farewells& farewells() { return farewells_; }

private:
  class Storage;

  [[nodiscard]] Extent in_storage(Extent part) const {
    return {extent_.begin + part.begin, extent_.begin + part.end};
  }

  std::shared_ptr<Buffer> whole_;
  Farewells farewells_;
  std::shared_ptr<Storage> storage_;
  Extent extent_; ///< In the storage.
  std::byte* host_;
};

} // namespace headrace
