#include "devices/gpu/cuda_driver.h"

#include "runtime/gpu_code.h"
#include "runtime/sizes.h"
#include "support/error.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cmath>
#include <cstring>

namespace headrace::gpu_device {
namespace {

/// The GPU's primary context, which the host's own CUDA code shares.
class Context {
public:
  Context(const cuda::Library& library, int device) : api(library), device_(device) {}

  /// Calls the driver with this context current, and leaves the thread's own as it was.
  template <class Entry, class... Arguments>
  cuda::Result attempt(Entry entry, Arguments... arguments) const noexcept {
    // A card that is full now may have room at the next call. Two threads may both retain it.
    if (!context_) {
      cuda::Context retained = nullptr;
      if (const cuda::Result got = api.retain_context(&retained, device_); got != cuda::success)
        return got;
      context_ = retained;
    }
    if (const cuda::Result pushed = api.push_context(context_); pushed != cuda::success)
      return pushed;
    const cuda::Result result = entry(arguments...);
    cuda::Context popped = nullptr;
    api.pop_context(&popped);
    return result;
  }

  template <class Entry, class... Arguments>
  void call(const char* action, Entry entry, Arguments... arguments) const {
    api.check(attempt(entry, arguments...), action);
  }

  template <class Handle>
  bool query(cuda::Result (*entry)(Handle), Handle handle) const {
    const cuda::Result result = attempt(entry, handle);
    if (result != cuda::not_ready)
      api.check(result, "finish its work");
    return result == cuda::success;
  }

  [[nodiscard]] unsigned attribute(cuda::DeviceAttribute name) const {
    int value = 0;
    api.check(api.device_attribute(&value, name, device_), "describe the GPU");
    return value;
  }

  const cuda::Library api;

private:
  int device_;
  mutable std::atomic<cuda::Context> context_ = nullptr;
};

/// One of the driver's objects. To destroy it fails only after a fault or during the exit, and
/// then nothing is lost.
template <class Handle>
class Owned {
public:
  template <class Create, class... Arguments>
  Owned(const Context& context, cuda::Result (*destroy)(Handle), const char* action, Create create,
        Arguments... arguments)
      : context_(context), destroy_(destroy) {
    context.call(action, create, &handle_, arguments...);
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { context_.attempt(destroy_, handle_); }

  [[nodiscard]] Handle get() const { return handle_; }

private:
  const Context& context_;
  cuda::Result (*destroy_)(Handle);
  Handle handle_ = nullptr;
};

class CudaFunction final : public Function {
public:
  /// The assembler's errors go to `log`.
  CudaFunction(const Context& context, const std::string& ptx, const std::string& entry,
               std::span<char> log)
      : module_(context, context.api.unload_module, "load a kernel", context.api.load_module,
                ptx.c_str(), 2U,
                std::array{cuda::JitOption::error_log, cuda::JitOption::error_log_size}.data(),
                std::array<void*, 2>{log.data(), reinterpret_cast<void*>(log.size())}.data()) {
    const cuda::Library& api = context.api;
    context.call("find a kernel", api.find_function, &handle_, module_.get(), entry.c_str());
    // Without this, a block has only 48 KiB.
    context.call("give a kernel shared memory", api.set_function_attribute, handle_,
                 cuda::FunctionAttribute::most_dynamic_shared_bytes,
                 context.attribute(cuda::DeviceAttribute::most_shared_bytes));
    const auto attribute = [&](cuda::FunctionAttribute name) -> std::uint64_t {
      int value = 0;
      context.call("describe a kernel", api.function_attribute, &value, name, handle_);
      return value;
    };
    needs_ = {attribute(cuda::FunctionAttribute::largest_block),
              attribute(cuda::FunctionAttribute::private_bytes)};
  }

