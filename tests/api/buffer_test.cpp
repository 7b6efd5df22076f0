#include "api/fixture.h"

#include <cstring>
#include <numeric>

namespace headrace::test {
namespace {

FOR_EACH_DEVICE(Buffers, OnDevice);

Ints counting(std::size_t count) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST_P(Buffers, CreationChecksItsArguments) {
  int host = 0;
  const auto refuse = [&](cl_mem_flags flags, size_t size, void* pointer) {
    return refusal(clCreateBuffer, context, flags, size, pointer);
  };
  EXPECT_EQ(refuse(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(refuse(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &host), CL_INVALID_VALUE);
  EXPECT_EQ(refuse(0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(refuse(0, SIZE_MAX, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(refuse(0, 4, &host), CL_INVALID_HOST_PTR);
  EXPECT_EQ(refuse(CL_MEM_USE_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
}

TEST_P(Buffers, TransfersAndKernelsSeeEachOthersWrites) {
  cl_mem first = make_buffer({0, 0, 0, 0});
  cl_mem second = make_buffer({9, 9, 9, 9});
  cl_kernel increment = make_kernel(increment_source);
  set_arguments(increment, first);
  const cl_int five = 5;
  const cl_int seven = 7;
  ok(launch(increment, 4));
  ok(clEnqueueWriteBuffer(queue, first, CL_FALSE, 4, 4, &five, 0, nullptr, nullptr));
  ok(launch(increment, 4));
  ok(clEnqueueFillBuffer(queue, first, &seven, 4, 8, 4, 0, nullptr, nullptr));
  ok(launch(increment, 4));
  ok(clEnqueueCopyBuffer(queue, first, second, 4, 0, 12, 0, nullptr, nullptr));
  EXPECT_THAT(read(second), ElementsAre(7, 8, 3, 9));
}

TEST_P(Buffers, TransfersCheckTheirBounds) {
  cl_mem buffer = make_buffer(counting(4));
  Ints host(4);
  const auto read_at = [&](size_t offset, size_t size, void* target) {
    return clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, target, 0, nullptr, nullptr);
  };
  EXPECT_EQ(read_at(4, 16, host.data()), CL_INVALID_VALUE);
  EXPECT_EQ(read_at(SIZE_MAX, 2, host.data()), CL_INVALID_VALUE);
  EXPECT_EQ(read_at(0, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(read_at(16, 0, host.data()), CL_SUCCESS);
  const auto fill = [&](size_t width, size_t offset, size_t size) {
    return clEnqueueFillBuffer(queue, buffer, host.data(), width, offset, size, 0, nullptr,
                               nullptr);
  };
  EXPECT_EQ(fill(3, 0, 12), CL_INVALID_VALUE);
  EXPECT_EQ(fill(4, 2, 4), CL_INVALID_VALUE);
  EXPECT_EQ(fill(4, 0, 20), CL_INVALID_VALUE);
  EXPECT_EQ(read(buffer), counting(4));
}

TEST_P(Buffers, FlagsLimitTheHost) {
  cl_int host = 0;
  cl_mem read_only = make_buffer({1}, CL_MEM_HOST_READ_ONLY);
  cl_mem write_only = make_buffer({1}, CL_MEM_HOST_WRITE_ONLY);
  EXPECT_EQ(clEnqueueWriteBuffer(queue, read_only, CL_TRUE, 0, 4, &host, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueReadBuffer(queue, write_only, CL_TRUE, 0, 4, &host, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(refusal(clEnqueueMapBuffer, queue, read_only, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION,
                    0, 4, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_P(Buffers, RectanglesKeepWhatLiesBetweenTheirRows) {
  cl_mem buffer = make_buffer(counting(12));
  cl_kernel increment = make_kernel(increment_source);
  set_arguments(increment, buffer);
  ok(launch(increment, 12));

  const size_t corner[] = {0, 0, 0};
  const size_t inner[] = {4, 1, 0};
  const size_t right[] = {12, 0, 0};
  const size_t square[] = {8, 2, 1};
  const size_t column[] = {4, 3, 1};
  const Ints patch{-1, -2, -3, -4};
  ok(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, inner, corner, square, 16, 0, 0, 0,
                              patch.data(), 0, nullptr, nullptr));
  ok(clEnqueueCopyBufferRect(queue, buffer, buffer, corner, right, column, 16, 0, 16, 0, 0, nullptr,
                             nullptr));
  EXPECT_THAT(read(buffer), ElementsAre(1, 2, 3, 1, 5, -1, -2, 5, 9, -3, -4, 9));

  Ints back(4);
  const auto read_square = [&](const size_t* origin, size_t row_pitch) {
    return clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, corner, square, row_pitch, 0, 0,
                                   0, back.data(), 0, nullptr, nullptr);
  };
  ok(read_square(inner, 16));
  EXPECT_EQ(back, patch);
  const size_t wrapping[] = {0, SIZE_MAX / 16 + 1, 0};
  EXPECT_EQ(read_square(wrapping, 16), CL_INVALID_VALUE);
  EXPECT_EQ(read_square(inner, 4), CL_INVALID_VALUE);
  EXPECT_EQ(read_square(inner, 24), CL_INVALID_VALUE);
}

TEST_P(Buffers, RowsMayBeFarApart) {
  cl_mem buffer = make_buffer(Ints(3000));
  const size_t corner[] = {0, 0, 0};
  const size_t column[] = {4, 2, 1};
  const Ints patch{1, 2};
  ok(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, corner, corner, column, 8000, 0, 0, 0,
                              patch.data(), 0, nullptr, nullptr));
  Ints expected(3000);
  expected[0] = 1;
  expected[2000] = 2;
  EXPECT_TRUE(read(buffer) == expected);
}

TEST_P(Buffers, AFillRepeatsAPatternOfAnySize) {
  for (const Ints& pattern : {counting(32), Ints(32, 0x01020304)}) {
    for (size_t width = 1; width <= 128; width *= 2) {
      Ints expected(256, -1);
      cl_mem buffer = make_buffer(expected);
      ok(clEnqueueFillBuffer(queue, buffer, pattern.data(), width, 128, 5 * width, 0, nullptr,
                             nullptr));
      for (size_t i = 0; i < 5; ++i)
        std::memcpy(reinterpret_cast<char*>(expected.data()) + 128 + i * width, pattern.data(),
                    width);
      EXPECT_TRUE(read(buffer) == expected) << width;
    }
  }
}

TEST_P(Buffers, AMappingMayBeTheTargetOfARead) {
  const Ints content = counting(1 << 18);
  const size_t size = content.size() * sizeof(cl_int);
  context = make(clCreateContext, clReleaseContext, nullptr, 1, &device, nullptr, nullptr);
  queue = make_queue(0);
  cl_mem staging =
      make(clCreateBuffer, clReleaseMemObject, context, CL_MEM_ALLOC_HOST_PTR, size, nullptr);
  cl_mem result = make_buffer(Ints(content.size()));
  void* mapped = clEnqueueMapBuffer(queue, staging, CL_TRUE, CL_MAP_WRITE, 0, size, 0, nullptr,
                                    nullptr, nullptr);
  ok(clEnqueueReadBuffer(queue, make_buffer(content), CL_FALSE, 0, size, mapped, 0, nullptr,
                         nullptr));
  ok(clEnqueueUnmapMemObject(queue, staging, mapped, 0, nullptr, nullptr));
  ok(clEnqueueCopyBuffer(queue, staging, result, 0, 0, size, 0, nullptr, nullptr));
  EXPECT_TRUE(read(result) == content);
}

TEST_P(Buffers, ACopyMayNotOverlapItself) {
  cl_mem whole = make_buffer(counting(96));
  cl_mem low = make_sub_buffer(whole, {0, 256});
  cl_mem high = make_sub_buffer(whole, {128, 256});
  const auto copy = [&](cl_mem from, cl_mem to, size_t to_offset, size_t size) {
    return clEnqueueCopyBuffer(queue, from, to, 0, to_offset, size, 0, nullptr, nullptr);
  };
  EXPECT_EQ(copy(whole, whole, 4, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copy(low, high, 0, 129), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copy(low, high, 0, 128), CL_SUCCESS);
  EXPECT_EQ(read(whole)[33], 1);
}

TEST_P(Buffers, ASubBufferInheritsFlagsAndMayOnlyNarrowThem) {
  cl_mem whole = make_buffer(counting(64), CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY);
  cl_mem part = make_sub_buffer(whole, {128, 8});
  EXPECT_THAT(read(part), ElementsAre(32, 33));
  EXPECT_EQ(ask<cl_mem_flags>(clGetMemObjectInfo, part, CL_MEM_FLAGS),
            CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_COPY_HOST_PTR);
  EXPECT_EQ(ask<cl_mem>(clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT), whole);
  make_sub_buffer(whole, {0, 8}, CL_MEM_HOST_NO_ACCESS);
  make_sub_buffer(make_buffer({0}), {0, 4}, CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY);

  const auto refuse = [&](cl_mem parent, cl_mem_flags flags, cl_buffer_region region) {
    return refusal(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  EXPECT_EQ(refuse(whole, CL_MEM_READ_WRITE, {0, 8}), CL_INVALID_VALUE);
  EXPECT_EQ(refuse(whole, CL_MEM_HOST_WRITE_ONLY, {0, 8}), CL_INVALID_VALUE);
  EXPECT_EQ(refuse(whole, 0, {128, 129}), CL_INVALID_VALUE);
  EXPECT_EQ(refuse(whole, 0, {0, 0}), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(refuse(whole, 0, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(refuse(part, 0, {0, 4}), CL_INVALID_MEM_OBJECT);
}

TEST_P(Buffers, EachDeviceWritesItsOwnSubBuffer) {
  cl_mem whole = make_buffer(Ints(32 * devices.size(), 0));
  cl_kernel increment = make_kernel(increment_source);
  std::vector<cl_event> events;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    queue = make_queue(0, devices[i]);
    set_arguments(increment, make_sub_buffer(whole, {128 * i, 128}));
    cl_event* done = new_event();
    ok(launch(increment, 32, done));
    events.push_back(*done);
  }
  ok(clWaitForEvents(events.size(), events.data()));
  EXPECT_THAT(read(whole), testing::Each(1));
}

TEST_P(Buffers, AMappingOfAHostPointerIsThatPointer) {
  Ints host = counting(4);
  cl_mem buffer =
      make(clCreateBuffer, clReleaseMemObject, context, CL_MEM_USE_HOST_PTR, 16, host.data());
  cl_kernel increment = make_kernel(increment_source);
  set_arguments(increment, buffer);
  ok(launch(increment, 4));
  void* mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4, 8, 0,
                                    nullptr, nullptr, nullptr);
  EXPECT_EQ(mapped, &host[1]);
  EXPECT_EQ(host[2], 3);
  EXPECT_EQ(ask<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
  host[1] = 50;
  ok(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr), CL_INVALID_VALUE);
  ok(launch(increment, 4));
  EXPECT_THAT(read(buffer), ElementsAre(2, 51, 4, 5));
}

TEST_P(Buffers, MigratingToTheHostUpdatesAHostPointer) {
  Ints host{1, 2};
  cl_mem buffer =
      make(clCreateBuffer, clReleaseMemObject, context, CL_MEM_USE_HOST_PTR, 8, host.data());
  cl_kernel increment = make_kernel(increment_source);
  set_arguments(increment, buffer);
  const auto migrate = [&](cl_mem_migration_flags flags) {
    return clEnqueueMigrateMemObjects(queue, 1, &buffer, flags, 0, nullptr, nullptr);
  };
  ok(migrate(0));
  ok(launch(increment, 2));
  ok(migrate(CL_MIGRATE_MEM_OBJECT_HOST));
  ok(clFinish(queue));
  EXPECT_THAT(host, ElementsAre(2, 3));
  EXPECT_EQ(migrate(1 << 5), CL_INVALID_VALUE);
}

TEST_P(Buffers, AReleasedBufferLastsUntilItsCommandsEnd) {
  Ints content{4, 5};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8, content.data(), nullptr);
  bool destroyed = false;
  ok(clSetMemObjectDestructorCallback(
      buffer, [](cl_mem, void* flag) { *static_cast<bool*>(flag) = true; }, &destroyed));
  cl_event gate = make_gate();
  Ints back(2);
  ok(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 8, back.data(), 1, &gate, nullptr));
  ok(clReleaseMemObject(buffer));
  EXPECT_FALSE(destroyed);
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
  ok(clFinish(queue));
  EXPECT_EQ(back, content);
  EXPECT_TRUE(destroyed);
}

} // namespace
} // namespace headrace::test
