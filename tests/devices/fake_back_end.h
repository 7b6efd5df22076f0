#pragma once

#include "devices/cpu/cpu_device.h"

#include <gmock/gmock.h>

#include <mutex>
#include <vector>

namespace headrace::cpu_device {

/// Machine code that jumps to the address in its last 8 bytes, which start as `target`.
inline CodeImage jump_to(std::uintptr_t target) {
#ifdef __x86_64__
  std::string bytes("\xff\x25\x02\x00\x00\x00\x90\x90", 8); // jmp *2(%rip)
#else
  std::string bytes("\x50\x00\x00\x58\x00\x02\x1f\xd6", 8); // ldr x16, .+8; br x16
#endif
  return {.bytes = bytes.append(reinterpret_cast<const char*>(&target), sizeof target)};
}

/// Has the device run C++ functions as the versions of `k(global T* out, global T* in, int n,
/// local T* scratch)`, and keeps the requests that it makes.
class FakeBackEnd : public testing::Test {
protected:
  static CpuCode code_of(CpuEntry* entry) {
    return {.image = jump_to(reinterpret_cast<std::uintptr_t>(entry)),
            .argument_offsets = {0, 8, 16, 24},
            .argument_bytes = 32,
            .writes = {true, false, false, true},
            .sees_groups = false};
  }

  template <class T>
  static T argument(const CpuLaunch* launch, std::size_t index) {
    return *reinterpret_cast<const T*>(launch->arguments + 8 * index);
  }

  DeviceBuild build(std::size_t kernels = 1) {
    Module module{.bitcode = bitcode};
    for (std::size_t i = 0; i < kernels; ++i) {
      module.kernels.push_back({.name = "k" + std::to_string(i),
                                .parameters = {{.kind = ParameterKind::global},
                                               {.kind = ParameterKind::global},
                                               {.scalar = ScalarType::i32, .size = 4},
                                               {.kind = ParameterKind::local}}});
    }
    const auto keep_request = [this](const CpuRequest& request) {
      const std::lock_guard lock(mutex_);
      requests_.push_back(request);
      return generate(request);
    };
    return open(settings, keep_request)->build(std::make_shared<Module>(module));
  }

  /// A kernel whose every version is `code`.
  std::shared_ptr<DeviceKernel> kernel_of(const CpuCode& code) {
    generate = [code](const CpuRequest&) { return CpuResult{.code = code}; };
    return build().kernels.at(0);
  }

  std::vector<CpuRequest> requests() {
    const std::lock_guard lock(mutex_);
    return requests_;
  }

  /// The arguments of a launch.
  struct Call {
    Call(void* out, int n) : n(n) {
      arguments = {BufferArgument{reinterpret_cast<std::uintptr_t>(out), 4}, BufferArgument{},
                   ValueArgument{std::as_bytes(std::span(&this->n, 1))}, LocalArgument{64}};
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    [[nodiscard]] Launch over(const Range& range) const { return {range, arguments}; }

    int n;
    std::vector<Argument> arguments;
  };

  Settings settings{.threads = 3, .specialise = Specialise::never};
  std::string bitcode = "bitcode";
  Generate generate;

private:
  std::mutex mutex_;
  std::vector<CpuRequest> requests_;
};

} // namespace headrace::cpu_device
