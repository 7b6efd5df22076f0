#pragma once

#include "api/opencl/khronos.h"

#include <gmock/gmock.h>

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace headrace::test {

using Ints = std::vector<cl_int>;
using testing::ElementsAre;
using testing::HasSubstr;

/// Ends the test if a call failed.
void ok(cl_int code);

/// The platform of NAME.icd in the build folder. A process gets the one that it first asks for.
cl_platform_id load_platform(const std::string& name = "headrace-test");

/// The answer of a clGet...Info call, as a list.
template <class T, class Query, class... Subject>
std::vector<T> ask_list(Query query, Subject... subject) {
  size_t size = 0;
  ok(query(subject..., 0, nullptr, &size));
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  std::vector<T> items(size / sizeof(T));
  ok(query(subject..., std::span(items).size_bytes(), static_cast<void*>(items.data()), nullptr));
  return items;
}

template <class T, class Query, class... Subject>
T ask(Query query, Subject... subject) {
  const std::vector<T> items = ask_list<T>(query, subject...);
  EXPECT_EQ(items.size(), 1);
  return items.at(0);
}

template <class Query, class... Subject>
std::string ask_text(Query query, Subject... subject) {
  return ask_list<char>(query, subject...).data();
}

/// The code from a call that returns an object, and that must fail.
template <class Create, class... Arguments>
cl_int refusal(Create create, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  EXPECT_EQ(create(arguments..., &code), nullptr);
  return code;
}

/// A context of the CPU and the device that the parameter numbers, with an in-order queue for that.
/// What its functions create is released when the test ends.
class OnDevice : public testing::TestWithParam<unsigned> {
protected:
  OnDevice();
  ~OnDevice() override;
  /// Skips the test if the machine lacks the device.
  void SetUp() override;

  /// Calls `create`, which must succeed.
  template <class Create, class Release, class... Arguments>
  auto make(Create create, Release release, Arguments... arguments) {
    cl_int code = CL_SUCCESS;
    const auto object = create(arguments..., &code);
    ok(code);
    releases_.emplace_back([=] { return release(object); });
    return object;
  }

  cl_command_queue make_queue(cl_command_queue_properties flags, cl_device_id on = nullptr);
  cl_mem make_buffer(Ints content, cl_mem_flags flags = 0);
  cl_mem make_sub_buffer(cl_mem whole, cl_buffer_region region, cl_mem_flags flags = 0);
  cl_event make_gate();
  cl_program make_program(const std::string& source);
  /// Builds a program for all devices, and gives its kernel `k`.
  cl_kernel make_kernel(const std::string& source, const char* options = nullptr);
  cl_kernel kernel_of(cl_program program);
  /// A place for an enqueue call to put its event.
  cl_event* new_event();

  template <class... Values>
  static void set_arguments(cl_kernel kernel, const Values&... values) {
    cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
    (ok(clSetKernelArg(kernel, index++, sizeof values, static_cast<const void*>(&values))), ...);
  }
  cl_int launch(cl_kernel kernel, size_t items, cl_event* event = nullptr);
  Ints read(cl_mem buffer);
  std::string log_of(cl_program program);
  static cl_int status_of(cl_event event);

  std::vector<cl_device_id> devices;
  cl_device_id device;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::vector<std::string> reports; ///< What the context's callback was told.

private:
  std::vector<std::function<cl_int()>> releases_;
  std::deque<cl_event> events_;
};

/// Those of test_devices.cpp, in order.
inline const std::vector<std::string> device_names{"cpu", "remote", "fake_gpu", "gpu"};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define FOR_EACH_DEVICE(Suite, Fixture)                                                            \
  using Suite = Fixture;                                                                           \
  INSTANTIATE_TEST_SUITE_P(Api, Suite, testing::Range<unsigned>(0, device_names.size()),           \
                           [](const auto& test) { return device_names[test.param]; })
// NOLINTEND(bugprone-macro-parentheses)

constexpr const char* increment_source = "kernel void k(global int* p) { p[get_global_id(0)]++; }";

} // namespace headrace::test
