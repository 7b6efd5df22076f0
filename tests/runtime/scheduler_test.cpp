#include "runtime/scheduler.h"

#include <gmock/gmock.h>

#include <future>
#include <latch>
#include <sys/wait.h>
#include <thread>

namespace headrace::test {
namespace {

using testing::ElementsAre;
using Events = std::vector<std::shared_ptr<Event>>;

class FunctionWork final : public Work {
public:
  FunctionWork(std::function<void()> body, SimulatedTime time)
      : body_(std::move(body)), time_(time) {}
  SimulatedTime run() override {
    body_();
    return time_;
  }

private:
  std::function<void()> body_;
  SimulatedTime time_;
};

std::unique_ptr<Work> work(std::function<void()> body, SimulatedTime time = {}) {
  return std::make_unique<FunctionWork>(std::move(body), time);
}

Command unordered(Command command) {
  command.follows_all = false;
  command.precedes_all = false;
  return command;
}

class Scheduling : public testing::Test {
protected:
  Scheduling() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  std::shared_ptr<Event> submit(Command command) {
    return scheduler.submit(queue, std::move(command));
  }
  std::unique_ptr<Work> note(int mark) {
    return work([=, this] { notes.push_back(mark); });
  }
  void open_gate() { scheduler.end(*gate[0], status::complete); }
  Status poll_to_end(Event& event) {
    while (scheduler.poll(event) > status::complete)
      std::this_thread::yield();
    return scheduler.poll(event);
  }

  Scheduler& scheduler = Scheduler::instance();
  std::shared_ptr<Queue> queue = std::make_shared<Queue>(4);
  Events gate{std::make_shared<Event>()};
  std::vector<int> notes;
};

TEST_F(Scheduling, RunsBriefAndBlockingCommandsOnTheCallingThread) {
  std::vector<std::thread::id> threads;
  const auto record = [&] { threads.push_back(std::this_thread::get_id()); };
  submit({.work = work(record), .brief = true});
  submit({.work = work(record), .blocking = true});
  EXPECT_THAT(threads, ElementsAre(std::this_thread::get_id(), std::this_thread::get_id()));
}

TEST_F(Scheduling, KeepsABriefCommandBehindOthers) {
  submit({.work = note(1), .needs = gate});
  submit({.work = note(2), .brief = true});
  EXPECT_THAT(notes, ElementsAre());
  open_gate();
  EXPECT_TRUE(scheduler.finish(queue));
  EXPECT_THAT(notes, ElementsAre(1, 2));
}

TEST_F(Scheduling, ProceedsWhileTheHostOnlyPolls) {
  submit({.work = note(1)});
  EXPECT_EQ(poll_to_end(*submit({.work = note(2)})), status::complete);
  EXPECT_THAT(notes, ElementsAre(1, 2));
}

TEST_F(Scheduling, ProceedsWhenAHostThatAlwaysWaitedMakesNoFurtherCall) {
  for (int round = 0; round < 50; ++round) {
    for (int i = 0; i < 200; ++i)
      scheduler.wait(*submit({}));
    std::promise<void> ran;
    const auto last = submit({.work = work([&] { ran.set_value(); })});
    ran.get_future().wait();
    ASSERT_EQ(scheduler.wait(*last), status::complete);
  }
}

TEST_F(Scheduling, AWaitingThreadTakesOverAReadyCommand) {
  queue = std::make_shared<Queue>(0); // So that no other thread can take it first.
  const auto event = submit({.work = note(1)});
  submit({.work = note(2)});
  scheduler.wait(*event);
  EXPECT_THAT(notes, ElementsAre(1));
  scheduler.finish(queue);
  EXPECT_THAT(notes, ElementsAre(1, 2));
}

TEST_F(Scheduling, RunsUnorderedCommandsThatWaitForEachOther) {
  std::latch all_running(4);
  for (int i = 0; i < 4; ++i)
    submit(unordered({.work = work([&] { all_running.arrive_and_wait(); })}));
  EXPECT_TRUE(scheduler.finish(queue));
}

TEST_F(Scheduling, OnlyABarrierHoldsUnorderedCommandsBack) {
  submit(unordered({.work = note(1), .needs = gate}));
  const auto marker = submit({.precedes_all = false});
  submit(unordered({.work = note(2), .blocking = true}));
  submit({});
  submit(unordered({.work = note(3), .brief = true}));
  EXPECT_EQ(scheduler.poll(*marker), status::submitted);
  open_gate();
  scheduler.finish(queue);
  EXPECT_THAT(notes, ElementsAre(2, 1, 3));
}

TEST_F(Scheduling, AFailureAbandonsOnlyWhatNeedsIt) {
  const Events thrown{submit({.work = work([] { throw std::bad_alloc(); }), .needs = gate})};
  const auto early = submit({.work = note(1), .needs = thrown});
  submit({.work = note(2)});
  open_gate();
  EXPECT_FALSE(scheduler.finish(queue));
  EXPECT_EQ(scheduler.poll(*thrown[0]), status::failed);
  EXPECT_EQ(scheduler.poll(*early), status::abandoned);
  EXPECT_EQ(scheduler.wait(*submit({.work = note(3), .needs = thrown})), status::abandoned);
  EXPECT_THAT(notes, ElementsAre(2));
  EXPECT_TRUE(scheduler.finish(queue));
}

// Quadratic work would not end, and recursion would overflow the stack.
TEST_F(Scheduling, TakesAVeryLongChain) {
  Events last = gate;
  for (int i = 0; i < 100'000; ++i) {
    last = {submit(unordered({.needs = last}))};
    submit({.precedes_all = false});
  }
  scheduler.end(*gate[0], -1);
  EXPECT_EQ(scheduler.wait(*last[0]), status::abandoned);
  EXPECT_TRUE(scheduler.finish(queue));
}

TEST_F(Scheduling, CallsBackAtEachStatus) {
  const auto event = submit({.work = note(9), .needs = gate});
  std::promise<void> done;
  for (const Status wanted : {status::complete, status::running, status::submitted})
    scheduler.listen(*event, wanted, [&](Status reached) { notes.push_back(reached); });
  scheduler.listen(*event, status::complete, [&](Status) { done.set_value(); });
  open_gate();
  done.get_future().wait();
  EXPECT_THAT(notes, ElementsAre(status::submitted, status::running, 9, status::complete));
}

TEST_F(Scheduling, ACallbackThatSubmitsItselfDoesNotNest) {
  std::promise<void> done;
  int left = 50'000;
  Event::Callback again = [&](Status) {
    if (left-- == 0)
      done.set_value();
    else
      scheduler.listen(*submit({.brief = true}), status::complete, again);
  };
  again(status::complete);
  done.get_future().wait();
  EXPECT_EQ(left, -1);
}

TEST_F(Scheduling, SimulatedTimesAreExactAndInOrderAcrossQueues) {
  constexpr std::chrono::nanoseconds hour = std::chrono::hours(1);
  const Events first{submit({.work = work([] {}, hour), .timed = true})};
  const auto second = submit({.timed = true, .blocking = true});
  const auto elsewhere = scheduler.submit(std::make_shared<Queue>(1),
                                          {.needs = first, .timed = true, .blocking = true});
  const Times times = first[0]->times().value();
  EXPECT_EQ(times.ended - times.started, hour.count());
  EXPECT_GE(second->times()->started, times.ended);
  EXPECT_GE(elsewhere->times()->started, times.ended);
}

TEST_F(Scheduling, KeepsOneQueueInOrderUnderManyThreads) {
  int unguarded = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 5000; ++i)
        submit({.work = work([&] { ++unguarded; }), .blocking = i % 7 == 0, .brief = i % 3 == 0});
    });
  }
  threads.clear();
  scheduler.finish(queue);
  EXPECT_EQ(unguarded, 20'000);
}

