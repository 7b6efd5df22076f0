#include "api/opencl/enqueue.h"

#include "api/opencl/arguments.h"
#include "api/opencl/event.h"

namespace headrace::opencl {

Enqueue::Enqueue(cl_command_queue queue, cl_command_type type, EventArguments events)
    : queue_(CommandQueue::from(queue)), type_(type),
      needs_(events_of(optional_list(events.wait_list, events.count, CL_INVALID_EVENT_WAIT_LIST),
                       context(), CL_INVALID_EVENT_WAIT_LIST)),
      result_(events.result) {}

Memory& Enqueue::memory(cl_mem handle) const {
  Memory& named = Memory::from(handle);
  require(&named.context() == &context(), CL_INVALID_CONTEXT);
  return named;
}

void Enqueue::submit_work(Urgency urgency, std::unique_ptr<Work> work) {
  const cl_command_queue_properties flags = queue_.flags();
  const bool in_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  const bool is_barrier = type_ == CL_COMMAND_BARRIER;
  const bool gathers = (is_barrier || type_ == CL_COMMAND_MARKER) && needs_.empty();

  Scheduler& scheduler = Scheduler::instance();
  std::shared_ptr<Event> event =
      scheduler.submit(queue_.queue(), {.work = std::move(work),
                                        .needs = needs_,
                                        .follows_all = in_order || gathers,
                                        .precedes_all = in_order || is_barrier,
                                        .timed = result_ && (flags & CL_QUEUE_PROFILING_ENABLE),
                                        .observed = result_ != nullptr,
                                        .blocking = urgency.blocking,
                                        .brief = urgency.brief});
  if (urgency.blocking) {
    const Status outcome = scheduler.poll(*event);
    require(outcome == status::complete, outcome);
  }
  if (result_)
    *result_ = Ref<EventHandle>::make(queue_, type_, std::move(event)).give();
}

extern "C" {

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* wait_list,
                                   cl_event* event) {
  return guard(
      [&] { Enqueue(queue, CL_COMMAND_MARKER, {count, wait_list, event}).submit_empty(); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count,
                                    const cl_event* wait_list, cl_event* event) {
  return guard(
      [&] { Enqueue(queue, CL_COMMAND_BARRIER, {count, wait_list, event}).submit_empty(); });
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return guard([&] {
    Enqueue marker(queue, CL_COMMAND_MARKER, {.result = event});
    require(event != nullptr, CL_INVALID_VALUE);
    marker.submit_empty();
  });
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
  return clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* events) {
  return guard([&] {
    // This older call has other codes for a bad list.
    const Context& context = CommandQueue::from(queue).context();
    events_of(required_list(events, count), context, CL_INVALID_EVENT);
    Enqueue(queue, CL_COMMAND_BARRIER, {count, events}).submit_empty();
  });
}

} // extern "C"
} // namespace headrace::opencl
