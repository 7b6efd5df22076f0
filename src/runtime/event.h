#pragma once

#include "runtime/stream.h"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// The nodes of the graph of commands. Only the Scheduler changes them, under its lock.

namespace headrace {

/// How far a command has come. It only falls, and is negative after a failure. The numbers are
/// OpenCL's, since the user may end an event with any negative one.
using Status = int;

namespace status {
constexpr Status submitted = 2;
constexpr Status running = 1;
constexpr Status complete = 0;
constexpr Status failed = -5;     ///< Its work threw.
constexpr Status abandoned = -14; ///< It never ran, because an event that it needs failed.
} // namespace status

using SimulatedTime = std::optional<std::chrono::nanoseconds>;

/// What a command does.
class Work {
public:
  virtual ~Work() = default;
  /// Returns how long it took, if that was on a simulated clock. Throws to fail the command.
  /// In a queue with a stream it only adds to that, and is kept until the device has done it all.
  virtual SimulatedTime run() = 0;
  /// Is told why it failed.
  virtual void report(const std::string& /*reason*/) {}
};

/// Nanoseconds of the steady clock.
struct Times {
  std::uint64_t submitted = 0;
  std::uint64_t started = 0;
  std::uint64_t ended = 0;
};

class Queue;

/// A command, or with no queue a point in time that the user controls.
class Event {
public:
  /// Is given the status that it asked for, or that of the failure.
  using Callback = std::function<void(Status)>;

  /// Those of a timed command, once it is complete.
  [[nodiscard]] std::optional<Times> times() const {
    return timed_ && status_ == status::complete ? std::optional(times_) : std::nullopt;
  }

private:
  friend class Scheduler;

  /// Its queue owns an unfinished command. If events owned their successors, dropping one could
  /// recurse down a chain of any length.
  struct Successor {
    Event* event;
    bool needs_success;
  };
  struct Listener {
    Status status;
    Callback callback;
  };

  [[nodiscard]] bool has_ended() const { return status_ <= status::complete; }
  [[nodiscard]] bool is_issued() const { return ticket_ != 0; }

  std::atomic<Status> status_ = status::submitted;
  std::unique_ptr<Work> work_;
  std::shared_ptr<Queue> queue_;
  std::list<std::shared_ptr<Event>>::iterator place_; ///< In the queue's unfinished commands.
  std::uint64_t sequence_ = 0;
  bool follows_all_ = false;

  std::size_t unfinished_predecessors_ = 0;
  std::vector<Successor> successors_;
  Status verdict_ = status::complete; ///< A failure that is known before the command runs.
  std::vector<Listener> listeners_;

  bool timed_ = false;
  Times times_;
  /// A simulated clock may run ahead of the real one, and what follows must not seem to precede.
  std::uint64_t earliest_start_ = 0;

  // For a queue with a stream.
  bool observed_ = false;
  bool is_settled_ = false;  ///< Whether its work is done and destroyed.
  std::uint64_t ticket_ = 0; ///< Counts the commands issued to the stream, from 1.
  std::shared_ptr<Fence> fence_;
  std::vector<std::shared_ptr<Fence>> follows_; ///< In other streams.
};

/// Commands for one device. Each says for itself how it is ordered among the others.
class Queue {
public:
  /// At most `width` threads of the scheduler work for this queue at once.
  explicit Queue(unsigned width, std::unique_ptr<Stream> stream = nullptr)
      : width_(stream ? 1 : width), stream_(std::move(stream)) {}

  /// Null if the threads that run its commands do all of their work.
  [[nodiscard]] Stream* stream() const { return stream_.get(); }

private:
  friend class Scheduler;

  /// A host's thread may exceed the width, but not share a stream.
  [[nodiscard]] bool admits_host() const { return !stream_ || running_ == 0; }
  [[nodiscard]] bool is_awaited() const { return awaited_ > claimed_; }
  [[nodiscard]] std::deque<Event*>::iterator first_unclaimed() {
    return in_flight_.end() - (issued_ - claimed_);
  }

  unsigned width_;
  unsigned running_ = 0;
  std::uint64_t submissions_ = 0;
  std::list<std::shared_ptr<Event>> unfinished_; ///< Oldest first.
  std::deque<Event*> ready_;
  Event* barrier_ = nullptr; ///< The newest unfinished command that all later ones follow.
  std::uint64_t latest_end_ = 0;
  bool has_unreported_failure_ = false;

  std::unique_ptr<Stream> stream_;
  std::deque<Event*> in_flight_; ///< Issued, and yet to end. Oldest first.
  std::uint64_t issued_ = 0;     ///< The last ticket given.
  std::uint64_t claimed_ = 0;    ///< The last that a thread has seen done, and settles.
  std::uint64_t awaited_ = 0;    ///< The last that a callback or a held command waits for.
  std::uint64_t watched_ = 0;    ///< The last claimed when the watcher last looked.
};

} // namespace headrace