TEST_F(Scheduling, AForkedChildFailsWhatWasRunningAndDoesTheRest) {
  std::latch started(1);
  std::latch released(1);
  const auto running = submit({.work = work([&] {
                                 started.count_down();
                                 released.wait();
                               })});
  const auto queued = submit({.work = note(1)});
  started.wait();
  const pid_t child = fork();
  if (child == 0) {
    const bool right = poll_to_end(*queued) == status::complete && notes.size() == 1 &&
                       scheduler.poll(*running) == status::failed &&
                       poll_to_end(*submit({.work = note(2)})) == status::complete;
    _exit(right ? 0 : 1);
  }
  int outcome = -1;
  waitpid(child, &outcome, 0);
  EXPECT_EQ(outcome, 0);
  released.count_down();
  EXPECT_TRUE(scheduler.finish(queue));
}

TEST_F(Scheduling, ExitDestroysNothingUnderARunningCommand) {
  const auto exit_with_work_in_flight = [&] {
    static std::atomic<int> busy = 0;
    static std::atomic<int> begun = 0;
    for (int i = 0; i < 100'000; ++i) {
      submit({.work = work([] {
                ++busy;
                ++begun;
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
                --busy;
              })});
    }
    while (begun == 0)
      std::this_thread::yield();
    std::atexit([] { _exit(busy); });
    std::exit(2);
  };
  EXPECT_EXIT(exit_with_work_in_flight(), testing::ExitedWithCode(0), "");
}

TEST_F(Scheduling, AnExitHandlerMayStillWait) {
  const auto finish_at_exit = [&] {
    static const std::shared_ptr<Queue> late = queue;
    static const Events other{
        scheduler.submit(std::make_shared<Queue>(1), {.work = note(1), .needs = gate})};
    static const std::shared_ptr<Event> opened = gate[0];
    submit({.needs = other});
    std::atexit([] {
      Scheduler::instance().end(*opened, status::complete);
      _exit(Scheduler::instance().finish(late) ? 0 : 1);
    });
    std::exit(2);
  };
  EXPECT_EXIT(finish_at_exit(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace headrace::test
