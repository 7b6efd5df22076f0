#include "runtime/kernel_launch.h"

#include <algorithm>

namespace headrace {

KernelLaunch::KernelLaunch(Device& device, std::shared_ptr<DeviceKernel> kernel, const Range& range,
                           std::span<const Binding> bindings, Stream* stream)
    : device_(&device), stream_(stream), kernel_(std::move(kernel)), range_(range) {
  std::size_t value_bytes = 0;
  for (const Binding& binding : bindings)
    if (const auto* value = std::get_if<ValueBinding>(&binding))
      value_bytes += value->size();
  values_.reserve(value_bytes);
  buffers_.reserve(bindings.size());
  arguments_.reserve(bindings.size());

  for (const Binding& binding : bindings)
    add(binding);
}

void KernelLaunch::add(const Binding& binding) {
  if (const auto* value = std::get_if<ValueBinding>(&binding)) {
    values_.insert(values_.end(), value->begin(), value->end());
    arguments_.emplace_back(ValueArgument{std::span(values_).last(value->size())});
  } else if (const auto* bound = std::get_if<BufferBinding>(&binding)) {
    std::shared_ptr<Buffer> buffer = bound->buffer.lock();
    if (!buffer)
      throw UnboundParameter{arguments_.size()};
    arguments_.emplace_back(
        BufferArgument{reinterpret_cast<std::uintptr_t>(buffer->host_address()), buffer->size()});
    const std::size_t parameter = arguments_.size() - 1;
    const Access access = kernel_->may_write(parameter) ? bound->access : Access::read;
    buffers_.push_back({parameter, std::move(buffer), access});
  } else if (std::holds_alternative<NullBinding>(binding)) {
    arguments_.emplace_back(BufferArgument{});
  } else if (const auto* local = std::get_if<LocalArgument>(&binding)) {
    arguments_.emplace_back(*local);
  } else {
    throw UnboundParameter{arguments_.size()};
  }
}

void KernelLaunch::reserve_buffers() const {
  if (!device_->info().shares_host_memory)
    for (const HeldBuffer& held : buffers_)
      held.buffer->reserve_on(*device_);
}

bool KernelLaunch::is_brief() const {
  const auto is_there = [this](const HeldBuffer& held) {
    return held.buffer->is_current_on(*device_, {0, held.buffer->size()});
  };
  return (device_->info().shares_host_memory || std::ranges::all_of(buffers_, is_there)) &&
         kernel_->is_brief({range_, arguments_, stream_});
}

LaunchResult KernelLaunch::run() {
  for (const auto& [parameter, buffer, access] : buffers_)
    std::get<BufferArgument>(arguments_[parameter]).address =
        stream_ ? buffer->on_stream(*stream_, {0, buffer->size()}, access)
                : buffer->on_device(*device_, access);
  return kernel_->run({range_, arguments_, stream_});
}

} // namespace headrace
