#include "devices/versions/background.h"

#include "support/threads.h"

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <new>
#include <pthread.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace headrace {
namespace {

/// Its thread lives only while there are jobs.
class Background {
public:
  static Background& instance() {
    static Background* const background = [] {
      auto* created = new Background;
      pthread_atfork([] { instance().before_fork(); }, [] { instance().after_fork(); },
                     [] { new (&instance()) Background(instance().exiting_); });
      return created;
    }();
    return *background;
  }

  void add(BackgroundJob job) try {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || cancelled_)
      return;
    if (!has_thread_)
      start_thread([this] { serve(); }).detach();
    has_thread_ = true;
    jobs_.push_back(std::move(job));
    // Handlers run latest first, and this one must precede those of an LLVM that is loaded by now.
    if (!std::exchange(has_exit_handler_, true))
      std::atexit([] { instance().before_exit(); });
  } catch (const std::system_error&) {
    return;
  }

  void before_exit() {
    std::unique_lock lock(mutex_);
    exiting_ = true;
    drain(lock);
  }

private:
  explicit Background(bool exiting = false) : exiting_(exiting), cancelled_(exiting) {}

  void serve() {
    std::unique_lock lock(mutex_);
    while (!jobs_.empty()) {
      BackgroundJob job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      if (!cancelled_)
        job(cancelled_);
      job = nullptr;
      lock.lock();
    }
    has_thread_ = false;
    idle_.notify_all();
  }

  void drain(std::unique_lock<std::mutex>& lock) {
    cancelled_ = true;
    idle_.wait(lock, [&] { return !has_thread_; });
  }

  /// A child must not inherit a lock that LLVM holds. It starts with a new, empty Background.
  void before_fork() {
    std::unique_lock lock(mutex_);
    ++forks_;
    drain(lock);
  }

  void after_fork() {
    const std::lock_guard lock(mutex_);
    cancelled_ = --forks_ > 0 || exiting_;
  }

  std::mutex mutex_;
  std::condition_variable idle_;
  std::deque<BackgroundJob> jobs_;
  bool has_thread_ = false;
  bool has_exit_handler_ = false;
  unsigned forks_ = 0; ///< Those under way.
  bool exiting_;
  std::atomic<bool> cancelled_;
};

} // namespace

void run_in_background(BackgroundJob job) {
  Background::instance().add(std::move(job));
}

// An atexit handler is not enough: a static object that LLVM first uses during a job is destroyed
// before it runs. The exiting thread's own objects are destroyed before all of those.
void guard_exit() {
  struct Guard {
    Background& background = Background::instance();
    ~Guard() {
      if (gettid() == getpid())
        background.before_exit();
    }
  };
  thread_local const Guard guard;
}

} // namespace headrace
