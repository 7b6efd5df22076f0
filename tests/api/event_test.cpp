#include "api/fixture.h"

#include <future>

namespace headrace::test {
namespace {

FOR_EACH_DEVICE(Events, OnDevice);

cl_ulong time_of(cl_event event, cl_profiling_info moment) {
  return ask<cl_ulong>(clGetEventProfilingInfo, event, moment);
}

TEST_P(Events, AUserEventHoldsACommandBack) {
  cl_event gate = make_gate();
  cl_event* marker = new_event();
  ok(clEnqueueMarkerWithWaitList(queue, 1, &gate, marker));
  EXPECT_EQ(status_of(*marker), CL_SUBMITTED);
  EXPECT_EQ(ask<cl_command_type>(clGetEventInfo, *marker, CL_EVENT_COMMAND_TYPE),
            CL_COMMAND_MARKER);
  EXPECT_EQ(clSetUserEventStatus(*marker, CL_COMPLETE), CL_INVALID_EVENT);
  EXPECT_EQ(clSetUserEventStatus(gate, CL_RUNNING), CL_INVALID_VALUE);
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  ok(clWaitForEvents(1, marker));
  EXPECT_EQ(status_of(*marker), CL_COMPLETE);
}

TEST_P(Events, AFailedUserEventStopsWhatWaitsForIt) {
  cl_mem buffer = make_buffer({1});
  cl_event gate = make_gate();
  cl_event* written = new_event();
  cl_int two = 2;
  ok(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &two, 1, &gate, written));
  ok(clSetUserEventStatus(gate, -77));
  EXPECT_EQ(clWaitForEvents(1, written), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(status_of(gate), -77);
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &two, 1, &gate, nullptr),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_THAT(read(buffer), ElementsAre(1));
}

TEST_P(Events, ReleasingAnUnsetUserEventDoesNotHangItsQueue) {
  cl_event gate = clCreateUserEvent(context, nullptr);
  cl_event* marker = new_event();
  ok(clEnqueueMarkerWithWaitList(queue, 1, &gate, marker));
  ok(clReleaseEvent(gate));
  ok(clFinish(queue));
  EXPECT_LT(status_of(*marker), 0);
}

TEST_P(Events, AWaitListIsChecked) {
  cl_event gate = make_gate();
  cl_event none = nullptr;
  cl_context other = make(clCreateContext, clReleaseContext, nullptr, 1, &device, nullptr, nullptr);
  cl_event foreign = make(clCreateUserEvent, clReleaseEvent, other);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 0, &gate, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &none, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &foreign, nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clEnqueueWaitForEvents(queue, 1, &none), CL_INVALID_EVENT);
  EXPECT_EQ(clEnqueueMarker(queue, nullptr), CL_INVALID_VALUE);
}

TEST_P(Events, AnOutOfOrderQueuePassesAllButABarrier) {
  queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem buffer = make_buffer({1});
  cl_event gate = make_gate();
  const cl_int two = 2;
  ok(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &two, 1, &gate, nullptr));
  cl_event* marker = new_event();
  ok(clEnqueueMarker(queue, marker));
  EXPECT_THAT(read(buffer), ElementsAre(1));
  EXPECT_EQ(status_of(*marker), CL_SUBMITTED);

  ok(clEnqueueBarrier(queue));
  cl_int late = 0;
  ok(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &late, 0, nullptr, nullptr));
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
  ok(clFinish(queue));
  EXPECT_EQ(late, 2);
}

TEST_P(Events, ACallbackMayAskAboutALaterEvent) {
  struct Question {
    cl_event later = nullptr;
    std::promise<cl_int> answer;
  } question;
  cl_event gate = make_gate();
  cl_event* first = new_event();
  cl_event* second = new_event();
  ok(clEnqueueMarkerWithWaitList(queue, 1, &gate, first));
  ok(clEnqueueMarkerWithWaitList(queue, 0, nullptr, second));
  question.later = *second;
  const auto ask_later = [](cl_event /*event*/, cl_int /*status*/, void* asked) {
    auto& [later, answer] = *static_cast<Question*>(asked);
    answer.set_value(status_of(later));
  };
  ok(clSetEventCallback(*first, CL_COMPLETE, ask_later, &question));
  std::future<cl_int> answer = question.answer.get_future();
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
  ok(clFinish(queue));
  EXPECT_GE(answer.get(), CL_COMPLETE);
}

