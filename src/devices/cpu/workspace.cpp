#include "devices/cpu/workspace.h"

#include "devices/cpu/partition.h"
#include "devices/cpu/pipe_server.h"

#include <new>
#include <pthread.h>
#include <ucontext.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace headrace::cpu_device {
namespace {

/// Code that needs more stack than this gets one of its own, as a host's thread may have little.
constexpr std::uint64_t borrowed_stack_limit = 16 << 10;

/// For the library functions that code calls, and for the host's signal handlers.
constexpr std::uint64_t stack_margin = 256 << 10;

/// While it lives: round to nearest, keep subnormals, and trap on nothing.
class StandardFloatMode {
public:
  StandardFloatMode() { change_to(standard); }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() { change_to(hosts_); }

private:
  // <cfenv> would also save and load the x87 unit, which takes longer than a brief launch.
#ifdef __x86_64__
  using Mode = unsigned;
  static constexpr Mode standard = _MM_MASK_MASK;
  static constexpr Mode status_bits = _MM_EXCEPT_MASK;
  static Mode read() { return _mm_getcsr(); }
  static void write(Mode mode) { _mm_setcsr(mode); }
#else
  using Mode = std::uint64_t;
  static constexpr Mode standard = 0;
  static constexpr Mode status_bits = 0;
  static Mode read() { return __builtin_arm_rsr64("fpcr"); }
  static void write(Mode mode) { __builtin_arm_wsr64("fpcr", mode); }
#endif

  static void change_to(Mode mode) {
    if (((read() ^ mode) & ~status_bits) != 0)
      write(mode);
  }

  Mode hosts_ = read();
};

template <class Call>
void call_on_stack(const Mapping& stack, const Call& call) {
  thread_local const Call* pending = nullptr; // makecontext passes only ints.
  pending = &call;
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.data(), .ss_size = stack.size()};
  callee.uc_link = &caller;
  makecontext(&callee, [] { (*pending)(); }, 0);
  swapcontext(&caller, &callee);
}

} // namespace

// A thread_local would be destroyed too early for a host that runs kernels as it exits.
Workspace& Workspace::of_this_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    if (pthread_key_create(&created, [](void* own) { delete static_cast<Workspace*>(own); }) != 0)
      throw std::bad_alloc();
    return created;
  }();
  auto* workspace = static_cast<Workspace*>(pthread_getspecific(key));
  if (!workspace) {
    workspace = new Workspace;
    pthread_setspecific(key, workspace);
  }
  return *workspace;
}

void Workspace::prepare(const Version& version, const CpuLaunch& launch,
                        std::uint64_t local_bytes) {
  const CpuCode& code = version.code;
  const bool needs_many = code.frame_per_tile && code.frame_bytes > 0;
  const std::uint64_t frames = needs_many ? volume(divide_up(launch.local_size, code.tile)) : 1;
  std::uint64_t frame_bytes = 0;
  if (__builtin_mul_overflow(frames, code.frame_bytes, &frame_bytes))
    throw std::bad_alloc();
  frames_.reserve(frame_bytes);
  local_memory_.reserve(local_bytes);
  if (code.stack_bytes > borrowed_stack_limit)
    stack_.reserve(code.stack_bytes + stack_margin);
}

void Workspace::run(const Version& version, const CpuLaunch& launch, const CpuBox& box) {
  const StandardFloatMode mode;
  const auto call = [&] {
    PipeServer::enter(version.loaded.entry(), launch, box, local_memory_.data(), frames_.data());
  };
  if (version.code.stack_bytes > borrowed_stack_limit)
    call_on_stack(stack_, call);
  else
    call();
}

} // namespace headrace::cpu_device