  [[nodiscard]] Needs needs() const override { return needs_; }
  [[nodiscard]] cuda::Function handle() const { return handle_; }

private:
  Owned<cuda::Module> module_;
  cuda::Function handle_ = nullptr;
  Needs needs_;
};

class CudaEvent final : public DriverEvent {
public:
  CudaEvent(const Context& context, bool timed)
      : context_(context),
        event_(context, context.api.destroy_event, "create an event", context.api.create_event,
               timed ? 0 : cuda::event_without_timing) {}

  static cuda::Event handle_of(const DriverEvent& event) {
    return static_cast<const CudaEvent&>(event).event_.get();
  }

  [[nodiscard]] bool is_reached() const override {
    return context_.query(context_.api.query_event, event_.get());
  }

  void wait() const override {
    context_.call("finish its work", context_.api.wait_for_event, event_.get());
  }

  [[nodiscard]] std::chrono::nanoseconds since(const DriverEvent& earlier) const override {
    float milliseconds = 0;
    context_.call("read its clock", context_.api.elapsed_time, &milliseconds, handle_of(earlier),
                  event_.get());
    return std::chrono::nanoseconds(std::llround(milliseconds * 1e6));
  }

private:
  const Context& context_;
  Owned<cuda::Event> event_;
};

class CudaStream final : public DriverStream {
public:
  explicit CudaStream(const Context& context)
      : context_(context), api_(context.api),
        stream_(context, api_.destroy_stream, "create a stream", api_.create_stream,
                cuda::stream_non_blocking),
        largest_pitch_(context.attribute(cuda::DeviceAttribute::largest_pitch)) {}

  void launch(const Function& function, const Grid& grid,
              std::span<const void* const> parameters) override {
    const auto& [blocks, block, shared_bytes] = grid;
    context_.call("launch a kernel", api_.launch,
                  static_cast<const CudaFunction&>(function).handle(), blocks[0], blocks[1],
                  blocks[2], block[0], block[1], block[2], shared_bytes, stream_.get(),
                  parameters.data(), nullptr);
  }

  void copy(Direction direction, std::uintptr_t to, std::uintptr_t from,
            const Route& route) override {
    const auto& [source, target, region] = route;
    if (source.is_dense(region) && target.is_dense(region))
      return copy_row(direction, to + target.offset, from + source.offset, volume(region));
    if (std::max(source.row_pitch, target.row_pitch) <= largest_pitch_) {
      const cuda::BoxCopy box{side(direction == Direction::to_device, from, source),
                              side(direction == Direction::to_host, to, target),
                              {region[0], region[1], region[2]}};
      return context_.call("copy", api_.copy_box, &box, stream_.get());
    }
    for (std::size_t slice = 0; slice < region[2]; ++slice)
      for (std::size_t row = 0; row < region[1]; ++row)
        copy_row(direction, to + target.row_start(row, slice), from + source.row_start(row, slice),
                 region[0]);
  }

  void fill(std::uintptr_t address, std::size_t size, std::span<const std::byte> pattern) override {
    std::uint32_t value = 0;
    std::memcpy(&value, pattern.data(), pattern.size());
    const auto fill_with = [&](auto entry) {
      context_.call("fill", entry, address, value, size / pattern.size(), stream_.get());
    };
    if (pattern.size() == 1)
      fill_with(api_.fill8);
    else if (pattern.size() == 2)
      fill_with(api_.fill16);
    else
      fill_with(api_.fill32);
  }

  std::unique_ptr<DriverEvent> record(bool timed) override {
    auto event = std::make_unique<CudaEvent>(context_, timed);
    context_.call("record an event", api_.record_event, CudaEvent::handle_of(*event),
                  stream_.get());
    return event;
  }

  void follow(const DriverEvent& event) override {
    context_.call("order two streams", api_.follow_event, stream_.get(),
                  CudaEvent::handle_of(event), 0U);
  }

