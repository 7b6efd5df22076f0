#pragma once

#include "api/opencl/command_queue.h"
#include "api/opencl/memory.h"
#include "runtime/scheduler.h"

namespace headrace::opencl {

/// The last three arguments of every clEnqueue call.
struct EventArguments {
  cl_uint count = 0;
  const cl_event* wait_list = nullptr;
  cl_event* result = nullptr;
};

struct Urgency {
  bool blocking = false;
  bool brief = false; ///< As Command::brief.
};

/// A command on its way into a queue. Constructing it checks the queue and the wait list.
class Enqueue {
public:
  Enqueue(cl_command_queue queue, cl_command_type type, EventArguments events);

  [[nodiscard]] Context& context() const { return queue_.context(); }
  [[nodiscard]] DeviceHandle& device() const { return queue_.device(); }
  /// Null unless the device has streams.
  [[nodiscard]] Stream* stream() const { return queue_.queue()->stream(); }
  /// The object that `handle` names, which must be of the queue's context.
  [[nodiscard]] Memory& memory(cl_mem handle) const;

  /// `body` owns all that it uses. It returns a SimulatedTime or nothing.
  template <class Body>
  void submit(Urgency urgency, Body body) {
    submit_work(urgency, std::make_unique<BodyWork<Body>>(context(), std::move(body)));
  }
  /// For a command that has nothing to do but keep its place in the order.
  void submit_empty() { submit_work({.brief = true}, nullptr); }

private:
  template <class Body>
  class BodyWork final : public Work {
  public:
    BodyWork(Context& context, Body body) : context_(context), body_(std::move(body)) {}

    SimulatedTime run() override {
      if constexpr (std::is_void_v<decltype(body_())>) {
        body_();
        return std::nullopt;
      } else {
        return body_();
      }
    }
    void report(const std::string& reason) override { context_->report(reason); }

  private:
    Ref<Context> context_;
    Body body_;
  };

  void submit_work(Urgency urgency, std::unique_ptr<Work> work);

  CommandQueue& queue_;
  cl_command_type type_;
  std::vector<std::shared_ptr<Event>> needs_;
  cl_event* result_;
};

} // namespace headrace::opencl
