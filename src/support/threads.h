#pragma once

#include <csignal>
#include <pthread.h>
#include <thread>
#include <utility>

namespace headrace {

/// Starts a thread that takes none of the signals meant for the host program, only those that its
/// own faults raise. Throws std::system_error.
template <class Body>
std::thread start_thread(Body body) {
  struct Mask {
    sigset_t hosts{};
    ~Mask() { pthread_sigmask(SIG_SETMASK, &hosts, nullptr); }
  } mask;
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS})
    sigdelset(&blocked, fault);
  pthread_sigmask(SIG_SETMASK, &blocked, &mask.hosts);
  return std::thread(std::move(body));
}

/// For the body of a loop that waits for another thread.
inline void relax_core() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  asm volatile("yield");
#endif
}

} // namespace headrace
