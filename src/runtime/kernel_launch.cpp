#include "runtime/kernel_launch.h"

namespace headrace {

KernelLaunch::KernelLaunch(Device& device, std::shared_ptr<DeviceKernel> kernel, const Range& range,
                           std::span<const Binding> bindings)
    : device_(&device), kernel_(std::move(kernel)), range_(range) {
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
    buffers_.push_back({arguments_.size() - 1, std::move(buffer), bound->access});
  } else if (std::holds_alternative<NullBinding>(binding)) {
    arguments_.emplace_back(BufferArgument{});
  } else if (const auto* local = std::get_if<LocalArgument>(&binding)) {
    arguments_.emplace_back(*local);
  } else {
    throw UnboundParameter{arguments_.size()};
  }
}

bool KernelLaunch::is_brief() const {
  // On any other device, the buffers may have to move first.
  return device_->info().shares_host_memory && kernel_->is_brief({range_, arguments_});
}

LaunchResult KernelLaunch::run() {
  for (const auto& [parameter, buffer, access] : buffers_)
    std::get<BufferArgument>(arguments_[parameter]).address = buffer->on_device(*device_, access);
  return kernel_->run({range_, arguments_});
}

} // namespace headrace
