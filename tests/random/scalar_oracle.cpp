#include "random/scalar_oracle.h"

#include "support/files.h"
#include "support/scratch_folder.h"

#include <dlfcn.h>
#include <functional>
#include <memory>
#include <spawn.h>
#include <stdexcept>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

namespace headrace::random_kernels {
namespace {

/// Gives the kernel the host's calling convention.
constexpr std::string_view entry_source = R"(
void entry(global void* generic* b, local uint* scratch, int n, uint m) {
  k(b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], scratch, n, m);
})";
using Entry = void(std::uint32_t**, std::uint32_t*, std::int32_t, std::uint32_t);

struct WorkItem {
  Size3 position; ///< Without the offset.
  ucontext_t context;
  bool has_ended;
  std::array<char, 64 << 10> stack;
};

/// What the kernel's built-in functions see.
struct {
  Size3 offset;
  Size3 local_size;
  std::function<void()> call_kernel;
  WorkItem* item;
  ucontext_t scheduler;
} running;

void compile(const std::string& source, const std::string& library) {
  const auto words = std::to_array<const char*>(
      {HEADRACE_CLANG, "-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-O0", "-w", "-shared",
       "-fPIC", "-fuse-ld=lld", "-include", HEADRACE_ORACLE_PRELUDE, source.c_str(), "-o",
       library.c_str(), nullptr});
  pid_t clang = 0;
  int status = 0;
  if (posix_spawnp(&clang, words[0], nullptr, nullptr, const_cast<char**>(words.data()), environ) ||
      waitpid(clang, &status, 0) != clang || status != 0)
    throw std::runtime_error("Clang cannot compile the kernel");
}

Size3 unflatten(std::uint64_t index, const Size3& size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

void start(WorkItem& item) {
  item.has_ended = false;
  getcontext(&item.context);
  item.context.uc_stack = {.ss_sp = item.stack.data(), .ss_size = item.stack.size()};
  item.context.uc_link = &running.scheduler;
  const auto run = [] {
    running.call_kernel();
    running.item->has_ended = true;
  };
  makecontext(&item.context, run, 0);
}

void run_group(std::vector<WorkItem>& items) {
  for (std::size_t ended = 0; ended < items.size();) {
    for (WorkItem& item : items) {
      running.item = &item;
      swapcontext(&running.scheduler, &item.context);
      ended += item.has_ended ? 1 : 0;
    }
    if (ended != 0 && ended != items.size())
      throw std::runtime_error("only some work-items reach a barrier");
  }
}

} // namespace

Buffers run_scalar(const RandomKernel& kernel) {
  const ScratchFolder folder;
  write_file(folder / "k.cl", kernel.source + std::string(entry_source));
  compile(folder / "k.cl", folder / "k.so");
  const std::unique_ptr<void, int (*)(void*)> library(dlopen((folder / "k.so").c_str(), RTLD_NOW),
                                                      dlclose);
  if (!library)
    throw std::runtime_error(dlerror());
  auto* entry = reinterpret_cast<Entry*>(dlsym(library.get(), "entry"));

  Buffers buffers = kernel.buffers;
  std::array<std::uint32_t*, buffer_count> pointers;
  for (std::size_t i = 0; i < buffer_count; ++i)
    pointers[i] = buffers[kernel.buffer_for(i)].data();
  std::vector<std::uint32_t> scratch(kernel.scratch_bytes / 4);

  const Size3& global = kernel.range.global;
  const Size3 local = kernel.range.local.value_or(Size3{1, 1, 1});
  const Size3 groups{global[0] / local[0], global[1] / local[1], global[2] / local[2]};
  running.offset = kernel.range.offset;
  running.local_size = local;
  running.call_kernel = [&] { entry(pointers.data(), scratch.data(), kernel.n, kernel.m); };

  std::vector<WorkItem> items(local[0] * local[1] * local[2]);
  for (std::uint64_t group = 0; group < groups[0] * groups[1] * groups[2]; ++group) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      for (std::size_t d = 0; d < 3; ++d)
        items[i].position[d] = unflatten(group, groups)[d] * local[d] + unflatten(i, local)[d];
      start(items[i]);
    }
    run_group(items);
  }
  return buffers;
}

#pragma GCC visibility push(default)
extern "C" {
std::size_t oracle_position(unsigned dimension) {
  return running.item->position[dimension];
}
std::size_t oracle_offset(unsigned dimension) {
  return running.offset[dimension];
}
std::size_t oracle_local_size(unsigned dimension) {
  return running.local_size[dimension];
}
void oracle_barrier() {
  swapcontext(&running.item->context, &running.scheduler);
}
}
#pragma GCC visibility pop

} // namespace headrace::random_kernels
