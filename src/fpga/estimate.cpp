#include "fpga/estimate.h"

#include <llvm/ADT/STLExtras.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

/// In halves of a LUT, since small gates share one.
std::uint64_t half_luts(const Node& node, const Segment& segment) {
  const auto bits = [&](unsigned position) {
    return live_bits(segment.nodes[node.inputs[position]], segment);
  };
  switch (node.op) {
  case Op::bit_and:
  case Op::bit_or:
  case Op::bit_xor:
    return node.width;
  case Op::select:
    return 2 * std::max(std::min(bits(1), bits(2)), node.width / 2);
  case Op::add:
  case Op::subtract:
    return 2 * std::min(bits(0), bits(1));
  case Op::shift_left:
  case Op::shift_right:
  case Op::shift_right_signed:
    return node.width * bits(1);
  case Op::equal:
    return (bits(0) + bits(1)) / 2;
  case Op::less:
  case Op::less_signed:
    return (bits(0) + bits(1)) * 2 / 3;
  default:
    return 0;
  }
}

/// Latencies as if every branch were taken, and the range had one work-item.
class Latencies {
public:
  Latencies(const Kernel& kernel, ArrayRef<Pipeline> pipelines)
      : kernel_(kernel), pipelines_(pipelines) {}

  [[nodiscard]] std::optional<std::uint64_t> of_loop(unsigned number, bool has_one_item) const {
    const KernelLoop& loop = kernel_.loops[number];
    const std::optional<std::uint64_t> trips =
        loop.is_range && has_one_item ? 1 : loop.report.trips;
    if (!trips || *trips == 0 || loop.report.form == FpgaLoop::Form::unrolled)
      return loop.report.form == FpgaLoop::Form::unrolled ? std::nullopt : trips;
    if (loop.report.form == FpgaLoop::Form::pipelined)
      return SaturatingMultiplyAdd<std::uint64_t>(*trips - 1, loop.report.ii, loop.report.depth);
    const std::optional<std::uint64_t> body = of_body(number, has_one_item);
    return body ? std::optional(SaturatingMultiply(*trips, *body)) : std::nullopt;
  }

  /// Of one iteration of a loop, or of the whole kernel.
  [[nodiscard]] std::optional<std::uint64_t> of_body(std::optional<unsigned> loop,
                                                     bool has_one_item) const {
    std::uint64_t cycles = 0;
    for (const auto [segment, pipeline] : zip(kernel_.segments, pipelines_))
      cycles += segment.loop == loop ? pipeline.schedule.depth : 0;
    for (const auto [number, inner] : enumerate(kernel_.loops)) {
      if (inner.parent != loop || inner.report.form == FpgaLoop::Form::unrolled)
        continue;
      const std::optional<std::uint64_t> own = of_loop(number, has_one_item);
      if (!own)
        return std::nullopt;
      cycles = SaturatingAdd(cycles, *own);
    }
    return cycles;
  }

private:
  const Kernel& kernel_;
  ArrayRef<Pipeline> pipelines_;
};

const char* kind_of(const Memory& memory) {
  switch (memory.storage) {
  case Storage::block_ram:
    return memory.contents.empty() ? "block RAM" : "block ROM";
  case Storage::lut_ram:
    return memory.contents.empty() ? "LUT RAM" : "LUT ROM";
  case Storage::registers:
    return "registers";
  case Storage::streamed_buffer:
    return any_of(memory.ports, [](const Port& port) { return port.gathers; }) ? "gathered buffer"
                                                                               : "streamed buffer";
  case Storage::cached_buffer:
    return "cached buffer";
  }
  return "";
}

} // namespace

FpgaReport estimate(const Kernel& kernel, ArrayRef<Pipeline> pipelines) {
  FpgaReport report;
  std::uint64_t halves = 0;
  for (const auto [segment, pipeline] : zip(kernel.segments, pipelines)) {
    report.longest_path_ns = std::max(report.longest_path_ns, pipeline.longest_path / 1000.0);
    for (const Node& node : segment.nodes) {
      halves += half_luts(node, segment);
      report.area.dsps += node.op == Op::multiply;
    }
  }
  report.area.luts = halves / 2;

  const Latencies latencies(kernel, pipelines);
  report.latency = latencies.of_body(std::nullopt, true);
  for (const auto [number, loop] : enumerate(kernel.loops)) {
    if (loop.is_range && (!kernel.has_work_items || loop.report.form != FpgaLoop::Form::pipelined))
      continue;
    const auto line_of = [](const FpgaLoop& each) { return each.position.line; };
    const auto place = std::ranges::upper_bound(report.loops, line_of(loop.report), {}, line_of);
    report.loops.insert(place, loop.report)->latency = latencies.of_loop(number, false);
  }
  for (const Memory& memory : kernel.memories) {
    if (memory.bank == 0)
      report.memories.push_back(
          {memory.name, kind_of(memory), memory.words, memory.word_bits(), memory.banks, 0});
    unsigned& ports = report.memories.back().ports;
    ports = std::max<unsigned>(ports, memory.ports.size());
  }
  std::erase_if(report.memories, [](const FpgaMemory& memory) { return memory.ports == 0; });
  return report;
}

} // namespace headrace::fpga
