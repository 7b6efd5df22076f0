#include "runtime/scheduler.h"
#include "support/threads.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace headrace {
namespace {

/// A stream that is never idle still gives back what its commands hold, this many at a time.
constexpr std::uint64_t commands_per_fence = 64;

/// How often the watcher looks at the streams: when a callback or another device's command waits
/// for one, and when only memory does.
constexpr std::chrono::microseconds eager_watch{20};
constexpr std::chrono::microseconds idle_watch{2000};

bool ends_batch(std::uint64_t sequence) {
  return (sequence + 1) % commands_per_fence == 0;
}

} // namespace

/// Has the device itself start `after` when `before` has ended, if it can.
bool Scheduler::order_on_device(const Event& before, Event& after, bool needs_success) {
  const Stream* stream = after.queue_->stream();
  if (!before.is_issued() || !stream)
    return false;
  if (before.queue_ != after.queue_) {
    if (!before.fence_ || &before.queue_->stream()->device() != &stream->device())
      return false;
    after.follows_.push_back(before.fence_);
  }
  if (needs_success && before.verdict_ != status::complete)
    after.verdict_ = status::abandoned;
  return true;
}

void Scheduler::issue(Event& event) {
  Stream& stream = *event.queue_->stream();
  if (event.verdict_ != status::complete)
    return;
  try {
    stream.begin(event.timed_);
    for (const std::shared_ptr<Fence>& fence : std::exchange(event.follows_, {}))
      stream.follow(*fence);
    if (event.work_)
      event.work_->run();
    if (event.observed_ || event.timed_ || ends_batch(event.sequence_))
      event.fence_ = stream.fence();
  } catch (const std::exception& error) {
    event.verdict_ = status::failed;
    if (event.work_)
      event.work_->report(error.what());
  }
}

void Scheduler::take_off(Event& event) {
  Queue& queue = *event.queue_;
  if (queue.in_flight_.empty())
    flying_.push_back(event.queue_);
  queue.in_flight_.push_back(&event);
  event.ticket_ = ++queue.issued_;
  if (!event.listeners_.empty())
    queue.awaited_ = event.ticket_;
  release_successors(event);
  wake_waiters(event);
  call_watcher();
}

/// Ends `last` and the commands before it, unless the device has yet to finish them and
/// `may_block` is false. Another thread may still be ending some when it returns true.
bool Scheduler::land(Lock& lock, const Event& last, bool may_block) {
  const std::shared_ptr<Queue> queue = last.queue_;
  const std::shared_ptr<Fence> fence = last.fence_;
  const std::uint64_t ticket = last.ticket_;
  if (ticket <= queue->claimed_)
    return true;

  lock.unlock();
  bool is_done = true;
  std::optional<std::string> fault;
  try {
    if (may_block)
      fence ? fence->wait() : queue->stream()->finish();
    else
      is_done = fence ? fence->is_reached() : queue->stream()->is_idle();
  } catch (const std::exception& error) {
    fault = error.what();
  }
  lock.lock();
  if (is_done && ticket > queue->claimed_)
    settle(lock, *queue, ticket, std::move(fault));
  return is_done;
}

/// Several threads may each settle a run of commands, but these end in their order.
void Scheduler::settle(Lock& lock, Queue& queue, std::uint64_t ticket,
                       std::optional<std::string> fault) {
  const auto unclaimed = queue.first_unclaimed();
  const std::vector<Event*> claimed(unclaimed, unclaimed + (ticket - queue.claimed_));
  queue.claimed_ = ticket;

  lock.unlock();
  bool is_reported = false;
  for (Event* event : claimed) {
    try {
      if (!fault && event->timed_ && event->fence_) {
        const Interval interval = event->fence_->interval();
        event->times_.started = interval.started;
        event->times_.ended = interval.ended;
      }
    } catch (const std::exception& error) {
      fault = error.what();
    }
    const std::unique_ptr<Work> work = std::move(event->work_);
    if (fault && work && !std::exchange(is_reported, true))
      work->report(*fault);
  }
  lock.lock();

  for (Event* event : claimed) {
    event->is_settled_ = true;
    if (fault)
      event->verdict_ = status::failed;
  }
  retire_settled(lock, queue);
}

