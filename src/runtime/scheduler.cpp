#include "runtime/scheduler.h"

#include <algorithm>
#include <utility>

namespace headrace {
namespace {

/// A callback may submit a command and listen to it with itself. If that ran in place, it would
/// nest without end.
thread_local unsigned callback_depth = 0;

void call_back(const Event::Callback& callback, Status wanted, Status actual) {
  ++callback_depth;
  callback(actual < status::complete ? actual : wanted);
  --callback_depth;
}

std::uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace

void Scheduler::Sleeper::sleep(Lock& lock) {
  alarm.wait(lock, [this] { return called; });
}

void Scheduler::Sleeper::wake() {
  called = true;
  alarm.notify_one();
}

std::shared_ptr<Event> Scheduler::submit(const std::shared_ptr<Queue>& queue, Command command) {
  pause_when_main_thread_exits();
  auto event = std::make_shared<Event>();
  event->work_ = std::move(command.work);
  event->queue_ = queue;
  event->follows_all_ = command.follows_all;
  event->timed_ = command.timed;
  event->observed_ = command.observed;
  if (command.timed)
    event->times_.submitted = now();

  Lock lock = enter();
  place(event, command);
  const bool is_ready = event->unfinished_predecessors_ == 0;
  const bool runs_here = is_ready && queue->admits_host() &&
                         (command.blocking || (command.brief && callback_depth == 0));
  if (runs_here)
    run(lock, *event);
  else if (is_ready)
    make_ready(*event);
  else
    call_watcher();

  if (command.blocking) {
    wait(lock, *event);
  } else if (runs_here) {
    tidy_behind(lock, *event);
  } else if (has_dozer_) {
    dozer_was_trusted_ = true;
    owes_call_.store(true, std::memory_order_relaxed);
    return event;
  }
  call_workers();
  return event;
}

bool Scheduler::end(Event& event, Status outcome) {
  Lock lock = enter();
  if (event.has_ended())
    return false;
  conclude(lock, event, outcome);
  call_workers();
  return true;
}

void Scheduler::listen(Event& event, Status wanted, Event::Callback callback) {
  Lock lock = enter();
  const Status actual = event.status_;
  if (actual > wanted) {
    event.listeners_.push_back({wanted, std::move(callback)});
    if (event.is_issued()) {
      event.queue_->awaited_ = std::max(event.queue_->awaited_, event.ticket_);
      call_watcher();
    }
    return;
  }
  lock.unlock();
  call_back(callback, wanted, actual);
}

void Scheduler::flush() {
  if (paused_ || owes_call_) {
    const Lock lock = enter();
    call_workers();
  }
}

Status Scheduler::poll(Event& event) {
  flush();
  if (!event.has_ended() && event.queue_ && event.queue_->stream()) {
    Lock lock = enter();
    // The host may know that it is done, from a command that followed it in another stream.
    if (event.is_issued() && land(lock, event, false))
      end_landed(lock, event);
    call_workers();
  }
  return event.status_;
}

Status Scheduler::wait(Event& event) {
  if (!event.has_ended()) {
    Lock lock = enter();
    wait(lock, event);
    call_workers();
  }
  return event.status_;
}

bool Scheduler::finish(const std::shared_ptr<Queue>& queue) {
  Lock lock = enter();
  if (!queue->unfinished_.empty()) {
    lock.unlock();
    submit(queue, {.precedes_all = false, .blocking = true});
    lock.lock();
  }
  return !std::exchange(queue->has_unreported_failure_, false);
}

Scheduler::Lock Scheduler::enter() {
  Lock lock(mutex_);
  if (paused_ && !drained_) {
    paused_ = false;
    call_workers();
    call_watcher();
  }
  return lock;
}

void Scheduler::link(Event& before, Event& after, bool needs_success) {
  if (!before.has_ended()) {
    if (order_on_device(before, after, needs_success))
      return;
    if (before.is_issued())
      before.queue_->awaited_ = std::max(before.queue_->awaited_, before.ticket_);
    before.successors_.push_back({&after, needs_success});
    ++after.unfinished_predecessors_;
    return;
  }
  after.earliest_start_ = std::max(after.earliest_start_, before.times_.ended);
  if (needs_success && before.status_ != status::complete)
    after.verdict_ = status::abandoned;
}

void Scheduler::place(const std::shared_ptr<Event>& event, const Command& command) {
  Queue& queue = *event->queue_;
  event->sequence_ = queue.submissions_++;
  event->earliest_start_ = queue.latest_end_;
  event->place_ = queue.unfinished_.insert(queue.unfinished_.end(), event);

  for (const std::shared_ptr<Event>& needed : command.needs)
    link(*needed, *event, true);
  if (command.follows_all) {
    // The last command that followed all others stands for them, so each is passed only once.
    for (auto earlier = event->place_; earlier != queue.unfinished_.begin();) {
      link(**--earlier, *event, false);
      if ((*earlier)->follows_all_)
        break;
    }
  } else if (queue.barrier_) {
    link(*queue.barrier_, *event, false);
  }
  if (command.precedes_all)
    queue.barrier_ = event.get();
}

void Scheduler::make_ready(Event& event) {
  Queue& queue = *event.queue_;
  if (queue.ready_.empty())
    backlog_.push_back(&queue);
  queue.ready_.push_back(&event);
}

Event& Scheduler::take_ready(Queue& queue) {
  Event& event = *queue.ready_.front();
  queue.ready_.pop_front();
  if (queue.ready_.empty())
    std::erase(backlog_, &queue);
  return event;
}

/// It leaves the commands that this one releases for the caller to take or to call workers for.
void Scheduler::run(Lock& lock, Event& event) {
  Queue& queue = *event.queue_;
  ++queue.running_;
  running_.push_back(&event);
  call_workers();
  if (event.verdict_ == status::complete) {
    event.status_.store(status::running, std::memory_order_release);
    announce(lock, event);
  }

  std::unique_ptr<Work> work = queue.stream() ? nullptr : std::move(event.work_);
  lock.unlock();
  Status outcome = status::running;
  if (queue.stream())
    issue(event);
  else
    outcome = perform(event, std::move(work));
  lock.lock();

  --queue.running_;
  std::erase(running_, &event);
  if (drained_ && running_.empty())
    drained_->notify_one();
  if (queue.stream())
    take_off(event);
  else
    retire(lock, event, outcome);
}

void Scheduler::retire(Lock& lock, Event& event, Status outcome) {
  const std::shared_ptr<Event> keep_alive = *event.place_;
  Queue& queue = *event.queue_;
  queue.unfinished_.erase(event.place_);
  if (queue.barrier_ == &event)
    queue.barrier_ = nullptr;
  queue.latest_end_ = std::max(queue.latest_end_, event.times_.ended);
  queue.has_unreported_failure_ |= outcome == status::failed;
  conclude(lock, event, outcome);
}

Status Scheduler::perform(Event& event, std::unique_ptr<Work> work) {
  // Dropped here, since a parameter may outlive the call.
  const std::unique_ptr<Work> owned = std::move(work);
  if (event.verdict_ != status::complete)
    return event.verdict_;
  try {
    const std::uint64_t start = event.timed_ ? now() : 0;
    const SimulatedTime simulated = owned ? owned->run() : std::nullopt;
    if (event.timed_) {
      event.times_.started = std::max(start, event.earliest_start_);
      event.times_.ended = event.times_.started + (simulated ? simulated->count() : now() - start);
    }
    return status::complete;
  } catch (const std::exception& error) {
    owned->report(error.what());
    return status::failed;
  }
}

void Scheduler::conclude(Lock& lock, Event& event, Status outcome) {
  event.status_.store(outcome, std::memory_order_release);
  release_successors(event);
  announce(lock, event);
  wake_waiters(event);
}

/// Those that must wait on, for a command in flight, are linked to it anew.
void Scheduler::release_successors(Event& event) {
  for (const auto& [successor, needs_success] : std::exchange(event.successors_, {})) {
    link(event, *successor, needs_success);
    if (--successor->unfinished_predecessors_ == 0)
      make_ready(*successor);
  }
}

void Scheduler::wake_waiters(const Event& event) {
  for (Sleeper* waiter : waiters_)
    if (waiter->event == &event)
      waiter->wake();
}

void Scheduler::announce(Lock& lock, Event& event) {
  if (event.listeners_.empty())
    return;
  const Status actual = event.status_;
  std::vector<Event::Listener> due;
  for (Event::Listener& listener : std::exchange(event.listeners_, {}))
    (actual <= listener.status ? due : event.listeners_).push_back(std::move(listener));

  lock.unlock();
  for (const Event::Listener& listener : due)
    call_back(listener.callback, listener.status, actual);
  due.clear();
  lock.lock();
}

void Scheduler::wait(Lock& lock, Event& event) {
  // Any other command might take far longer than the one awaited, or wait for this very thread.
  const auto must_end_first = [&](const Event& other) {
    return &other == &event || (event.follows_all_ && other.sequence_ < event.sequence_);
  };
  Queue* queue = event.queue_.get();
  while (!event.has_ended()) {
    if (queue && event.ticket_ > queue->claimed_) {
      call_workers();
      land(lock, event, true);
      continue;
    }
    if (queue && queue->admits_host() && !queue->ready_.empty() &&
        must_end_first(*queue->ready_.front())) {
      run(lock, take_ready(*queue));
      continue;
    }
    call_workers();
    Sleeper self{.event = &event};
    waiters_.push_back(&self);
    self.sleep(lock);
    std::erase(waiters_, &self);
  }
}

} // namespace headrace
