#include "runtime/scheduler.h"
#include "support/threads.h"

#include <algorithm>
#include <cstdlib>
#include <pthread.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace headrace {
namespace {

/// A kernel that never ends must not keep the process from exiting.
constexpr std::chrono::seconds exit_patience{2};

/// The longest that a command waits if its host neither flushes, polls nor waits. A shorter doze
/// would disturb the kernels that run meanwhile.
constexpr std::chrono::microseconds doze{250};

} // namespace

Scheduler& Scheduler::instance() {
  static auto* const scheduler = new Scheduler;
  return *scheduler;
}

Scheduler::Scheduler() {
  pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                 [] { instance().recover_from_fork(); });
}

/// A running kernel may use any static object, the host's or LLVM's. The main thread's own objects
/// are destroyed before all of those, whenever they were made.
void Scheduler::pause_when_main_thread_exits() {
  struct Guard {
    ~Guard() {
      if (gettid() == getpid())
        instance().pause();
    }
  };
  thread_local const Guard guard;
}

/// For an exit from another thread, and for commands that an exit handler submits.
void Scheduler::pause_at_exit() {
  std::atexit([] { instance().pause(); });
}

/// Sees that a thread is on its way for each command that could start now.
void Scheduler::call_workers() {
  if (paused_)
    return;
  owes_call_.store(false, std::memory_order_relaxed);
  std::size_t wanted = 0;
  for (const Queue* queue : backlog_)
    if (queue->running_ < queue->width_)
      wanted += std::min<std::size_t>(queue->ready_.size(), queue->width_ - queue->running_);

  for (; called_workers_ < wanted; ++called_workers_) {
    if (!idle_workers_.empty()) {
      idle_workers_.back()->wake();
      idle_workers_.pop_back();
    } else if (!start_worker()) {
      return; // The commands stay ready, for a busy worker or a waiting thread to take.
    }
  }
}

bool Scheduler::start_worker() try {
  start_thread([this] { serve(); }).detach();
  pause_at_exit();
  return true;
} catch (const std::system_error&) {
  return false;
}

void Scheduler::serve() {
  pthread_setname_np(pthread_self(), "headrace-queue");
  Lock lock(mutex_);
  for (bool was_called = true;;) {
    if (was_called)
      --called_workers_;
    const bool host_does_the_work = was_called || std::exchange(dozer_was_trusted_, false);
    const bool found_work = run_backlog(lock);
    was_called = rest(lock, !found_work && host_does_the_work && !has_dozer_);
  }
}

/// Returns whether it ran anything.
bool Scheduler::run_backlog(Lock& lock) {
  const auto has_room = [](const Queue* queue) { return queue->running_ < queue->width_; };
  for (bool ran = false;; ran = true) {
    const auto queue = std::ranges::find_if(backlog_, has_room);
    if (paused_ || queue == backlog_.end())
      return ran;
    run(lock, take_ready(**queue));
  }
}

/// Returns whether it was called, rather than woke by itself.
bool Scheduler::rest(Lock& lock, bool lightly) {
  Sleeper self;
  idle_workers_.push_back(&self);
  if (!lightly) {
    self.sleep(lock);
    return true;
  }
  has_dozer_ = true;
  if (!self.alarm.wait_for(lock, doze, [&] { return self.called; }))
    std::erase(idle_workers_, &self);
  has_dozer_ = false;
  return self.called;
}

void Scheduler::pause() {
  Lock lock(mutex_);
  if (paused_.exchange(true))
    return;
  std::condition_variable drained;
  drained_ = &drained;
  drained.wait_for(lock, exit_patience,
                   [this] { return running_.empty() && watcher_ != Watcher::looking; });
  drained_ = nullptr;
  // An exit handler of the host's may yet join a thread that is waiting.
  if (!waiters_.empty()) {
    paused_ = false;
    call_workers();
    call_watcher();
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
  // Whatever another thread was settling is settled again, by the next to wait.
  for (const std::shared_ptr<Queue>& queue : flying_)
    queue->claimed_ = queue->issued_ - queue->in_flight_.size();
  watcher_ = Watcher::absent;
  waiters_.clear();
  idle_workers_.clear();
  called_workers_ = 0;
  has_dozer_ = false;
  drained_ = nullptr;
  // Most children only go on to exec, and must not repeat their parent's work meanwhile.
  paused_ = true;
  mutex_.unlock();
}

} // namespace headrace
