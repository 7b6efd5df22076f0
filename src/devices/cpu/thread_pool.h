#pragma once

#include <atomic>
#include <functional>
#include <sched.h>
#include <vector>

namespace headrace::cpu_device {

/// Threads that help whichever thread has work. They start when they are first needed, and again
/// in the child of a fork.
class ThreadPool {
public:
  /// `threads` counts the one that is helped.
  explicit ThreadPool(unsigned threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] unsigned threads() const { return threads_; }

private:
  friend class Team;
  struct Crew;

  Crew& crew();

  unsigned threads_;
  cpu_set_t affinity_{};
  std::atomic<Crew*> crew_ = nullptr;
};

/// Offers `work(member)` to members 1 to `size - 1`, each of which is always the same thread.
///
/// A member that is busy or slow to wake may never take part, and is not waited for. So the
/// caller, who is member 0, must be able to do all of the work alone. `work` must not throw.
class Team {
public:
  using Work = std::function<void(unsigned member)>;

  Team(ThreadPool& pool, unsigned size, Work work);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  /// Waits for the members that took part.
  ~Team();

  /// Offers the work to the members that were in another team until now.
  void recruit();

private:
  ThreadPool::Crew* crew_;
  Work work_;
  std::vector<bool> enlisted_; ///< For each member but the caller.
  unsigned missing_;
};

} // namespace headrace::cpu_device