/// The thread that settles `event` may be held up in a callback, or be this very one. So it is
/// given only a moment, and the event is then retired here if it can be.
void Scheduler::end_landed(Lock& lock, Event& event) {
  const std::shared_ptr<Queue> queue = event.queue_;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(10);
  for (;;) {
    retire_settled(lock, *queue);
    if (event.has_ended() || std::chrono::steady_clock::now() > deadline)
      return;
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
}

void Scheduler::retire_settled(Lock& lock, Queue& queue) {
  while (!queue.in_flight_.empty() && queue.in_flight_.front()->is_settled_) {
    Event& event = *queue.in_flight_.front();
    queue.in_flight_.pop_front();
    if (queue.in_flight_.empty())
      std::erase(flying_, event.queue_);
    if (event.timed_) {
      // The device's clock is only roughly set by the host's.
      Times& times = event.times_;
      const std::uint64_t start =
          std::max({times.started, times.submitted, event.earliest_start_, queue.latest_end_});
      times.ended += start - std::exchange(times.started, start);
    }
    retire(lock, event, event.verdict_);
  }
}

/// A host that launches without pause reuses its own memory this way, while that is in its cache,
/// and the watcher has no need to contend with it. Callbacks are left to other threads.
void Scheduler::tidy_behind(Lock& lock, const Event& issued) {
  Queue& queue = *issued.queue_;
  if (queue.stream() && ends_batch(issued.sequence_) && !queue.is_awaited())
    land_what_is_done(lock, queue);
}

bool Scheduler::has_awaited_flight() const {
  return std::ranges::any_of(flying_, &Queue::is_awaited);
}

void Scheduler::call_watcher() try {
  if (flying_.empty() || paused_)
    return;
  if (watcher_ == Watcher::absent) {
    start_thread([this] { watch(); }).detach();
    watcher_ = Watcher::called;
    pause_at_exit();
  } else if (watcher_ == Watcher::asleep || (watcher_ == Watcher::idle && has_awaited_flight())) {
    watcher_ = Watcher::called;
    watcher_alarm_->notify_one();
  }
} catch (const std::system_error&) {
  return; // Commands still end when the host waits for them, or polls.
}

void Scheduler::watch() {
  pthread_setname_np(pthread_self(), "headrace-watch");
  std::condition_variable alarm;
  Lock lock(mutex_);
  watcher_alarm_ = &alarm;
  const auto is_called = [this] { return watcher_ == Watcher::called; };
  for (;;) {
    if (flying_.empty() || paused_) {
      watcher_ = Watcher::asleep;
      alarm.wait(lock, is_called);
    }
    // The host has most likely begun to wait by itself, so the first look is not at once.
    const bool is_eager = has_awaited_flight();
    watcher_ = is_eager ? Watcher::eager : Watcher::idle;
    alarm.wait_for(lock, is_eager ? eager_watch : idle_watch, is_called);

    watcher_ = Watcher::looking;
    for (const std::shared_ptr<Queue>& queue : std::vector(flying_)) {
      if (queue->is_awaited() || queue->claimed_ == queue->watched_)
        land_what_is_done(lock, *queue);
      queue->watched_ = queue->claimed_;
    }
    call_workers();
    if (drained_)
      drained_->notify_one();
  }
}

void Scheduler::land_what_is_done(Lock& lock, Queue& queue) {
  while (!paused_ && queue.claimed_ < queue.issued_) {
    const auto next = std::find_if(queue.first_unclaimed(), queue.in_flight_.end() - 1,
                                   [](const Event* event) { return event->fence_ != nullptr; });
    if (!land(lock, **next, false))
      return;
  }
}

} // namespace headrace