  bool is_idle() override { return context_.query(api_.query_stream, stream_.get()); }
  void finish() override { context_.call("finish its work", api_.wait_for_stream, stream_.get()); }

private:
  static cuda::BoxCopy::Side side(bool is_host, std::uintptr_t base, const BoxLayout& layout) {
    const std::uintptr_t start = base + layout.offset;
    return {.type = is_host ? cuda::MemoryType::host : cuda::MemoryType::device,
            .host = is_host ? reinterpret_cast<void*>(start) : nullptr,
            .device = is_host ? 0 : start,
            .pitch = layout.row_pitch,
            .height = layout.slice_pitch / layout.row_pitch};
  }

  void copy_row(Direction direction, std::uintptr_t to, std::uintptr_t from, std::size_t size) {
    const auto copy_with = [&](auto entry, auto target, auto source) {
      context_.call("copy", entry, target, source, size, stream_.get());
    };
    if (direction == Direction::to_device)
      copy_with(api_.copy_to_device, to, reinterpret_cast<const void*>(from));
    else if (direction == Direction::to_host)
      copy_with(api_.copy_to_host, reinterpret_cast<void*>(to), from);
    else
      copy_with(api_.copy_within_device, to, from);
  }

  const Context& context_;
  const cuda::Library& api_;
  Owned<cuda::Stream> stream_;
  std::size_t largest_pitch_;
};

class CudaDriver final : public Driver {
public:
  CudaDriver(const cuda::Library& api, int device) : context_(api, device) {
    std::array<char, 256> name{};
    api.check(api.device_name(name.data(), name.size(), device), "describe the GPU");
    std::size_t memory_bytes = 0;
    api.check(api.device_memory(&memory_bytes, device), "describe the GPU");
    using enum cuda::DeviceAttribute;
    properties_ = {.name = name.data(),
                   .architecture =
                       context_.attribute(major_version) * 10 + context_.attribute(minor_version),
                   .multiprocessors = context_.attribute(multiprocessors),
                   .clock_mhz = context_.attribute(clock_khz) / 1000,
                   .cache_bytes = context_.attribute(second_level_bytes),
                   .memory_bytes = memory_bytes,
                   .shared_bytes = context_.attribute(most_shared_bytes)};
  }

  [[nodiscard]] const Properties& properties() const override { return properties_; }

  std::unique_ptr<Function> load(const std::string& ptx, const std::string& entry) override {
    std::array<char, 4096> log{};
    try {
      return std::make_unique<CudaFunction>(context_, ptx, entry, log);
    } catch (const InternalError& error) {
      throw InputError(fmt::format("{}\n{}", error.what(), log.data()));
    }
  }

  std::unique_ptr<DriverStream> open_stream() override {
    return std::make_unique<CudaStream>(context_);
  }

  std::uintptr_t allocate(std::size_t size) override {
    cuda::Address address = 0;
    const cuda::Result result = context_.attempt(context_.api.allocate, &address, size);
    if (result != cuda::success)
      context_.api.fail(result, fmt::format("allocate {} bytes", size).c_str());
    return address;
  }

  void free(std::uintptr_t address) noexcept override {
    context_.attempt(context_.api.free, address);
  }

  bool pin(std::span<std::byte> bytes) override {
    return context_.attempt(context_.api.pin, bytes.data(), bytes.size(), 0U) == cuda::success;
  }

  void unpin(std::byte* start) noexcept override { context_.attempt(context_.api.unpin, start); }

private:
  Context context_;
  Properties properties_;
};

} // namespace

std::shared_ptr<Driver> open_cuda_driver(const cuda::Library& library) try {
  library.check(library.init(0), "start");
  int device = 0;
  library.check(library.get_device(&device, 0), "find a GPU");
  auto driver = std::make_shared<CudaDriver>(library, device);
  const Properties& found = driver->properties();
  if (found.architecture < oldest_gpu_architecture)
    throw InputError(
        fmt::format("the {} is older than sm_{}", found.name, oldest_gpu_architecture));
  return driver;
} catch (const std::exception& error) {
  throw InputError(error.what());
}

} // namespace headrace::gpu_device
