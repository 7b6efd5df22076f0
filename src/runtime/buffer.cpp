#include "runtime/buffer.h"

#include "runtime/host_memory.h"

#include <map>
#include <mutex>

namespace headrace {

/// The copies of a whole buffer. Bytes that nobody has written are stale nowhere, so they never
/// move. Those that the host lacks are `newer` on exactly one device.
class Buffer::Storage {
public:
  explicit Storage(const BufferOptions& options)
      : owned_(options.host ? HostMemory() : HostMemory(options.size)),
        host_(options.host ? options.host : owned_.data()), size_(options.size),
        may_move_(options.may_move) {
    if (may_move_ && options.host)
      written_.add({0, size_});
  }

  [[nodiscard]] std::byte* host() const { return host_; }

  void use_on_host(Extent extent, Access access) {
    if (!may_move_)
      return;
    const std::scoped_lock lock(mutex_);
    if (access != Access::overwrite)
      download(extent);
    if (access != Access::read)
      outdate_copies(extent);
  }

  std::uintptr_t use_on(Device& device, Extent extent, Access access, Stream* stream = nullptr) {
    const std::scoped_lock lock(mutex_);
    Copy& copy = copy_on(device);
    if (access != Access::overwrite) {
      // An earlier command may still be writing the host's copy, through a mapping.
      if (stream && !copy.stale.within(extent).empty())
        stream->finish();
      upload(copy, extent);
    }
    // What is newer here is already stale everywhere else.
    if (access != Access::read && !copy.newer.covers(extent)) {
      outdate_copies(extent);
      copy.stale.remove(extent);
      copy.newer.add(extent);
    }
    return copy.memory->address() + extent.begin;
  }

  DeviceMemory& reserve_on(Device& device) {
    const std::scoped_lock lock(mutex_);
    return *copy_on(device).memory;
  }

  bool is_current_on(Device& device, Extent extent) {
    const std::scoped_lock lock(mutex_);
    const auto found = copies_.find(&device);
    return found != copies_.end() && found->second.stale.within(extent).empty();
  }

  void pin_for(Device& device) {
    const std::scoped_lock lock(mutex_);
    if (!pin_ && owned_.has_own_pages())
      pin_ = device.pin({host_, size_});
  }

private:
  struct Copy {
    std::unique_ptr<DeviceMemory> memory;
    Extents stale;
    Extents newer; ///< Than the host's.
  };

  Copy& copy_on(Device& device) {
    auto found = copies_.find(&device);
    if (found == copies_.end())
      found = copies_.emplace(&device, Copy{device.allocate(size_), written_, {}}).first;
    return found->second;
  }

  void download(Extent extent) {
    for (auto& [device, copy] : copies_) {
      for (Extent part : copy.newer.within(extent)) {
        copy.memory->download(part.begin, {host_ + part.begin, part.size()});
        copy.newer.remove(part);
      }
    }
  }

  void upload(Copy& copy, Extent extent) {
    for (Extent part : copy.stale.within(extent)) {
      download(part);
      copy.memory->upload(part.begin, {host_ + part.begin, part.size()});
      copy.stale.remove(part);
    }
  }

  void outdate_copies(Extent extent) {
    written_.add(extent);
    for (auto& [device, copy] : copies_) {
      copy.stale.add(extent);
      copy.newer.remove(extent);
    }
  }

  HostMemory owned_;
  std::byte* host_;
  std::size_t size_;
  bool may_move_;

  std::mutex mutex_;
  Extents written_;
  std::map<Device*, Copy> copies_;
  std::shared_ptr<void> pin_;
};

Buffer::Buffer(const BufferOptions& options)
    : storage_(std::make_shared<Storage>(options)), extent_{0, options.size},
      host_(storage_->host()) {}

Buffer::Buffer(std::shared_ptr<Buffer> whole, Extent part)
    : whole_(std::move(whole)), storage_(whole_->storage_),
      extent_{whole_->extent_.begin + part.begin, whole_->extent_.begin + part.end},
      host_(whole_->host_ + part.begin) {}

std::byte* Buffer::on_host(Extent part, Access access) {
  storage_->use_on_host(in_storage(part), access);
  return host_;
}

std::uintptr_t Buffer::on_device(Device& device, Access access) {
  if (device.info().shares_host_memory)
    return reinterpret_cast<std::uintptr_t>(on_host({0, size()}, access));
  return storage_->use_on(device, extent_, access);
}

std::uintptr_t Buffer::on_stream(Stream& stream, Extent part, Access access) {
  return storage_->use_on(stream.device(), in_storage(part), access, &stream) - part.begin;
}

void Buffer::reserve_on(Device& device) {
  storage_->reserve_on(device);
}

void Buffer::write_on(Device& device, std::span<const std::byte> content) {
  storage_->reserve_on(device).upload(extent_.begin, content);
  storage_->use_on(device, extent_, Access::overwrite);
}

bool Buffer::is_current_on(Device& device, Extent part) const {
  return storage_->is_current_on(device, in_storage(part));
}

void Buffer::pin_for(Device& device) {
  storage_->pin_for(device);
}

} // namespace headrace
