#include "devices/cpu/pipe_server.h"

namespace headrace::cpu_device {
namespace {

thread_local PipeServer* server = nullptr;

} // namespace

PipeServer::PipeServer() {
  server = this;
}

PipeServer::~PipeServer() {
  server = nullptr;
}

// Generated code has no tables to unwind it by, and owns nothing that a jump would leak.
void PipeServer::enter(CpuEntry* entry, const CpuLaunch& launch, const CpuBox& box,
                       std::byte* local_memory, std::byte* frames) {
  if (!server)
    return entry(&launch, &box, local_memory, frames);
  if (setjmp(server->exit_) != 0)
    server->is_abandoned_ = true;
  if (!server->is_abandoned_)
    entry(&launch, &box, local_memory, frames);
}

std::uint32_t PipeServer::serve_this_thread(const CpuPipeAccess* access, void* word) {
  const Outcome outcome = server->serve(*access, word);
  if (outcome == Outcome::abandon_kernel)
    std::longjmp(server->exit_, 1);
  return outcome == Outcome::moved ? 1 : 0;
}

} // namespace headrace::cpu_device
