#include "api/opencl/event.h"

#include "api/opencl/arguments.h"
#include "runtime/scheduler.h"

namespace headrace::opencl {

static_assert(status::submitted == CL_SUBMITTED && status::running == CL_RUNNING &&
              status::complete == CL_COMPLETE && status::failed == CL_OUT_OF_RESOURCES &&
              status::abandoned == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);

EventHandle::EventHandle(Context& context)
    : context_(context), type_(CL_COMMAND_USER), event_(std::make_shared<Event>()) {}

EventHandle::EventHandle(CommandQueue& queue, cl_command_type type, std::shared_ptr<Event> event)
    : context_(queue.context()), queue_(queue), type_(type), event_(std::move(event)) {}

EventHandle::~EventHandle() {
  // Nobody can complete it now, so what waits for it fails rather than hang.
  if (type_ == CL_COMMAND_USER)
    Scheduler::instance().end(*event_, status::abandoned);
}

std::vector<std::shared_ptr<Event>> events_of(std::span<const cl_event> handles,
                                              const Context& context, cl_int not_an_event) {
  std::vector<std::shared_ptr<Event>> events;
  events.reserve(handles.size());
  for (cl_event handle : handles) {
    const EventHandle& named = EventHandle::from(handle, not_an_event);
    require(&named.context() == &context, CL_INVALID_CONTEXT);
    events.push_back(named.event());
  }
  return events;
}

namespace {

Info event_info(const EventHandle& event, cl_event_info name) {
  switch (name) {
  case CL_EVENT_COMMAND_QUEUE:
    return info::value<cl_command_queue>(event.queue());
  case CL_EVENT_CONTEXT:
    return info::value<cl_context>(event.context().handle());
  case CL_EVENT_COMMAND_TYPE:
    return info::value<cl_command_type>(event.type());
  case CL_EVENT_COMMAND_EXECUTION_STATUS:
    return info::value<cl_int>(Scheduler::instance().poll(*event.event()));
  case CL_EVENT_REFERENCE_COUNT:
    return info::value<cl_uint>(event.references());
  default:
    fail(CL_INVALID_VALUE);
  }
}

Info profiling_info(const EventHandle& event, cl_profiling_info name) {
  const auto time = [&](std::uint64_t Times::* moment) {
    Scheduler::instance().poll(*event.event());
    const std::optional<Times> times = event.event()->times();
    require(times.has_value(), CL_PROFILING_INFO_NOT_AVAILABLE);
    return info::value<cl_ulong>((*times).*moment);
  };
  switch (name) {
  case CL_PROFILING_COMMAND_QUEUED:
  case CL_PROFILING_COMMAND_SUBMIT:
    return time(&Times::submitted);
  case CL_PROFILING_COMMAND_START:
    return time(&Times::started);
  case CL_PROFILING_COMMAND_END:
  case CL_PROFILING_COMMAND_COMPLETE:
    return time(&Times::ended);
  default:
    fail(CL_INVALID_VALUE);
  }
}

} // namespace

extern "C" {

cl_event clCreateUserEvent(cl_context context, cl_int* error) {
  return guard(error, [&] { return Ref<EventHandle>::make(Context::from(context)).give(); });
}

cl_int clSetUserEventStatus(cl_event event, cl_int outcome) {
  return guard([&] {
    // Another thread may release the event as soon as it sees it end.
    const Ref user(EventHandle::from(event));
    require(user->type() == CL_COMMAND_USER, CL_INVALID_EVENT);
    require(outcome <= CL_COMPLETE, CL_INVALID_VALUE);
    require(Scheduler::instance().end(*user->event(), outcome), CL_INVALID_OPERATION);
  });
}

cl_int clRetainEvent(cl_event event) {
  return guard([&] { EventHandle::from(event).retain(); });
}

cl_int clReleaseEvent(cl_event event) {
  return guard([&] { EventHandle::from(event).release(); });
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return guard([&] {
    const std::span handles = required_list(events, count);
    const Context& context = EventHandle::from(handles.front()).context();
    bool all_succeeded = true;
    for (const std::shared_ptr<Event>& event : events_of(handles, context, CL_INVALID_EVENT))
      all_succeeded &= Scheduler::instance().wait(*event) == status::complete;
    require(all_succeeded, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  });
}

cl_int clSetEventCallback(cl_event event, cl_int wanted,
                          void(CL_CALLBACK* notify)(cl_event, cl_int, void*), void* user_data) {
  return guard([&] {
    const Ref watched(EventHandle::from(event));
    require(notify != nullptr && wanted >= CL_COMPLETE && wanted <= CL_SUBMITTED, CL_INVALID_VALUE);
    Scheduler::instance().listen(*watched->event(), wanted, [=](Status reached) {
      notify(watched.handle(), reached, user_data);
    });
  });
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t capacity, void* value,
                      size_t* size) {
  return guard([&] { reply(event_info(EventHandle::from(event), name), capacity, value, size); });
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity, void* value,
                               size_t* size) {
  return guard(
      [&] { reply(profiling_info(EventHandle::from(event), name), capacity, value, size); });
}

} // extern "C"
} // namespace headrace::opencl
