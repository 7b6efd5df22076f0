#include "gpu/fake_cuda.h"

#include "devices/cpu/cpu_device.h"
#include "devices/gpu/cuda_driver.h"
#include "devices/gpu/gpu_device.h"
#include "runtime/compiler_library.h"
#include "runtime/host_memory.h"
#include "runtime/kernel_launch.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

namespace headrace::gpu_device::cuda {

using Clock = std::chrono::steady_clock;

struct StreamObject {
  std::shared_ptr<std::deque<std::function<void()>>> pending =
      std::make_shared<std::deque<std::function<void()>>>();
};

struct EventObject {
  StreamObject stream;
  std::shared_ptr<std::optional<Clock::time_point>> reached =
      std::make_shared<std::optional<Clock::time_point>>();
};

struct FunctionObject {
  Signature signature;
  LaunchFacts facts;
  bool sees_groups;
  std::shared_ptr<DeviceKernel> kernel;
};

} // namespace headrace::gpu_device::cuda

namespace headrace::test {
namespace {

namespace cuda = gpu_device::cuda;
using cuda::Address;
using cuda::Result;

struct State {
  struct Block {
    HostMemory memory;
    std::size_t size;
  };

  std::mutex mutex; ///< Held from a context's push to its pop.
  std::map<Address, Block, std::greater<>> blocks;
  std::deque<cuda::FunctionObject> functions;
};

State& state() {
  static auto* const only = new State;
  return *only;
}

FakeCuda& fake() {
  return FakeCuda::instance();
}

std::byte* at(Address address) {
  return reinterpret_cast<std::byte*>(address);
}

template <class Void>
Void* at(Void* pointer) {
  return pointer;
}

Result add(cuda::Stream stream, std::function<void()> operation) {
  stream->pending->push_back(std::move(operation));
  return fake().fault;
}

/// Does at most so many of the stream's operations, until it `is_done`.
Result advance(const cuda::StreamObject& stream, std::size_t steps, const auto& is_done) {
  for (; steps > 0 && !is_done(); --steps) {
    stream.pending->front()();
    stream.pending->pop_front();
  }
  if (fake().fault != cuda::success)
    return fake().fault;
  return is_done() ? cuda::success : cuda::not_ready;
}

Result advance(cuda::Stream stream, std::size_t steps) {
  return advance(*stream, steps, [&] { return stream->pending->empty(); });
}

Result advance(const cuda::EventObject& event, std::size_t steps) {
  return advance(event.stream, steps, [&] { return event.reached->has_value(); });
}

/// The real back end's result, but its code only numbers the CPU's version of the kernel.
GpuResult generate(Device& cpu, const GpuRequest& request) {
  GpuResult result = gpu_device::generate_with_llvm(request);
  auto module = std::make_shared<Module>(
      compiler().link({.bitcodes = {std::string(request.bitcode)}}).module);
  std::erase_if(module->kernels,
                [&](const Signature& each) { return each.name != request.kernel; });
  const DeviceBuild built = cpu.build(module);
  if (!result.code || !built.succeeded)
    return {.log = result.log + built.log};
  const std::scoped_lock lock(state().mutex);
  result.code->ptx = std::to_string(state().functions.size());
  state().functions.push_back(
      {module->kernels.at(0), request.facts, result.code->sees_groups, built.kernels.at(0)});
  return result;
}

void run(const cuda::FunctionObject& function, const FakeCuda::Launched& launched,
         const std::vector<ValueBinding>& values) {
  std::vector<Argument> arguments;
  for (const ValueBinding& value : values) {
    const ParameterKind kind = function.signature.parameters[arguments.size()].kind;
    std::uint64_t word = 0;
    std::memcpy(&word, value.data(), std::min(value.size(), sizeof word));
    const auto block = state().blocks.lower_bound(word);
    if (kind == ParameterKind::value)
      arguments.emplace_back(ValueArgument{value});
    else if (kind == ParameterKind::local)
      arguments.emplace_back(LocalArgument{launched.grid.shared_bytes - word});
    else
      arguments.emplace_back(
          BufferArgument{word, word ? block->first + block->second.size - word : 0});
  }
  const GpuLaunch& given = launched.range;
  Range range{static_cast<unsigned>(given.dimensions), given.global_offset, given.global_size, {}};
  if (function.sees_groups)
    range.local = launched.grid.block;
  std::fputs(function.kernel->run({range, arguments}).printed.c_str(), stdout);
}

/// The first grid of a range runs all of it.
Result launch(cuda::Function function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
              unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
              cuda::Stream stream, const void* const* parameters, void** /*extra*/) {
  std::vector<ValueBinding> values;
  for (const Parameter& parameter : function->signature.parameters) {
    const std::size_t pointer_size = parameter.kind == ParameterKind::local ? 4 : 8;
    const auto* start = static_cast<const std::byte*>(*parameters++);
    values.emplace_back(
        start, start + (parameter.kind == ParameterKind::value ? parameter.size : pointer_size));
  }
  const FakeCuda::Launched launched{
      {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes},
      *static_cast<const GpuLaunch*>(*parameters),
      function->facts};
  fake().launches.push_back(launched);
  return add(stream, [=] {
    fake().fault = fake().kernel_result;
    if (fake().runs_kernels && launched.range.first_group == Size3{})
      run(*function, launched, values);
  });
}

Result copy_box(const cuda::BoxCopy* box, cuda::Stream stream) {
  if (std::max(box->from.pitch, box->to.pitch) > FakeCuda::largest_pitch)
    return 1;
  return add(stream, [box = *box] {
    const auto start = [](const cuda::BoxCopy::Side& side) {
      return side.type == cuda::MemoryType::host ? static_cast<std::byte*>(side.host)
                                                 : at(side.device);
    };
    const auto& [from, to, region] = box;
    headrace::copy_box(start(to), {0, to.pitch, to.pitch * to.height}, start(from),
                       {0, from.pitch, from.pitch * from.height},
                       {region[0], region[1], region[2]});
  });
}

template <class To, class From>
Result copy(To to, From from, std::size_t size, cuda::Stream stream) {
  if constexpr (std::is_pointer_v<To>)
    fake().downloaded_bytes += size;
  return add(stream, [=] { std::memcpy(at(to), at(from), size); });
}

template <class Value>
Result fill(Address address, Value value, std::size_t count, cuda::Stream stream) {
  return add(stream, [=] { std::fill_n(reinterpret_cast<Value*>(address), count, value); });
}

Result allocate(Address* address, std::size_t size) {
  if (size > fake().free_bytes)
    return cuda::out_of_memory;
  HostMemory memory(size);
  std::fill_n(memory.data(), size, std::byte{0xDD});
  *address = reinterpret_cast<Address>(memory.data());
  state().blocks.emplace(*address, State::Block{std::move(memory), size});
  return cuda::success;
}

int attribute(cuda::DeviceAttribute name) {
  using enum cuda::DeviceAttribute;
  return std::map<cuda::DeviceAttribute, int>{{largest_pitch, FakeCuda::largest_pitch},
                                              {clock_khz, 1'000'000},
                                              {multiprocessors, 4},
                                              {second_level_bytes, 1 << 20},
                                              {major_version, fake().major_version},
                                              {minor_version, 0},
                                              {most_shared_bytes, FakeCuda::shared_bytes}}
      .at(name);
}

Result load_module(cuda::Module* module, const void* image, unsigned /*count*/,
                   cuda::JitOption* /*options*/, void** values) {
  if (fake().refuses_code) {
    std::snprintf(static_cast<char*>(values[0]), reinterpret_cast<std::size_t>(values[1]),
                  "no room");
    return 218;
  }
  *module = reinterpret_cast<cuda::Module>(
      &state().functions.at(std::stoul(static_cast<const char*>(image))));
  return cuda::success;
}

/// Stores an answer.
template <class Place, class Value>
Result give(Place* place, Value value) {
  *place = value;
  return cuda::success;
}

template <class Object>
Result destroy(Object* object) {
  delete object;
  return cuda::success;
}

} // namespace

FakeCuda& FakeCuda::instance() {
  static auto* const only = new FakeCuda;
  return *only;
}

cuda::Library FakeCuda::library() {
  using namespace cuda;
  return {
      .init = [](unsigned) { return fake().start_result; },
      .describe_error = [](Result, const char** text) { return give(text, "as the test wished"); },
      .get_device = [](int* device, int) { return give(device, 0); },
      .device_name = [](char* name, int,
                        int) { return give(std::ranges::copy("fake", name).out, 0); },
      .device_attribute = [](int* value, DeviceAttribute name,
                             int) { return give(value, attribute(name)); },
      .device_memory = [](std::size_t* bytes, int) { return give(bytes, 1 << 30); },
      .retain_context = [](Context*, int) { return success; },
      .push_context = [](Context) { return state().mutex.lock(), success; },
      .pop_context = [](Context*) { return state().mutex.unlock(), success; },
      .load_module = load_module,
      .unload_module = [](cuda::Module) { return success; },
      .find_function =
          [](Function* function, cuda::Module module, const char*) {
            return give(function, reinterpret_cast<Function>(module));
          },
      .function_attribute =
          [](int* value, FunctionAttribute name, Function) {
            return give(value, name == FunctionAttribute::largest_block ? fake().largest_block : 0);
          },
      .set_function_attribute = [](Function, FunctionAttribute, int) { return success; },
      .launch = launch,
      .allocate = allocate,
      .free = [](Address address) { return state().blocks.erase(address), success; },
      .pin = [](void*, std::size_t, unsigned) { return ++fake().pinned_blocks, success; },
      .unpin = [](void*) { return --fake().pinned_blocks, success; },
      .copy_to_device = copy,
      .copy_to_host = copy,
      .copy_within_device = copy,
      .copy_box = copy_box,
      .fill8 = fill,
      .fill16 = fill,
      .fill32 = fill,
      .create_stream = [](cuda::Stream* stream,
                          unsigned) { return give(stream, new StreamObject); },
      .destroy_stream = destroy,
      .query_stream = [](cuda::Stream stream) { return advance(stream, 1); },
      .wait_for_stream =
          [](cuda::Stream stream) { return ++fake().waits, advance(stream, SIZE_MAX); },
      .follow_event =
          [](cuda::Stream stream, Event event, unsigned) {
            return add(stream, [event = *event] { advance(event, SIZE_MAX); });
          },
      .create_event = [](Event* event, unsigned) { return give(event, new EventObject); },
      .destroy_event = destroy,
      .record_event =
          [](Event event, cuda::Stream stream) {
            event->stream = *stream;
            return add(stream, [reached = event->reached] { *reached = Clock::now(); });
          },
      .query_event = [](Event event) { return advance(*event, 1); },
      .wait_for_event = [](Event event) { return ++fake().waits, advance(*event, SIZE_MAX); },
      .elapsed_time =
          [](float* milliseconds, Event start, Event end) {
            const Clock::duration time = end->reached->value() - start->reached->value();
            return give(milliseconds, std::chrono::duration<float, std::milli>(time).count());
          }};
}

std::shared_ptr<Device> FakeCuda::open_device(const Settings& settings) {
  Settings uncached = settings;
  uncached.cache_size = 0;
  return gpu_device::open(uncached, gpu_device::open_cuda_driver(library()),
                          [cpu = cpu_device::open(settings)](const GpuRequest& request) {
                            return generate(*cpu, request);
                          });
}

} // namespace headrace::test
