#pragma once

#include "api/opencl/command_queue.h"

namespace headrace::opencl {

/// Exists only if the host asked for it. A command needs only the runtime's Event.
class EventHandle : public Handle<EventHandle, cl_event, CL_INVALID_EVENT> {
public:
  /// A user event.
  explicit EventHandle(Context& context);
  EventHandle(CommandQueue& queue, cl_command_type type, std::shared_ptr<Event> event);
  ~EventHandle();

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] cl_command_queue queue() const { return queue_.handle(); }
  [[nodiscard]] cl_command_type type() const { return type_; }
  [[nodiscard]] const std::shared_ptr<Event>& event() const { return event_; }

private:
  Ref<Context> context_;
  Ref<CommandQueue> queue_;
  cl_command_type type_;
  std::shared_ptr<Event> event_;
};

/// The events that `handles` name, which must all be of `context`.
std::vector<std::shared_ptr<Event>> events_of(std::span<const cl_event> handles,
                                              const Context& context, cl_int not_an_event);

} // namespace headrace::opencl
