#pragma once

#include "runtime/event.h"

#include <condition_variable>
#include <mutex>
#include <span>

namespace headrace {

struct Command {
  std::unique_ptr<Work> work; ///< Null for a marker.
  /// It starts after these, and is abandoned if one of them fails.
  std::span<const std::shared_ptr<Event>> needs;
  bool follows_all = true;  ///< Whether it starts after all earlier commands of its queue.
  bool precedes_all = true; ///< Whether all later commands of its queue start after it.
  bool timed = false;
  bool observed = false; ///< Whether its event may be polled, listened to or needed.
  bool blocking = false; ///< Whether it must end before submit returns.
  bool brief = false;    ///< Whether it takes less time than waking a thread does.
};

/// Runs commands in an order that their queues and events allow.
///
/// Handing a command to another thread and back costs microseconds, so the host's threads do what
/// they can themselves: a blocking or brief command that has nothing ahead of it runs inside
/// submit, and a thread that waits runs the commands that it is waiting for. The scheduler's own
/// threads run the rest. No thread spins, since a kernel needs every core.
///
/// A host that launches and at once waits would still pay for waking a worker that then finds
/// nothing to do. So a worker that was woken in vain dozes, and looks again by itself shortly
/// after. Meanwhile submit wakes nobody.
///
/// In a queue with a stream, to run a command is only to issue it. It is then in flight, and what
/// follows it on that device may be issued at once. It lands when a thread that waits or polls
/// finds it done, or else the watcher, a thread that looks at the streams from time to time.
///
/// Every operation takes amortised constant time however much is queued, and none recurses.
/// Work and callbacks run, and are destroyed, with no lock held.
class Scheduler {
public:
  /// There is one, since fork and exit concern the whole process. It is never destroyed.
  static Scheduler& instance();

  std::shared_ptr<Event> submit(const std::shared_ptr<Queue>& queue, Command command);

  /// Ends an event that has no queue. Returns false if it had ended already.
  bool end(Event& event, Status outcome);

  /// Calls back once, when the event's status is `wanted` or lower. That may be at once.
  void listen(Event& event, Status wanted, Event::Callback callback);

  /// Has whatever is ready start now, rather than shortly.
  void flush();
  Status poll(Event& event);
  Status wait(Event& event);

  /// Waits for all that the queue holds. Returns false if any work threw since the last call.
  bool finish(const std::shared_ptr<Queue>& queue);

private:
  using Lock = std::unique_lock<std::mutex>;

  /// A sleeping thread: one of the host's that waits for `event`, or one of ours that is idle.
  struct Sleeper {
    const Event* event = nullptr;
    bool called = false;
    std::condition_variable alarm;

    void sleep(Lock& lock);
    void wake();
  };

  enum class Watcher { absent, asleep, called, idle, eager, looking };

  Scheduler();

  Lock enter();
  static void link(Event& before, Event& after, bool needs_success);
  static void place(const std::shared_ptr<Event>& event, const Command& command);
  void make_ready(Event& event);
  Event& take_ready(Queue& queue);
  void run(Lock& lock, Event& event);
  static Status perform(Event& event, std::unique_ptr<Work> work);
  void retire(Lock& lock, Event& event, Status outcome);
  void conclude(Lock& lock, Event& event, Status outcome);
  void release_successors(Event& event);
  void wake_waiters(const Event& event);
  static void announce(Lock& lock, Event& event);
  void wait(Lock& lock, Event& event);

  // Commands in flight are in scheduler_streams.cpp.
  static bool order_on_device(const Event& before, Event& after, bool needs_success);
  static void issue(Event& event);
  void take_off(Event& event);
  bool land(Lock& lock, const Event& last, bool may_block);
  void end_landed(Lock& lock, Event& event);
  void retire_settled(Lock& lock, Queue& queue);
  void settle(Lock& lock, Queue& queue, std::uint64_t ticket, std::optional<std::string> fault);
  void tidy_behind(Lock& lock, const Event& issued);
  [[nodiscard]] bool has_awaited_flight() const;
  void call_watcher();
  void watch();
  void land_what_is_done(Lock& lock, Queue& queue);

  // The scheduler's own threads, and the life of the process, are in scheduler_threads.cpp.
  void call_workers();
  bool start_worker();
  void serve();
  bool run_backlog(Lock& lock);
  bool rest(Lock& lock, bool lightly);
  static void pause_when_main_thread_exits();
  static void pause_at_exit();
  /// Lets the commands that are running end, and starts no more.
  void pause();
  void recover_from_fork();

  std::mutex mutex_;
  std::vector<Queue*> backlog_; ///< The queues that have ready commands.
  std::vector<Event*> running_;
  std::vector<Sleeper*> waiters_;
  std::vector<Sleeper*> idle_workers_;
  std::size_t called_workers_ = 0; ///< Woken or started, and yet to look for a command.
  bool has_dozer_ = false;
  bool dozer_was_trusted_ = false;      ///< Whether submit has woken nobody during this doze.
  std::atomic<bool> owes_call_ = false; ///< Whether a command may be waiting for the dozer.
  /// Set at exit and in the child of a fork, until the host next shows an interest in its commands.
  std::atomic<bool> paused_ = false;
  std::condition_variable* drained_ = nullptr; ///< Where exit waits for running_ to be empty.

  std::vector<std::shared_ptr<Queue>> flying_; ///< The queues that have commands in flight.
  Watcher watcher_ = Watcher::absent;
  std::condition_variable* watcher_alarm_ = nullptr;
};

} // namespace headrace
