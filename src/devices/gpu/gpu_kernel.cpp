#include "devices/gpu/gpu_kernel.h"

#include "devices/gpu/block_shape.h"
#include "devices/gpu/gpu_stream.h"
#include "runtime/print_buffer.h"
#include "runtime/sizes.h"
#include "support/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory_resource>

namespace headrace::gpu_device {
namespace {

using Count = std::uint64_t; ///< What starts a print buffer.

std::unique_ptr<DeviceMemory> empty_print_buffer(Gpu& gpu) {
  std::unique_ptr<DeviceMemory> buffer = gpu.allocate(print_buffer_bytes);
  std::array<std::byte, sizeof(Count)> start{};
  reset_print_buffer(start);
  buffer->upload(0, start);
  return buffer;
}

std::string read_print_buffer(DeviceMemory& buffer, const Module& module) {
  Count asked = 0;
  buffer.download(0, std::as_writable_bytes(std::span(&asked, 1)));
  std::vector<std::byte> used(sizeof asked + std::min(asked, print_buffer_bytes - sizeof asked));
  buffer.download(0, used);
  return format_print_buffer(used, module.print_strings);
}

} // namespace

/// A launch in the form that the driver reads. It points into the launch that it is made from.
class GpuKernel::BoundLaunch {
public:
  BoundLaunch(const GpuKernel& kernel, const Launch& launch, std::uintptr_t print_buffer)
      : block_(kernel.block_for(launch.range)), shared_bytes_(kernel.general_.local_bytes),
        range_{.global_size = launch.range.global,
               .global_offset = launch.range.offset,
               .group_count = divide_up(launch.range.global, block_),
               .dimensions = launch.range.dimensions,
               .print_buffer = print_buffer} {
    observation.observe(launch, block_, kernel.signature_, kernel.general_.writes);
    parameters_.reserve(launch.arguments.size() + 1);
    for (const Argument& argument : launch.arguments) {
      if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
        parameters_.push_back(&buffer->address);
      } else if (const auto* value = std::get_if<ValueArgument>(&argument)) {
        parameters_.push_back(value->bytes.data());
      } else {
        local_offsets_.reserve(launch.arguments.size());
        shared_bytes_ = divide_up(shared_bytes_, gpu_local_alignment) * gpu_local_alignment;
        parameters_.push_back(&local_offsets_.emplace_back(shared_bytes_));
        shared_bytes_ += std::get<LocalArgument>(argument).size;
      }
    }
    parameters_.push_back(&range_);

    const std::uint64_t limit = kernel.gpu_->driver().properties().shared_bytes;
    if (shared_bytes_ > limit)
      throw InputError(fmt::format("kernel '{}' needs {} bytes of local memory once its arguments "
                                   "are aligned, and the device has {}",
                                   kernel.signature_.name, shared_bytes_, limit));
  }

  /// Adds as many grids as the range needs.
  void add_to(DriverStream& stream, const Function& function) {
    const Size3& count = range_.group_count;
    auto& [x, y, z] = range_.first_group;
    for (z = 0; z < count[2]; z += gpu_grid_limit[2]) {
      for (y = 0; y < count[1]; y += gpu_grid_limit[1]) {
        for (x = 0; x < count[0]; x += gpu_grid_limit[0]) {
          Grid grid{.block = block_, .shared_bytes = shared_bytes_};
          for (std::size_t d = 0; d < count.size(); ++d)
            grid.blocks[d] = std::min(count[d] - range_.first_group[d], gpu_grid_limit[d]);
          stream.launch(function, grid, parameters_);
        }
      }
    }
  }

  Observation observation;

private:
  Size3 block_;
  std::uint64_t shared_bytes_;
  GpuLaunch range_;
  std::array<std::byte, 512> room_; ///< Spares most launches an allocation.
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<std::uint32_t> local_offsets_{&memory_};
  std::pmr::vector<const void*> parameters_{std::pmr::polymorphic_allocator<>(&memory_)};
};

GpuKernel::GpuKernel(std::shared_ptr<Gpu> gpu, std::shared_ptr<const PtxGenerator> generator,
                     const Signature& signature, Specialise specialise)
    : gpu_(std::move(gpu)), generator_(std::move(generator)), signature_(signature),
      general_(generator_->generate(signature, {}, 0, nullptr)) {
  std::unique_ptr<Function> function =
      gpu_->driver().load(std::exchange(general_.ptx, {}), general_.entry);
  const auto [largest_block, private_bytes] = function->needs();
  const std::optional<Size3>& required = signature.required_group_size;
  resources_ = {.max_group_size =
                    required ? std::min(volume(*required), largest_block) : largest_block,
                .width = gpu_warp_size,
                .local_bytes = general_.local_bytes,
                .private_bytes = private_bytes};

  // The host has been told what the general version allows, so every other must allow it too.
  const auto compile = [gpu = gpu_, generator = generator_, &signature, largest_block](
                           const KernelVersion& wanted, const std::atomic<bool>* cancelled) {
    const GpuCode code =
        generator->generate(signature, wanted.assumptions, largest_block, cancelled);
    return Version{wanted, gpu, gpu->driver().load(code.ptx, code.entry)};
  };
  versions_ =
      std::make_shared<Versions<Version>>(compile, assumable_places(signature, true), specialise);
  versions_->add({{}, gpu_, std::move(function)});
}

LaunchResult GpuKernel::run(const Launch& launch) {
  const std::unique_ptr<DeviceMemory> print_buffer =
      general_.prints ? empty_print_buffer(*gpu_) : nullptr;
  BoundLaunch bound(*this, launch, print_buffer ? print_buffer->address() : 0);
  const Version& version = versions_->for_launch(bound.observation);

  DriverStream& stream = launch.stream ? static_cast<GpuStream*>(launch.stream)->for_operation()
                                       : gpu_->spare_stream();
  add_to(stream, bound, version);
  if (print_buffer || !launch.stream)
    stream.finish();
  if (!print_buffer)
    return {};
  return {.printed = read_print_buffer(*print_buffer, generator_->module())};
}

Size3 GpuKernel::block_for(const Range& range) const {
  if (signature_.required_group_size)
    return *signature_.required_group_size;
  // A group that the kernel cannot see is only advice, and part of a warp is bad advice.
  if (range.local && (general_.sees_groups || volume(*range.local) >= gpu_warp_size))
    return *range.local;
  return choose_block(range.global,
                      {.largest = resources_.max_group_size,
                       .divides_range = general_.sees_groups,
                       .multiprocessors = gpu_->driver().properties().multiprocessors});
}

void GpuKernel::add_to(DriverStream& stream, BoundLaunch& launch, const Version& version) {
  const auto add = [&] { launch.add_to(stream, *version.function); };
  if (versions_->wants_times())
    versions_->record(launch.observation, true, version, probe_.around(stream, add));
  else
    add();
}

} // namespace headrace::gpu_device
