#include "report/hardware.h"

#include <fmt/format.h>

namespace headrace::report {
namespace {

std::string place(const SourcePosition& position) {
  return position.line == 0 ? "no line" : fmt::format("{}:{}", position.file, position.line);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe(const FpgaLimit& limit) {
  std::string text = fmt::format("    Cause: {}.\n", limit.cause);
  for (const auto& [position, operation, delay_ns] : limit.steps)
    text += fmt::format("      {}: {}, {:.2f} ns\n", place(position), operation, delay_ns);
  return text + fmt::format("    {}\n", limit.advice);
}

std::string describe(const FpgaLoop& loop) {
  if (loop.form == FpgaLoop::Form::unrolled)
    return fmt::format("  Loop '{}' ({}) is unrolled, or not needed.\n", loop.name,
                       place(loop.position));
  const std::string extent =
      fmt::format("    At {}{}{}.\n", place(loop.position),
                  loop.trips ? ", " + counted(*loop.trips, "trip") : "",
                  loop.latency ? ", " + counted(*loop.latency, "cycle") : "");
  if (loop.form == FpgaLoop::Form::sequential)
    return fmt::format("  Loop '{}' holds other loops, and runs its iterations in turn.\n{}",
                       loop.name, extent);
  return fmt::format("  Pipelining loop '{}'.\n"
                     "  Pipelining result: Target II: {}, Final II: {}, Depth: {}.\n{}{}",
                     loop.name, loop.target_ii, loop.ii, loop.depth, extent,
                     loop.limit ? describe(*loop.limit) : "");
}

std::string describe(const FpgaMemory& memory) {
  const std::string shape =
      memory.words == 0
          ? fmt::format("{}-bit words", memory.word_bits)
          : fmt::format("{}{} x {} bits",
                        memory.banks == 1 ? "" : counted(memory.banks, "bank") + " of ",
                        memory.words, memory.word_bits);
  return fmt::format("  Memory '{}': {}, {}, {}.\n", memory.name, memory.kind, shape,
                     counted(memory.ports, "port"));
}

std::string describe(std::string_view source, const FpgaArea& area, double longest_path_ns) {
  return fmt::format("  {}: {}, {}, {}, {}; longest path {:.2f} ns.\n", source,
                     counted(area.luts, "LUT"), counted(area.flip_flops, "flip-flop"),
                     counted(area.dsps, "DSP"), counted(area.block_rams, "block RAM"),
                     longest_path_ns);
}

} // namespace

std::string hardware_text(const Signature& kernel, const FpgaDesign& design) {
  const FpgaReport& report = design.report;
  std::string text =
      fmt::format("{}: {} at {:g} MHz\n", kernel.name, report.part, report.clock_mhz);
  for (const FpgaLoop& loop : report.loops)
    text += describe(loop);
  for (const FpgaMemory& memory : report.memories)
    text += describe(memory);
  if (report.latency)
    text += fmt::format("  Latency: {} for one work-item, and the waits for memory.\n",
                        counted(*report.latency, "cycle"));
  text += describe("Estimate", report.area, report.longest_path_ns);
  if (const std::optional<FpgaSynthesis>& synthesis = report.synthesis)
    text += describe("Yosys", synthesis->area, synthesis->longest_path_ns);
  return text;
}

} // namespace headrace::report
