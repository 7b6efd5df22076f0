#include "runtime/scheduler.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <pthread.h>

namespace headrace {
namespace {

/// A kernel that never ends must not keep the process from exiting.
constexpr std::chrono::seconds exit_patience{2};

/// The thread blocks all signals, so that they go to the host's threads, which expect them.
bool start_detached_thread(void* (*body)(void*), void* argument) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  // A fault that is blocked kills the process without running the host's handler.
  for (int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL})
    sigdelset(&all, fault);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread{};
  const bool started = pthread_create(&thread, nullptr, body, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (started) {
    pthread_setname_np(thread, "headrace-queue");
    pthread_detach(thread);
  }
  return started;
}

} // namespace

Scheduler& Scheduler::instance() {
  static auto* const scheduler = new Scheduler;
  return *scheduler;
}

Scheduler::Scheduler() {
  pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                 [] { instance().recover_from_fork(); });
}

void Scheduler::pause_at_exit() {
  std::atexit([] { instance().pause(); });
}

/// Sees that a thread is on its way for each command that could start now.
void Scheduler::call_workers() {
  if (paused_)
    return;
  std::size_t wanted = 0;
  for (const Queue* queue : backlog_)
    if (queue->running_ < queue->width_)
      wanted += std::min<std::size_t>(queue->ready_.size(), queue->width_ - queue->running_);

  const auto body = [](void* scheduler) -> void* {
    static_cast<Scheduler*>(scheduler)->serve();
    return nullptr;
  };
  for (; called_workers_ < wanted; ++called_workers_) {
    if (!idle_workers_.empty()) {
      idle_workers_.back()->wake();
      idle_workers_.pop_back();
    } else if (start_detached_thread(body, this)) {
      pause_at_exit();
    } else {
      return; // The commands stay ready, for a busy worker or a waiting thread to take.
    }
  }
}

void Scheduler::serve() {
  const auto has_room = [](const Queue* queue) { return queue->running_ < queue->width_; };
  Lock lock(mutex_);
  while (true) {
    --called_workers_;
    while (!paused_) {
      const auto queue = std::ranges::find_if(backlog_, has_room);
      if (queue == backlog_.end())
        break;
      run(lock, take_ready(**queue));
    }
    Sleeper self;
    idle_workers_.push_back(&self);
    self.sleep(lock);
  }
}

void Scheduler::pause() {
  Lock lock(mutex_);
  if (paused_.exchange(true))
    return;
  std::condition_variable drained;
  drained_ = &drained;
  drained.wait_for(lock, exit_patience, [this] { return running_.empty(); });
  drained_ = nullptr;
  // An exit handler of the host's may yet join a thread that is waiting.
  if (!waiters_.empty()) {
    paused_ = false;
    call_workers();
  }
}

/// The child has no thread but this one. What the others were running is half done, so it fails.
void Scheduler::recover_from_fork() {
  for (Event* event : running_) {
    --event->queue_->running_;
    event->verdict_ = status::failed;
    make_ready(*event);
  }
  running_.clear();
  waiters_.clear();
  idle_workers_.clear();
  called_workers_ = 0;
  drained_ = nullptr;
  // Most children only go on to exec, and must not repeat their parent's work meanwhile.
  paused_ = true;
  mutex_.unlock();
}

} // namespace headrace
