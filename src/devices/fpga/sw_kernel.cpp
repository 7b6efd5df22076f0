#include "devices/fpga/sw_kernel.h"

#include "devices/cpu/pipe_server.h"
#include "support/error.h"

#include <algorithm>
#include <thread>

namespace headrace::fpga_device {
namespace {

/// The pipe accesses of one launch.
class Ends final : public cpu_device::PipeServer {
public:
  Ends(std::string_view kernel, std::span<Pipe* const> pipes, Exchange& exchange)
      : kernel_(kernel), pipes_(pipes), exchange_(exchange), network_(exchange.network) {}

  [[nodiscard]] const std::string& deadlock() const { return self_.verdict; }

private:
  Outcome serve(const CpuPipeAccess& access, void* word) noexcept override {
    Pipe& pipe = **std::ranges::find(pipes_, std::string_view(access.pipe), &Pipe::name);
    PipeNetwork::Lock lock(network_.mutex);
    if (!pipe.allows(access.is_write)) {
      if (!access.blocks) {
        // A kernel that polls would otherwise keep its partner from the core and the lock.
        lock.unlock();
        std::this_thread::yield();
        return Outcome::refused;
      }
      const SourcePosition position{access.file, access.line};
      self_.wait = {kernel_, &pipe, access.is_write, &position};
      block(lock);
      if (!self_.verdict.empty())
        return Outcome::abandon_kernel;
    }

    if (!pipe.allows(!access.is_write))
      network_.changed.notify_all();
    if (access.is_write) {
      pipe.push(word);
    } else {
      pipe.peek(word);
      pipe.pop();
    }
    return Outcome::moved;
  }

  void block(PipeNetwork::Lock& lock) {
    exchange_.blocked.push_back(&self_);
    while (self_.verdict.empty() && !self_.wait.pipe->allows(self_.wait.is_write)) {
      const std::vector<PipeWait> waits = waits_of_all();
      if (waits.empty())
        network_.changed.wait(lock);
      else if (network_.changed.wait_for(lock, network_.patience(waits)) == std::cv_status::timeout)
        end_deadlock();
    }
    std::erase(exchange_.blocked, &self_);
  }

  /// Empty unless no kernel can go on.
  [[nodiscard]] std::vector<PipeWait> waits_of_all() const {
    std::vector<PipeWait> waits;
    for (const Exchange::Blocked* blocked : exchange_.blocked)
      if (blocked->verdict.empty() && !blocked->wait.pipe->allows(blocked->wait.is_write))
        waits.push_back(blocked->wait);
    if (waits.size() < network_.kernels_present())
      waits.clear();
    return waits;
  }

  void end_deadlock() {
    const std::vector<PipeWait> waits = waits_of_all();
    if (waits.empty())
      return;
    const std::string message = network_.declare_deadlock(waits);
    for (Exchange::Blocked* blocked : exchange_.blocked)
      blocked->verdict = message;
    network_.changed.notify_all();
  }

  std::string_view kernel_;
  std::span<Pipe* const> pipes_;
  Exchange& exchange_;
  PipeNetwork& network_;
  Exchange::Blocked self_{};
};

class SwKernel final : public DeviceKernel {
public:
  SwKernel(std::shared_ptr<DeviceKernel> code, const Signature& signature,
           std::shared_ptr<Exchange> exchange)
      : code_(std::move(code)), name_(signature.name),
        requires_group_size_(signature.required_group_size), exchange_(std::move(exchange)) {
    for (const PipeEnd& end : signature.pipes)
      pipes_.push_back(&exchange_->network.attach(name_, end));
  }

  [[nodiscard]] KernelResources resources() const override {
    KernelResources resources = code_->resources();
    if (!requires_group_size_)
      resources.max_group_size = FpgaRequest{}.max_group_size;
    return resources;
  }

  [[nodiscard]] bool is_brief(const Launch& /*launch*/) const override { return false; }

  LaunchResult run(const Launch& launch) override {
    if (pipes_.empty())
      return code_->run(launch);
    const PipeNetwork::Presence presence(exchange_->network, name_);
    Ends ends(name_, pipes_, *exchange_);
    LaunchResult result = code_->run(launch);
    if (!ends.deadlock().empty())
      throw InputError(ends.deadlock());
    return result;
  }

private:
  std::shared_ptr<DeviceKernel> code_;
  std::string name_;
  bool requires_group_size_;
  std::shared_ptr<Exchange> exchange_;
  std::vector<Pipe*> pipes_;
};

} // namespace

std::shared_ptr<DeviceKernel> make_sw_kernel(std::shared_ptr<DeviceKernel> code,
                                             const Signature& signature,
                                             std::shared_ptr<Exchange> exchange) {
  return std::make_shared<SwKernel>(std::move(code), signature, std::move(exchange));
}

} // namespace headrace::fpga_device
