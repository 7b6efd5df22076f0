#include "devices/fpga/rtl_kernel.h"

#include "devices/cpu/mapping.h"
#include "devices/fpga/verilator.h"
#include "runtime/launch_checks.h"
#include "runtime/print_buffer.h"
#include "runtime/sizes.h"
#include "support/error.h"
#include "support/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace headrace::fpga_device {
namespace {

/// The values of a design's control registers.
class RegisterFile {
public:
  explicit RegisterFile(const FpgaRegisters& map) : words((map.end + 3) / 4) {}

  void set(std::uint32_t offset, std::uint32_t value) { words.at(offset / 4) = value; }
  void set(const FpgaRegisters::Argument& place, std::span<const std::byte> bytes) {
    std::memcpy(&words.at(place.offset / 4), bytes.data(),
                std::min<std::size_t>(bytes.size(), place.bytes));
  }
  void set_buffer(const FpgaRegisters::Argument& place, std::uint64_t address, std::size_t size) {
    set(place, std::as_bytes(std::span(&address, 1)));
    if (place.size_offset)
      set(*place.size_offset, size);
  }

  std::vector<std::uint32_t> words;
};

/// The largest group that divides the range, filling the first dimension first.
Size3 choose_group(const Size3& global, std::uint64_t room) {
  Size3 local{};
  for (std::size_t d = 0; d < local.size(); ++d) {
    local[d] = std::min(room, global[d]);
    while (global[d] % local[d] != 0)
      --local[d];
    room /= local[d];
  }
  return local;
}

void set_range(RegisterFile& registers, const FpgaRegisters& map, const Range& range,
               const Size3& local) {
  if (!is_small(range))
    throw InputError(fmt::format("a range on fpga-rtl must end at or before {} in each dimension",
                                 small_range_limit));
  registers.set(map.dimensions, range.dimensions);
  for (std::size_t d = 0; d < local.size(); ++d) {
    registers.set(map.global_size[d], range.global[d]);
    registers.set(map.global_offset[d], range.offset[d]);
    registers.set(map.local_size[d], local[d]);
    registers.set(map.group_count[d], divide_up(range.global[d], local[d]));
  }
}

void check_size(const Parameter& parameter, std::uint64_t size, std::uint64_t most) {
  if (size > most)
    throw InputError(fmt::format("argument '{}' has {} bytes, and fpga-rtl has room for {}",
                                 parameter.name, size, most));
}

/// Returns the size of each parameter's buffer.
std::vector<std::uint64_t> set_arguments(RegisterFile& registers, const FpgaRegisters& map,
                                         const Signature& signature, const Launch& launch,
                                         AddressSpace& space) {
  std::vector<std::uint64_t> sizes(launch.arguments.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    const Argument& argument = launch.arguments[i];
    if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      registers.set(map.arguments[i], value->bytes);
    } else if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
      check_size(parameter, buffer->size, fpga_buffer_limit - 1);
      const std::span bytes(reinterpret_cast<std::byte*>(buffer->address), buffer->size);
      registers.set_buffer(map.arguments[i],
                           space.map(bytes, fmt::format("argument '{}'", parameter.name)),
                           buffer->size);
      sizes[i] = buffer->size;
    } else {
      check_size(parameter, std::get<LocalArgument>(argument).size,
                 FpgaRequest{}.local_argument_bytes);
    }
  }
  return sizes;
}

} // namespace

RtlKernel::RtlKernel(std::shared_ptr<const Module> module, const Signature& signature,
                     FpgaDesign design, std::shared_ptr<Board> board, Settings settings)
    : module_(std::move(module)), signature_(signature), design_(std::move(design)),
      board_(std::move(board)), settings_(std::move(settings)) {
  for (const FpgaPipe& end : design_.pipes)
    pipes_.push_back(&board_->network.attach(signature_.name,
                                             {end.name, end.is_output, end.bits / 8, end.depth}));
}

KernelResources RtlKernel::resources() const {
  return {.max_group_size = design_.max_group_size, .local_bytes = design_.local_bytes};
}

const HeadraceModel& RtlKernel::model() {
  if (!model_)
    model_ = load_model(design_, !settings_.waveform_dir.empty(),
                        DiskCache(settings_.cache_dir, settings_.cache_size));
  return *model_;
}

std::filesystem::path RtlKernel::waveform_file() const {
  if (settings_.waveform_dir.empty())
    return {};
  create_folder(settings_.waveform_dir);
  return settings_.waveform_dir / fmt::format("{:.200}.vcd", signature_.name);
}

LaunchResult RtlKernel::run(const Launch& launch) {
  const std::lock_guard one_copy(running_);
  std::optional<PipeNetwork::Presence> presence;
  if (!pipes_.empty())
    presence.emplace(board_->network, signature_.name);

  const FpgaRegisters& map = design_.registers;
  const Range& range = launch.range;
  RegisterFile registers(map);
  AddressSpace space;
  set_range(registers, map, range,
            range.local.value_or(signature_.required_group_size.value_or(
                choose_group(range.global, design_.max_group_size))));
  const std::vector sizes = set_arguments(registers, map, signature_, launch, space);
  registers.set(map.distinct_buffers, has_distinct_buffers(launch, design_.writes));

  cpu_device::Mapping printed;
  if (map.print_buffer) {
    printed.reserve(print_buffer_bytes);
    const std::span bytes(printed.data(), print_buffer_bytes);
    reset_print_buffer(bytes);
    registers.set_buffer(*map.print_buffer, space.map(bytes, "printf's buffer"), bytes.size());
  }

  Simulation simulation({design_, signature_, model(), pipes_, space, sizes,
                         settings_.memory_stalls, waveform_file()},
                        registers.words);
  if (presence)
    board_->run(simulation);
  while (!simulation.is_done()) {
    simulation.start_cycle();
    simulation.finish_cycle();
  }

  LaunchResult result;
  result.simulated_time =
      std::chrono::nanoseconds(std::llround(simulation.cycles() * 1e3 / design_.report.clock_mhz));
  if (map.print_buffer)
    result.printed =
        format_print_buffer({printed.data(), print_buffer_bytes}, module_->print_strings);
  return result;
}

} // namespace headrace::fpga_device
