#include "devices/cpu/thread_pool.h"

#include "support/threads.h"

#include <chrono>
#include <climits>
#include <cstdint>
#include <linux/futex.h>
#include <memory>
#include <pthread.h>
#include <sys/syscall.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace headrace::cpu_device {
namespace {

using Word = std::atomic<std::uint32_t>;

// std::atomic::wait spins in its own way and shares a table of waiters with the host program.
void sleep_while(const Word& word, std::uint32_t value) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr);
}

void wake_all(const Word& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/// Polls for about as long as the gap between the launches of a loop on the host. It soon starts
/// to yield, in case the thread that it waits for needs this core.
bool spin_until(const auto& is_ready) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  while (!is_ready()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > 200us)
      return false;
    if (waited > 10us)
      sched_yield();
    else
      relax_core();
  }
  return true;
}

/// How a team and a worker meet. Only the moves to `running` and to `done` are the worker's.
struct alignas(128) Mailbox {
  enum State : std::uint32_t { idle, reserved, offered, running, awaited, done };

  Word state = idle;
  const Team::Work* work = nullptr;

  bool move(std::uint32_t from, State to) { return state.compare_exchange_strong(from, to); }

  bool offer(const Team::Work& new_work) {
    if (!move(idle, reserved))
      return false;
    work = &new_work;
    state = offered;
    return true;
  }

  void accept(unsigned member) {
    if (!move(offered, running))
      return;
    (*work)(member);
    if (state.exchange(done) == awaited)
      wake_all(state);
  }

  void close() {
    if (move(offered, idle))
      return;
    if (!spin_until([&] { return state == done; }) && move(running, awaited))
      while (state != done)
        sleep_while(state, awaited);
    state.store(idle, std::memory_order_release);
  }
};

/// Counts the forks that led to this process.
unsigned fork_generation() {
  static std::atomic<unsigned> generation = 0;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { ++generation; });
  return generation.load(std::memory_order_relaxed);
}

} // namespace

/// The workers of one process.
struct ThreadPool::Crew {
  explicit Crew(unsigned workers) : mailboxes(workers) {}

  void serve(unsigned worker) {
    Mailbox& mailbox = mailboxes[worker];
    const auto is_wanted = [&] { return mailbox.state == Mailbox::offered || stopping; };
    while (!stopping) {
      if (!spin_until(is_wanted))
        sleep_until(is_wanted);
      mailbox.accept(worker + 1);
    }
  }

  void sleep_until(const auto& is_wanted) {
    ++sleepers;
    for (std::uint32_t rung = bell; !is_wanted(); rung = bell)
      sleep_while(bell, rung);
    --sleepers;
  }

  /// One system call wakes any number of workers.
  void ring() {
    if (sleepers == 0)
      return;
    ++bell;
    wake_all(bell);
  }

  const unsigned generation = fork_generation();
  std::vector<Mailbox> mailboxes;
  std::vector<std::thread> threads;
  std::atomic<bool> stopping = false;
  Word sleepers = 0;
  Word bell = 0;
};

ThreadPool::ThreadPool(unsigned threads) : threads_(threads) {
  sched_getaffinity(0, sizeof affinity_, &affinity_);
}

ThreadPool::~ThreadPool() {
  Crew* crew = crew_;
  if (!crew || crew->generation != fork_generation())
    return;
  crew->stopping = true;
  crew->ring();
  for (std::thread& thread : crew->threads)
    thread.join();
  delete crew;
}

ThreadPool::Crew& ThreadPool::crew() {
  Crew* current = crew_;
  if (current && current->generation == fork_generation())
    return *current;
  // A parent's crew is abandoned, as its threads do not exist here to be joined.
  auto fresh = std::make_unique<Crew>(threads_ - 1);
  if (!crew_.compare_exchange_strong(current, fresh.get()))
    return *current;
  Crew* crew = fresh.release();
  try {
    for (unsigned worker = 0; worker + 1 < threads_; ++worker) {
      crew->threads.push_back(start_thread([this, crew, worker] {
        // The thread that first needs help may have been pinned to one core.
        sched_setaffinity(0, sizeof affinity_, &affinity_);
        crew->serve(worker);
      }));
    }
  } catch (const std::system_error&) {
    return *crew; // The process may have no more threads. Teams manage with those there are.
  }
  return *crew;
}

Team::Team(ThreadPool& pool, unsigned size, Work work)
    : crew_(size > 1 ? &pool.crew() : nullptr), work_(std::move(work)), enlisted_(size - 1),
      missing_(size - 1) {
  recruit();
}

Team::~Team() {
  for (std::size_t worker = 0; worker < enlisted_.size(); ++worker)
    if (enlisted_[worker])
      crew_->mailboxes[worker].close();
}

void Team::recruit() {
  const unsigned missing = missing_;
  for (std::size_t worker = 0; missing_ > 0 && worker < enlisted_.size(); ++worker) {
    if (!enlisted_[worker] && crew_->mailboxes[worker].offer(work_)) {
      enlisted_[worker] = true;
      --missing_;
    }
  }
  if (missing_ != missing)
    crew_->ring();
}

} // namespace headrace::cpu_device
