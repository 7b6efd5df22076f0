#include "cli/synthesis.h"

#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "support/scratch_folder.h"
#include "support/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace headrace::cli {
namespace {

// Yosys 0.23 connects too few write enables of a RAMB36E1, and crashes unless `hierarchy` pads
// them. Synthesis leaves the cell library without its delays, and `sta` would then take each cell
// for instant. So the library is thrown out and read again.
constexpr std::string_view script = R"(
read_verilog design.v
synth_xilinx -family xc7 -abc9 -flatten -noiopad -noclkbuf -run :map_ffram
hierarchy
synth_xilinx -family xc7 -abc9 -flatten -noiopad -noclkbuf -run map_ffram:
tee -q -o cells.json stat -json
techmap -map timed_memories.v
hierarchy -purge_lib -auto-top
read_verilog -lib -specify -overwrite +/xilinx/cells_sim.v
tee -q -o timing.txt sta
)";

// Yosys has delays only for the dual-port forms of these.
constexpr std::string_view timed_memories = R"(
module RAM64X1S #(parameter INIT = 0, IS_WCLK_INVERTED = 0) (
    output O, input A0, A1, A2, A3, A4, A5, D, WCLK, WE);
  RAM64X1D _TECHMAP_REPLACE_ (.SPO(O), .D(D), .WCLK(WCLK), .WE(WE),
      .A0(A0), .A1(A1), .A2(A2), .A3(A3), .A4(A4), .A5(A5));
endmodule
module RAM128X1S #(parameter INIT = 0, IS_WCLK_INVERTED = 0) (
    output O, input A0, A1, A2, A3, A4, A5, A6, D, WCLK, WE);
  RAM128X1D _TECHMAP_REPLACE_ (.SPO(O), .D(D), .WCLK(WCLK), .WE(WE),
      .A({A6, A5, A4, A3, A2, A1, A0}));
endmodule
module RAM256X1S #(parameter INIT = 0, IS_WCLK_INVERTED = 0) (
    output O, input [7:0] A, input D, WCLK, WE);
  wire word;
  RAM128X1D half (.SPO(word), .D(D), .WCLK(WCLK), .WE(WE), .A(A[6:0]));
  MUXF8 choice (.O(O), .I0(word), .I1(word), .S(A[7]));
endmodule
)";

/// What the cells whose names start with `prefix` take up.
struct CellCost {
  std::string_view prefix;
  std::uint64_t FpgaArea::* resource;
  unsigned amount;
};

constexpr CellCost cell_costs[] = {
    {"LUT", &FpgaArea::luts, 1},          {"INV", &FpgaArea::luts, 1},
    {"SRL", &FpgaArea::luts, 1},          {"RAM32M", &FpgaArea::luts, 4},
    {"RAM64M", &FpgaArea::luts, 4},       {"RAM64X1S", &FpgaArea::luts, 1},
    {"RAM64X1D", &FpgaArea::luts, 2},     {"RAM128X1S", &FpgaArea::luts, 2},
    {"RAM128X1D", &FpgaArea::luts, 4},    {"RAM256X1S", &FpgaArea::luts, 4},
    {"FD", &FpgaArea::flip_flops, 1},     {"DSP", &FpgaArea::dsps, 1},
    {"RAMB18", &FpgaArea::block_rams, 1}, {"RAMB36", &FpgaArea::block_rams, 2}};

FpgaArea read_area(const std::string& statistics) {
  const auto cells = nlohmann::json::parse(statistics).at("design").at("num_cells_by_type");
  FpgaArea area;
  for (const auto& [cell, count] : cells.items())
    for (const auto& [prefix, resource, amount] : cell_costs)
      if (cell.starts_with(prefix))
        area.*resource += amount * count.get<std::uint64_t>();
  return area;
}

double read_longest_path_ns(std::string_view timing) {
  std::optional<unsigned> picoseconds;
  for (const std::string_view line : split(timing, '\n')) {
    if (line.ends_with("has no timing arcs!"))
      throw InternalError(fmt::format("Yosys cannot time the design. {}", line));
    if (line.starts_with("Latest arrival time"))
      picoseconds = parse_number<unsigned>(split(split(line, ' ').back(), ':').front());
  }
  if (!picoseconds)
    throw InternalError("Yosys found no path in the design");
  return *picoseconds / 1e3;
}

} // namespace

FpgaSynthesis synthesise(const FpgaDesign& design) {
  // The first module is the top one. Saying so here keeps the user's names out of the script.
  std::string verilog = "(* top *) ";
  for (const VerilogFile& file : design.files)
    verilog += file.text;
  const ScratchFolder folder;
  write_file(folder / "design.v", verilog);
  write_file(folder / "timed_memories.v", timed_memories);
  write_file(folder / "script.ys", script);
  const ProcessResult run = run_process({"yosys", "-q", "-q", "script.ys"}, folder.path(), "yosys");
  if (!run.succeeded)
    throw InternalError(fmt::format("yosys failed on the design:\n{:.4000}", run.output));
  return {read_area(read_file(folder / "cells.json")),
          read_longest_path_ns(read_file(folder / "timing.txt"))};
}

} // namespace headrace::cli