TEST_P(Events, ACallbackComesEvenIfItsEventAndQueueAreReleased) {
  cl_command_queue mine = clCreateCommandQueue(context, device, 0, nullptr);
  cl_event gate = make_gate();
  cl_event marker = nullptr;
  ok(clEnqueueMarkerWithWaitList(mine, 1, &gate, &marker));
  std::promise<cl_int> seen;
  const auto tell = [](cl_event event, cl_int /*status*/, void* promise) {
    static_cast<std::promise<cl_int>*>(promise)->set_value(status_of(event));
  };
  EXPECT_EQ(clSetEventCallback(marker, CL_QUEUED, tell, &seen), CL_INVALID_VALUE);
  ok(clSetEventCallback(marker, CL_COMPLETE, tell, &seen));
  ok(clReleaseEvent(marker));
  ok(clReleaseCommandQueue(mine));
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(seen.get_future().get(), CL_COMPLETE);
}

TEST_P(Events, OrderKernelsAcrossQueuesAndDevices) {
  cl_kernel step = make_kernel("kernel void k(global uint* p, uint n) { *p = *p * 3 + n; }");
  cl_mem buffer = make_buffer({0});
  const cl_command_queue queues[] = {queue, make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                     make_queue(0, devices.front())};
  std::vector<cl_event*> steps;
  cl_uint expected = 0;
  for (cl_uint n = 0; n < 300; ++n) {
    set_arguments(step, buffer, n);
    cl_event* before = n == 0 ? nullptr : steps.back();
    ok(clEnqueueTask(queues[n * n / 7 % 3], step, before ? 1 : 0, before,
                     steps.emplace_back(new_event())));
    expected = expected * 3 + n;
  }
  ok(clWaitForEvents(1, steps.back()));
  for (const cl_event* each : steps)
    EXPECT_EQ(status_of(*each), CL_COMPLETE);
  EXPECT_THAT(read(buffer), ElementsAre(static_cast<cl_int>(expected)));
}

TEST_P(Events, TimesAscendThroughAQueue) {
  cl_kernel increment = make_kernel(increment_source);
  set_arguments(increment, make_buffer({0, 0, 0}));
  cl_event* first = new_event();
  cl_event* second = new_event();
  ok(launch(increment, 3, first));
  ok(launch(increment, 3, second));
  ok(clFinish(queue));
  std::vector<cl_ulong> times;
  for (cl_uint moment = CL_PROFILING_COMMAND_QUEUED; moment <= CL_PROFILING_COMMAND_COMPLETE;
       ++moment)
    times.push_back(time_of(*first, moment));
  times.push_back(time_of(*second, CL_PROFILING_COMMAND_START));
  EXPECT_TRUE(std::ranges::is_sorted(times)) << testing::PrintToString(times);
  if (device_names[GetParam()] == "remote")
    EXPECT_EQ(times[3] - times[2], 3'000'000'000);
}

TEST_P(Events, TimesNeedACompleteCommandInAProfilingQueue) {
  cl_event gate = make_gate();
  cl_event* waiting = new_event();
  cl_event* untimed = new_event();
  ok(clEnqueueMarkerWithWaitList(queue, 1, &gate, waiting));
  ok(clEnqueueMarker(make_queue(0), untimed));
  ok(clWaitForEvents(1, untimed));
  for (cl_event event : {gate, *waiting, *untimed})
    EXPECT_EQ(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
              CL_PROFILING_INFO_NOT_AVAILABLE);
}

} // namespace
} // namespace headrace::test
